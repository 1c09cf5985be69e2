// The form for a new campaign.

import { Founding } from "web/hosted/founding.js";
import { Refused } from "web/net/connection.js";
import { clockFields } from "web/ui/clock-fields.js";
import { durationField } from "web/ui/duration-field.js";
import { folded, select } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { optionFields } from "web/ui/option-fields.js";
import { redraw } from "web/ui/render.js";
import { html, keyed } from "web/vendor/libraries.js";

/** @import {Billing} from "web/hosted/shelf.js" */
/** @import {Session} from "web/net/session.js" */
/** @typedef {Game & {own: Form}} Campaigning */

/** @type {Billing} */
export const CAMPAIGNS = {
  kind: "campaign",
  heading: "Campaigns",
  blurb: "A linked series of battles, with sheets that keep themselves.",
  invitation: "Start a campaign",
  member: "player",
  entry: "Join",
  entryAt: ["open", "running"],
  review: "History",
};

/** @param {Session} session @param {string} ruleset @returns {Promise<Form>} */
export const campaignForm = (session, ruleset) => session.query(ruleset, "form", {}, "campaign");

/** The battle options that a campaign leaves to its organiser. @param {Form} battles @param {Form} own */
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
  const form = new NewCampaign(session, found.flat());
  ask({
    title: "Start a campaign",
    kind: "wide organising",
    body: () => form.draw(),
    yes: "Create the campaign",
    act: ({ name, title }) => form.create(name, title),
  });
}

class NewCampaign {
  /** @type {{rules: Json, options: Json, clock: TimeControl, delay: number}} */
  #settings = { rules: {}, options: {}, clock: {}, delay: 0 };
  #founding;
  #games;
  #game;

  /** @param {Session} session @param {Campaigning[]} games */
  constructor(session, games) {
    this.#founding = new Founding(session, "campaign");
    this.#games = games;
    this.#game = games[0];
  }

  /** @param {Json} changes */
  #set(changes) {
    Object.assign(this.#settings, changes);
    redraw();
  }

  /** @param {string} name @param {string} title */
  create(name, title) {
    return this.#founding.create(name, this.#game, { ...this.#settings, title });
  }

  /** @param {"rules" | "options"} part @param {Field[]} fields */
  #fields(part, fields) {
    const set = (/** @type {Json} */ chosen) => this.#set({ [part]: chosen });
    return keyed(this.#game, optionFields(fields, this.#settings[part], set));
  }

  draw() {
    const [game, { clock, delay }] = [this.#game, this.#settings];
    /** @type {[Campaigning, string][]} */
    const games = this.#games.map((one) => [one, one.name]);
    const options = battleFields(game.form, game.own);
    const main = options.filter(({ name, is_main: isMain }) => isMain || name === "rounds");
    const more = html`
      ${durationField("Spectators' delay", delay, (seconds) => this.#set({ delay: seconds }))}
      ${this.#fields(
        "options",
        options.filter((field) => !main.includes(field)),
      )}`;
    return html`
      ${this.#founding.namesFields(game)}
      <div class="fields">
        ${select("Game", games, game, (chosen) => {
          this.#game = chosen;
          this.#set({ rules: {}, options: {} });
        })}
        ${this.#founding.audienceField("Who may join")}
      </div>
      <p class="soft">${game.own.blurb}</p>
      <div class="fields many">${this.#fields("rules", game.own.fields)}</div>
      <h3>Each battle</h3>
      <div class="fields many">
        ${this.#fields("options", main)}${clockFields(clock, (chosen) => this.#set({ clock: chosen }))}
      </div>
      ${folded("More battle options", more)}`;
  }
}
