// Everything that a campaign is set to.

import { openDialog } from "../ui/dialogs.js";
import { factList } from "../ui/figures.js";
import { optionsInWords } from "../ui/option-fields.js";
import { termsList } from "../ui/terms.js";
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
