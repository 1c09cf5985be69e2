// Everything that a campaign is set to.

import { battleFields, campaignForm } from "web/campaign/create-form.js";
import { openDialog } from "web/ui/dialogs.js";
import { factList } from "web/ui/figures.js";
import { optionsInWords } from "web/ui/form-fields.js";
import { termsList } from "web/ui/terms.js";
import { html } from "web/vendor/libraries.js";

/** @param {CampaignUser["live"]} live */
export async function showSettings({ view, session }) {
  const { rules = {}, options = {}, clock, delay, witness } = view.settings;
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
      ${termsList({ terms: { clock, delay, witness } })}`,
  );
}
