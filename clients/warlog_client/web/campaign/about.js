// Everything that a campaign is set to.

import { termsList } from "../battle/terms.js";
import { optionsInWords } from "../lobby/options.js";
import { openDialog } from "../ui/dialogs.js";
import { factList } from "../ui/figures.js";
import { html } from "../vendor/libraries.js";
import { battleFields, campaignForm } from "./organise.js";

/** @import {LiveCampaign} from "./types.js" */

/** @param {LiveCampaign} live */
export async function showSettings({ view, session }) {
  const { rules = {}, options = {}, clock, delay } = view.settings;
  const [own, battles] = await Promise.all([
    campaignForm(session, view.ruleset),
    session.form(view.ruleset),
  ]);
  const facts = [
    ["Game", session.gameName(view.ruleset)],
    ...optionsInWords(own.fields, rules),
    ...optionsInWords(battleFields(battles, own), options),
  ];
  openDialog(
    "Settings",
    () => html`
      <p class="soft">${own.blurb}</p>
      ${factList(facts)}
      ${termsList({ terms: { clock, delay } })}`,
  );
}
