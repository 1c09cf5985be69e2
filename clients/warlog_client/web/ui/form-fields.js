// What the server describes as a form: a command, or a ruleset's options.

import { select, typed } from "web/ui/fields.js";
import { redraw } from "web/ui/render.js";
import { html } from "web/vendor/libraries.js";

const LONG_LABEL = 28;

/** A text or a number. One that is not `isLive` reports a change only when it is left.
 * @param {Field} field @param {unknown} value @param {(text: string) => void} set
 * @param {{hint: unknown, look?: string, isRequired?: boolean, isLive?: boolean}} how */
function input({ label, kind, least, most }, value, set, { hint, look, isRequired, isLive }) {
  const report = (/** @type {Event} */ event) => set(typed(event));
  return html`
    <label class="field ${look}"><span>${label}</span>
      <input type=${kind ?? "number"} min=${least ?? ""} max=${most ?? ""} autocomplete="off"
        ?required=${isRequired} placeholder=${hint} .value=${String(value ?? "")}
        @input=${isLive ? report : null} @change=${isLive ? null : report}></label>`;
}

/** An empty number is null. @param {Field} field @param {unknown} value @param {(value: unknown) => void} set */
export const optionField = (field, value, set) =>
  field.choices
    ? select(field.label, field.choices, value ?? field.default, set)
    : input(field, value, (text) => set(text ? Number(text) : null), {
        hint: field.default ?? "Automatic",
      });

/** The main ones, and any that were changed, by label. @param {Field[]} fields @param {Json} options */
export const optionsInWords = (fields, options) =>
  fields
    .filter(({ name, is_main }) => is_main || name in options)
    .map(({ name, label, default: usual, choices }) => {
      const value = options[name] ?? usual;
      return [label, choices?.find(([one]) => one === value)?.[1] ?? String(value ?? "Automatic")];
    });

/** It knows texts, numbers and choices. A subclass adds the other kinds of field. */
export class FormFields {
  /** As picked, or as typed. @type {Json} */
  values;

  /** @param {Form} form */
  constructor({ type, blanks }) {
    this.type = type;
    this.fields = blanks;
    this.values = Object.fromEntries(blanks.map((one) => [one.name, one.default ?? undefined]));
  }

  /** Undefined for one that is typed. @param {Field} field @returns {[unknown, string][] | undefined} */
  choices({ kind, choices }) {
    return kind === "choice" ? choices : undefined;
  }

  /** What it means to leave an optional one out. @param {Field} _ */
  none(_) {
    return "None";
  }

  /** Whether it takes a whole row. @param {Field} field */
  isWide({ kind, label }) {
    return kind === "text" || label.length > LONG_LABEL;
  }

  /** @param {Field} field @param {unknown} value */
  set({ name }, value) {
    this.values[name] = value;
    redraw();
  }

  /** As it is to be sent, or undefined if it is empty. @param {Field} field @returns {any} */
  value({ name, kind }) {
    const value = this.values[name] ?? "";
    if (kind === "text") return value.trim() || undefined;
    return value === "" ? undefined : kind === "number" ? Number(value) : value;
  }

  /** @returns {Json} */
  read() {
    const given = this.fields.map((field) => {
      const value = this.value(field);
      if (value !== undefined || field.is_optional) return [field.name, value];
      throw new Error(`${this.choices(field) ? "Make a choice for" : "Fill in"} “${field.label}”.`);
    });
    return { type: this.type, ...Object.fromEntries(given) };
  }

  /** @returns {unknown} */
  draw() {
    return html`<div class="fields">${this.fields.map((field) => this.field(field))}</div>`;
  }

  /** @param {Field} field @returns {unknown} */
  field(field) {
    const [choices, isRequired] = [this.choices(field), !field.is_optional];
    if (choices) return this.#list(field, choices);
    const [look, hint] = [this.isWide(field) ? "whole" : "narrow", isRequired ? "" : "Optional"];
    const how = { look, hint, isRequired, isLive: true };
    return input(field, this.values[field.name], (text) => this.set(field, text), how);
  }

  /** @param {Field} field @param {[unknown, string][]} choices */
  #list(field, choices) {
    const { label, default: usual, is_optional: isOptional } = field;
    /** @type {[unknown, string][]} */
    const empty =
      (usual ?? null) === null ? [[undefined, isOptional ? this.none(field) : "Choose…"]] : [];
    const list = select(label, [...empty, ...choices], this.value(field), (value) =>
      this.set(field, value),
    );
    return html`<div class=${this.isWide(field) ? "whole" : ""}>${list}</div>`;
  }
}
