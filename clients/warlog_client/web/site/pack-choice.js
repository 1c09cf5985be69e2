// The homebrew pack of a new battle, or of a list that is being built.

import { faultList } from "web/ui/faults.js";
import { fileButton } from "web/ui/fields.js";
import { ruleLink } from "web/ui/rules.js";
import { html } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** A file's text, or the `pack` of a battle's view. @typedef {string | Json} Pack */

export class PackChoice {
  /** @type {Pack | undefined} */
  pack;
  /** Its rules text, for `useRules`. @type {Pick<View, "cards">} */
  texts = { cards: {} };
  /** @type {import("web/ui/faults.js").RefusedFile | undefined} */
  #refused;
  #session;
  #ruleset;

  /** @param {Session} session @param {string} ruleset */
  constructor(session, ruleset) {
    this.#session = session;
    this.#ruleset = ruleset;
  }

  /** Checks it and keeps it. With faults, it keeps the one before, and those to show.
   * @param {Pack | undefined} pack */
  async use(pack, file = "The pack") {
    const report =
      pack === undefined ? undefined : await this.#session.query(this.#ruleset, "pack", { pack });
    this.#refused = report?.faults.length ? { file, faults: report.faults } : undefined;
    if (!this.#refused) [this.pack, this.texts] = [pack, { cards: report?.cards ?? {} }];
  }

  /** @param {(choosing: Promise<void>) => void} then */
  draw(then) {
    /** @param {File} file */
    const load = async (file) => this.use(await this.#session.readText(file), file.name);
    const chosen = html`
      <div class="row">
        <p class="grow">${ruleLink("packs", "Homebrew pack")}: <b><bdi>${ruleLink("pack", this.texts.cards.pack?.name)}</bdi></b></p>
        <button type="button" class="small" @click=${() => then(this.use(undefined))}>Remove the pack</button>
      </div>`;
    return [
      this.pack ? chosen : fileButton("Use a homebrew pack…", (file) => then(load(file))),
      faultList(this.#refused),
    ];
  }
}
