// What the forms for a new tournament and a new campaign have in common.

import { KINDS } from "web/hosted/kinds.js";
import { randomHex } from "web/proof/bytes.js";
import { nameField } from "web/site/identity.js";
import { keepCode } from "web/site/role-codes.js";
import { bound, select, textField } from "web/ui/fields.js";
import { optionField } from "web/ui/form-fields.js";
import { ask } from "web/ui/forms.js";
import { html, keyed } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */

/** @type {[string, string][]} */
const AUDIENCES = [
  ["public", "By link; listed"],
  ["open", "Anyone"],
  ["unlisted", "By link; unlisted"],
];

/** @template {Json} S @template {Game} G */
export class CreateForm {
  /** Sent twice, it makes one log. */
  #id = randomHex(12);
  audience = "public";
  #session;
  #kind;
  #games;

  /** @param {Session} session @param {HostKind} kind @param {G[]} games
   * @param {S} settings those that are picked. Those that are typed are read at the end. */
  constructor(session, kind, games, settings) {
    this.#session = session;
    this.#kind = kind;
    this.#games = games;
    this.game = games[0];
    this.settings = settings;
  }

  /** @param {string} label */
  audienceField(label) {
    return select(label, AUDIENCES, ...bound(this, "audience"));
  }

  /** @param {Partial<S>} afresh the settings that another game starts with */
  gameField(afresh) {
    /** @type {[G, string][]} */
    const games = this.#games.map((game) => [game, game.name]);
    return select("Game", games, this.game, (game) => {
      this.game = game;
      Object.assign(this.settings, afresh);
    });
  }

  /** @param {Field[]} fields @param {keyof S} part of the settings, which holds them */
  optionFields(fields, part = "options") {
    const [options, set] = bound(this.settings, part);
    const draw = (/** @type {Field} */ field) =>
      optionField(field, options[field.name], (value) =>
        set({ ...options, [field.name]: value ?? undefined }),
      );
    return keyed(this.game, fields.map(draw));
  }

  /** @param {() => unknown} draw all but the organiser's name and the title
   * @param {(typedIn: Record<string, string>) => Json} read the settings that were typed */
  open(draw, read = () => ({})) {
    const isNamed = () => !!this.#session.welcome.guest;
    ask({
      title: KINDS[this.#kind].invitation,
      kind: "wide organising",
      body: () => html`
        <div class="fields">
          ${nameField(this.#session)}
          <div class=${isNamed() ? "whole" : ""}>
            ${textField("title", "Title", { hint: `A ${this.game.name} ${this.#kind}`, isOptional: true, isFirst: isNamed() })}
          </div>
        </div>
        ${draw()}`,
      yes: `Create the ${this.#kind}`,
      act: ({ name, title, ...rest }) =>
        this.#create(name, { ...this.settings, ...read(rest), title }),
    });
  }

  /** @param {string} name the organiser's @param {Json} settings */
  async #create(name, settings) {
    await this.#session.enrol(name);
    const { log, code } = await this.#session.request({
      type: "organise",
      kind: this.#kind,
      id: this.#id,
      ruleset: this.game.id,
      settings,
      lobby: this.audience === "open",
      visibility: this.audience === "unlisted" ? "unlisted" : "public",
    });
    keepCode("pass", log, code);
    location.assign(`/${this.#kind}s/${log}`);
  }
}
