// The list being edited. The server prices it and finds its faults; this only holds its fields.
import { randomHex } from "../proof/bytes.js";
import { redraw } from "../ui/render.js";
import { keepArmy } from "./shelf.js";

/** @import {Session} from "../net/session.js" */
/** @import {Json} from "../types.js" */
/**
 * @typedef {{fields: Json, text: string, cost: number, size: string, budget: number,
 *   cohesion: number, costs: (number | null)[], faults: {row: number | null, problem: string}[],
 *   unread: string[], custom: Json}} Report
 */

export class Draft {
  /** What the file that it was loaded from held, that it does not. @type {string[]} */
  unread = [];
  error = "";
  isChecked = true;
  #edits = 0;

  /** @param {Session} session @param {string} ruleset @param {Report} report @param {string} id */
  constructor(session, ruleset, report, id) {
    this.session = session;
    this.ruleset = ruleset;
    this.report = report;
    this.fields = report.fields;
    this.id = id;
  }

  /** @param {Session} session @param {string} ruleset @param {string | Json} text */
  static async open(session, ruleset, text, id = randomHex(6)) {
    return new Draft(session, ruleset, await session.query(ruleset, "draft", { text }), id);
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
    const edit = ++this.#edits;
    this.isChecked = false;
    // Kept at once, so that an edit made while the server is away is not lost.
    this.keep();
    try {
      const report = await this.session.query(this.ruleset, "draft", { text: this.fields });
      if (edit !== this.#edits) return;
      [this.report, this.isChecked] = [report, true];
      this.keep();
    } catch (error) {
      this.error = /** @type {Error} */ (error).message;
      redraw();
    }
  }

  get isLegal() {
    return this.isChecked && this.report.faults.length === 0;
  }

  get name() {
    return String(this.fields.name ?? "Unnamed army");
  }

  keep() {
    const { id, ruleset, name, fields, isLegal } = this;
    const { text, cost, size } = this.report;
    const isKept = keepArmy({ id, ruleset, name, fields, text, cost, size, isLegal });
    this.error = isKept ? "" : "This browser cannot keep the list: save it as a file.";
    redraw();
  }
}
