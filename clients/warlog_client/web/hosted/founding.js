// What the forms for a new tournament and a new campaign have in common.

import { randomHex } from "web/proof/bytes.js";
import { nameField } from "web/site/identity.js";
import { keepCode } from "web/site/role-codes.js";
import { select, textField } from "web/ui/fields.js";
import { html } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @import {Kind} from "web/hosted/types.js" */

/** @type {[string, string][]} */
const AUDIENCES = [
  ["public", "By link; listed"],
  ["open", "Anyone"],
  ["unlisted", "By link; unlisted"],
];

export class Founding {
  /** Sent twice, it makes one log. */
  #id = randomHex(12);
  #audience = "public";
  #session;
  #kind;

  /** @param {Session} session @param {Kind} kind */
  constructor(session, kind) {
    this.#session = session;
    this.#kind = kind;
  }

  /** The organiser's name, and the title. @param {Game} game */
  namesFields(game) {
    const isNamed = !!this.#session.welcome.guest;
    const hint = `A ${game.name} ${this.#kind}`;
    return html`
      <div class="fields">
        ${nameField(this.#session)}
        <div class=${isNamed ? "whole" : ""}>
          ${textField("title", "Title", { hint, isOptional: true, isFirst: isNamed })}
        </div>
      </div>`;
  }

  /** @param {string} label */
  audienceField(label) {
    return select(label, AUDIENCES, this.#audience, (audience) => {
      this.#audience = audience;
    });
  }

  /** @param {string} name the organiser's @param {Game} game @param {Json} settings */
  async create(name, game, settings) {
    await this.#session.enrol(name);
    const { log, code } = await this.#session.request({
      type: "organise",
      kind: this.#kind,
      id: this.#id,
      ruleset: game.id,
      settings,
      lobby: this.#audience === "open",
      visibility: this.#audience === "unlisted" ? "unlisted" : "public",
    });
    keepCode("pass", log, code);
    location.assign(`/${this.#kind}s/${log}`);
  }
}
