// A command that the server describes as a form: its fields, and what has been put in them.

import { select, typed } from "web/ui/fields.js";
import { redraw } from "web/ui/render.js";
import { html, live } from "web/vendor/libraries.js";

const LONG_LABEL = 28;

/** It knows texts, numbers and choices. A subclass adds the other kinds of blank. */
export class Blanks {
  /** As picked, or as typed. @type {Json} */
  values;

  /** @param {{type: string, blanks: Blank[]}} form */
  constructor({ type, blanks }) {
    this.type = type;
    this.blanks = blanks;
    this.values = Object.fromEntries(blanks.map((one) => [one.name, one.default ?? undefined]));
  }

  /** Undefined for one that is typed. @param {Blank} blank @returns {[unknown, string][] | undefined} */
  choices({ kind, choices }) {
    return kind === "choice" ? choices : undefined;
  }

  /** What it means to leave an optional one out. @param {Blank} _ */
  none(_) {
    return "None";
  }

  /** Whether it takes a whole row. @param {Blank} blank */
  isWide({ kind, label }) {
    return kind === "text" || label.length > LONG_LABEL;
  }

  /** @param {Blank} blank @param {unknown} value */
  set({ name }, value) {
    this.values[name] = value;
    redraw();
  }

  /** As it is to be sent, or undefined if it is empty. @param {Blank} blank @returns {any} */
  value({ name, kind }) {
    const value = this.values[name] ?? "";
    if (kind === "text") return value.trim() || undefined;
    return value === "" ? undefined : kind === "number" ? Number(value) : value;
  }

  /** @returns {Json} */
  read() {
    const given = this.blanks.map((blank) => {
      const value = this.value(blank);
      if (value !== undefined || blank.is_optional) return [blank.name, value];
      throw new Error(`${this.choices(blank) ? "Make a choice for" : "Fill in"} “${blank.label}”.`);
    });
    return { type: this.type, ...Object.fromEntries(given) };
  }

  /** @returns {unknown} */
  draw() {
    return html`<div class="fields">${this.blanks.map((blank) => this.field(blank))}</div>`;
  }

  /** @param {Blank} blank @returns {unknown} */
  field(blank) {
    const { name, label, kind, least, most, is_optional: isOptional } = blank;
    const choices = this.choices(blank);
    if (choices) return this.#list(blank, choices);
    return html`
      <label class="field ${this.isWide(blank) ? "whole" : "narrow"}"><span>${label}</span>
        <input type=${kind} min=${least ?? ""} max=${most ?? ""} autocomplete="off" ?required=${!isOptional}
          placeholder=${isOptional ? "Optional" : ""} .value=${live(String(this.values[name] ?? ""))}
          @input=${(/** @type {Event} */ event) => this.set(blank, typed(event))}></label>`;
  }

  /** @param {Blank} blank @param {[unknown, string][]} choices */
  #list(blank, choices) {
    const { name, label, default: usual, is_optional: isOptional } = blank;
    /** @type {[unknown, string][]} */
    const empty =
      (usual ?? null) === null ? [[undefined, isOptional ? this.none(blank) : "Choose…"]] : [];
    const list = select(label, [...empty, ...choices], this.values[name], (value) =>
      this.set(blank, value),
    );
    return html`<div class=${this.isWide(blank) ? "whole" : ""}>${list}</div>`;
  }
}
