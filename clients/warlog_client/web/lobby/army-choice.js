// The army that a new battle's maker brings: one saved in this browser, or one from a file.

import { armyLabel, illegalArmies, savedArmies } from "web/site/saved-armies.js";
import { fileButton, select } from "web/ui/fields.js";
import { faultText } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @import {PackChoice} from "web/site/pack-choice.js" */
/** @import {Trying} from "web/ui/forms.js" */
/** @typedef {{id?: string, name: string, cost: number, size?: string, measure?: string,
 *   pack?: string | Json, text: string}} Brought */

const MOST_FAULTS = 5;

export class ArmyChoice {
  /** @type {Brought | undefined} */
  chosen;
  /** @type {Brought[]} */
  #armies;
  #session;
  #ruleset;
  #packs;
  #fit;

  /** @param {Session} session @param {string} ruleset @param {PackChoice} packs
   * @param {(army: Brought) => void} fit makes the battle fit the army */
  constructor(session, ruleset, packs, fit) {
    this.#session = session;
    this.#ruleset = ruleset;
    this.#packs = packs;
    this.#fit = fit;
    this.#armies = savedArmies(ruleset);
  }

  /** @param {string | null | undefined} id */
  bringSaved(id) {
    this.#bring(this.#armies.find((army) => army.id === id));
  }

  /** @param {Brought | undefined} army */
  #bring(army) {
    this.chosen = army;
    if (army) this.#fit(army);
  }

  /** @param {File} file */
  async #load(file) {
    const text = await this.#session.readText(file);
    const asked = { text, pack: this.#packs.pack };
    const { name, cost, size, measure, faults } = await this.#session.query(
      this.#ruleset,
      "army",
      asked,
    );
    if (faults.length) {
      const told = faults.slice(0, MOST_FAULTS).map(faultText);
      throw new Error(`That list is not legal. ${told.join(" ")}`);
    }
    this.#armies.unshift({ name, cost, size, measure, text });
    this.#bring(this.#armies[0]);
  }

  /** @param {Trying} trying @param {boolean} isDeck */
  fields(trying, isDeck) {
    /** @type {[Brought | undefined, string][]} */
    const armies = this.#armies.map((army) => [army, armyLabel(army)]);
    armies.unshift([undefined, "Choose later"]);
    return [
      select(isDeck ? "My deck" : "My army", armies, this.chosen, (army) => this.#bring(army)),
      fileButton(`Use a ${isDeck ? "deck" : "list"} file…`, (file) => trying(this.#load(file))),
      isDeck ? html`<a class="plain-link whole" href="/decks">Build a deck</a>` : nothing,
      illegalArmies(this.#ruleset),
    ];
  }
}
