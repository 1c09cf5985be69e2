// The form for a new campaign.

import { CreateForm } from "web/hosted/create-form.js";
import { Refused } from "web/net/connection.js";
import { clockFields, witnessField } from "web/ui/clock-fields.js";
import { durationField } from "web/ui/duration-field.js";
import { bound, folded } from "web/ui/fields.js";
import { html } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @typedef {Required<CampaignView["settings"]>} NewSettings */

/** @param {Session} session @param {string} ruleset @returns {Promise<Options>} */
export const campaignForm = (session, ruleset) => session.query(ruleset, "form", {}, "campaign");

/** The battle options that a campaign leaves to its organiser. @param {Options} battles @param {Options} own */
export const battleFields = (battles, { decides = [] }) =>
  battles.fields.filter(({ name }) => !decides.includes(name));

/** @param {Session} session @param {Game[]} games */
export async function askForCampaign(session, games) {
  const found = await Promise.all(
    games.map(async (game) => {
      try {
        return [{ ...game, own: await campaignForm(session, game.id) }];
      } catch (error) {
        if (error instanceof Refused && error.code === "bad_setup") return [];
        throw error;
      }
    }),
  );
  if (!found.flat().length) throw new Error("None of this server's games has campaigns.");
  /** @type {NewSettings} */
  const settings = { rules: {}, options: {}, clock: {}, delay: 0, witness: "present" };
  const form = new CreateForm(session, "campaign", found.flat(), settings);
  form.open(() => draw(form));
}

/** @param {CreateForm<NewSettings, Game & {own: Options}>} form */
function draw(form) {
  const { game, settings } = form;
  const options = battleFields(game.form, game.own);
  const main = options.filter(({ name, is_main: isMain }) => isMain || name === "rounds");
  const more = html`
    ${witnessField(...bound(settings, "witness"))}
    ${durationField("Spectators' delay", ...bound(settings, "delay"))}
    ${form.optionFields(options.filter((field) => !main.includes(field)))}`;
  return html`
    <div class="fields">
      ${form.gameField({ rules: {}, options: {} })}${form.audienceField("Who may join")}
    </div>
    <p class="soft">${game.own.blurb}</p>
    <div class="fields many">${form.optionFields(game.own.fields, "rules")}</div>
    <h3>Each battle</h3>
    <div class="fields many">${form.optionFields(main)}${clockFields(...bound(settings, "clock"))}</div>
    ${folded("More battle options", more)}`;
}
