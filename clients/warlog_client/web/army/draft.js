// The list being edited. The server prices it and finds its faults; this only holds its fields.
import { randomHex } from "web/proof/bytes.js";
import { contentOf, keepArmy, keptArmy } from "web/site/saved-armies.js";
import { toast } from "web/ui/dialogs.js";
import { redraw } from "web/ui/render.js";

/** @import {Session} from "web/net/session.js" */
/** @import {Pack} from "web/site/pack-choice.js" */
/** @import {Army} from "web/site/saved-armies.js" */
/**
 * @typedef {{fields: Json, text: string, cost: number, size: string, budget: number,
 *   cohesion: number, costs: (number | null)[], faults: {row: number | null, problem: string}[],
 *   upgrades: string[][], faction: string | null, unread: string[], custom: Json,
 *   measure?: string, cards: Json[]}} Report
 */

/** So much of a name is left room for the word "copy". */
const COPY_NAME = 33;

export class Draft {
  /** What the file that it was loaded from held, that it does not. @type {string[]} */
  unread = [];
  /** The homebrew pack that it is built with. @type {Pack | undefined} */
  pack;
  error = "";
  isChecked = true;
  #edits = 0;
  /** Its content in storage, as this tab last saw it. @type {string | undefined} */
  #stored;

  /** @param {Session} session @param {string} ruleset @param {Report} report @param {string} id */
  constructor(session, ruleset, report, id) {
    this.session = session;
    this.ruleset = ruleset;
    this.report = report;
    this.fields = report.fields;
    this.id = id;
  }

  /** @param {Session} session @param {string} ruleset @param {string | Json} text
   * @param {Pack} [pack] */
  static async open(session, ruleset, text, pack, id = randomHex(6)) {
    const draft = new Draft(
      session,
      ruleset,
      await session.query(ruleset, "draft", { text, pack }),
      id,
    );
    draft.pack = pack;
    return draft;
  }

  /** @param {Session} session @param {Army} army a kept one */
  static async reopen(session, { ruleset, fields, pack, id }) {
    const draft = await Draft.open(session, ruleset, fields, pack, id);
    draft.#stored = contentOf({ fields, pack });
    if (draft.#isOutdated) await draft.catchUp();
    else draft.#keep();
    return draft;
  }

  /** @returns {Json[]} */
  get units() {
    return this.fields.units;
  }

  /** @param {Json} holder the list, or one of its units @param {string} name @param {unknown} value */
  set(holder, name, value) {
    holder[name] = value === "" || value === null ? undefined : value;
    return this.changed();
  }

  /** Another of a plain unit joins the line that it has. @param {string} unit @param {Json} [more] */
  add(unit, more) {
    /** @param {Json} line */
    const isPlain = (line) =>
      Object.entries(line).every(
        ([name, value]) => ["unit", "count"].includes(name) || !String(value ?? ""),
      );
    const line = this.units.find((one) => one.unit === unit && isPlain(one));
    if (line) line.count = (Number(line.count) || 1) + 1;
    else this.units.push({ unit, ...more });
    this.changed();
  }

  /** @param {number} row */
  remove(row) {
    this.units.splice(row, 1);
    this.changed();
  }

  async changed() {
    if (this.#isOutdated && keptArmy(this.id)) {
      [this.id, this.fields.name] = [randomHex(6), `${this.name.slice(0, COPY_NAME)} (copy)`];
      toast(`Another tab has changed this list, so your change is kept in ${this.name}.`);
    }
    this.isChecked = false;
    // Kept at once, so that an edit made while the server is away is not lost.
    this.#keep();
    if ((await this.#check()) && !this.#isOutdated) this.#keep();
  }

  /** Shows what another tab has made of it. That tab does the keeping. */
  async catchUp() {
    const army = keptArmy(this.id);
    redraw();
    if (!army || !this.#isOutdated) return;
    [this.fields, this.pack] = [army.fields, army.pack];
    [this.#stored, this.isChecked] = [contentOf(army), false];
    await this.#check();
  }

  /** Whether another tab has changed or deleted it since this one last looked. */
  get #isOutdated() {
    return contentOf(keptArmy(this.id)) !== this.#stored;
  }

  /** False if it failed, or the list has changed meanwhile. */
  async #check() {
    const edit = ++this.#edits;
    try {
      const report = await this.session.query(this.ruleset, "draft", {
        text: this.fields,
        pack: this.pack,
      });
      if (edit === this.#edits) [this.report, this.isChecked] = [report, true];
      return edit === this.#edits;
    } catch (error) {
      this.error = /** @type {Error} */ (error).message;
      return false;
    } finally {
      redraw();
    }
  }

  get isLegal() {
    return this.isChecked && this.report.faults.length === 0;
  }

  get name() {
    return String(this.fields.name ?? "Unnamed army");
  }

  #keep() {
    const { id, ruleset, name, fields, pack, isLegal, isChecked } = this;
    const { text, cost, size, measure } = this.report;
    const found = { text, cost, size, measure, isLegal, isChecked };
    const isKept = keepArmy({ id, ruleset, name, fields, pack, ...found });
    this.#stored = contentOf(this);
    this.error = isKept ? "" : "This browser cannot keep the list: save it as a file.";
    redraw();
  }
}
