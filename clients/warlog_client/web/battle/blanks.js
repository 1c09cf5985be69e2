// The blanks of one of a referee's acts: their fields, and filling them from the board.
import { select, typed } from "../ui/controls.js";
import { redraw } from "../ui/render.js";
import { NEUTRAL, SIDES, seatName } from "../ui/words.js";
import { html, live } from "../vendor/libraries.js";

/** @import {Act, Blank, Cell, Json, View} from "../types.js" */

const LONG_LABEL = 28;

/** @param {Blank} blank @param {View} view @returns {[unknown, string][] | undefined} */
export function choicesFor({ kind, choices }, { pieces, seats, mission }) {
  switch (kind) {
    case "choice":
      return choices;
    case "piece":
      return Object.entries(pieces)
        .filter(([, { health }]) => health > 0)
        .map(([id, one]) => [
          id,
          `${one.name} (${SIDES[one.side]}), ${one.health}/${one.max_health}`,
        ]);
    case "seat":
      return seats.map(({ name }, seat) => [seat, `${name} (${seatName(seats, seat)})`]);
    case "side":
      return [...new Map(seats.map(({ side, role }) => [side, role || SIDES[side]]))];
    case "counter": {
      const owners = mission ? [...mission.roles, mission] : [];
      return [...new Map(owners.flatMap(({ counters }) => counters.map(([name]) => [name, name])))];
    }
  }
}

export class Blanks {
  /** As picked; or as typed, which for a cell is two texts. @type {Json} */
  #values;
  #act;
  #view;

  /** @param {Act} act @param {() => View} view */
  constructor(act, view) {
    this.#act = act;
    this.#view = view;
    this.#values = Object.fromEntries(
      act.blanks.map(({ name, kind, default: usual }) => [
        name,
        kind === "cell" ? ["", ""] : (usual ?? undefined),
      ]),
    );
    this.reason = act.reason;
  }

  /** @param {Blank["kind"]} kind */
  #first(kind) {
    return this.#act.blanks.find((blank) => blank.kind === kind);
  }

  /** @param {Blank} blank @param {unknown} value */
  #set({ name }, value) {
    this.#values[name] = value;
    redraw();
  }

  /** As it is to be sent, or undefined if it is empty. @param {Blank} blank @returns {any} */
  #value({ name, kind }) {
    const value = this.#values[name] ?? "";
    if (kind === "cell") return value.includes("") ? undefined : value.map(Number);
    if (kind === "text") return value.trim() || undefined;
    return value === "" ? undefined : kind === "number" ? Number(value) : value;
  }

  /** A tap on a piece means the piece, if one is wanted. @param {Cell} cell @param {string} [piece] */
  pick(cell, piece) {
    const [forPiece, forCell] = [this.#first("piece"), this.#first("cell")];
    if (forPiece && piece) this.#set(forPiece, piece);
    else if (forCell) this.#set(forCell, cell.map(String));
  }

  /** What to mark on the board. The cell is the corner of the piece, or of a `width` by `height`. */
  get picked() {
    const [piece, cell] = [this.#first("piece"), this.#first("cell")].map(
      (one) => one && this.#value(one),
    );
    const { width, height } = this.#values;
    const size = this.#view().pieces[piece]?.size ?? [Number(width) || 1, Number(height) || 1];
    return { piece, cell, size: /** @type {Cell} */ (size) };
  }

  read() {
    const given = this.#act.blanks.map((blank) => {
      const value = this.#value(blank);
      if (value === undefined && !blank.is_optional) throw new Error(`Fill in “${blank.label}”.`);
      return [blank.name, value];
    });
    return { type: this.#act.type, ...Object.fromEntries(given) };
  }

  draw() {
    const wanted = [this.#first("piece") && "a piece", this.#first("cell") && "a square"].filter(
      Boolean,
    );
    return html`
      <p class="soft" ?hidden=${!wanted.length}>Pick ${wanted.join(" or ")} on the board, or below.</p>
      <div class="fields">${this.#act.blanks.map((blank) => this.#field(blank))}</div>`;
  }

  /** @param {Blank} blank */
  #field(blank) {
    const { name, label, kind, least, most, is_optional: isOptional } = blank;
    const choices = choicesFor(blank, this.#view());
    if (choices) return this.#list(blank, choices);
    if (kind === "cell") return this.#cell(blank);
    return html`
      <label class="field ${kind === "text" || label.length > LONG_LABEL ? "whole" : "narrow"}"><span>${label}</span>
        <input type=${kind} min=${least ?? ""} max=${most ?? ""} autocomplete="off" ?required=${!isOptional}
          .value=${live(String(this.#values[name] ?? ""))}
          @input=${(/** @type {Event} */ event) => this.#set(blank, typed(event))}></label>`;
  }

  /** @param {Blank} blank @param {[unknown, string][]} choices */
  #list(blank, choices) {
    const { name, label, kind, default: usual, is_optional: isOptional } = blank;
    const none = kind === "seat" || kind === "side" ? SIDES[NEUTRAL] : "None";
    /** @type {[unknown, string][]} */
    const empty = (usual ?? null) === null ? [[undefined, isOptional ? none : "Choose…"]] : [];
    const list = select(label, [...empty, ...choices], this.#values[name], (value) =>
      this.#set(blank, value),
    );
    return html`<div class=${kind === "piece" || label.length > LONG_LABEL ? "whole" : ""}>${list}</div>`;
  }

  /** @param {Blank} blank */
  #cell(blank) {
    const { rows } = this.#view().board;
    const inputs = ["column", "row"].map((axis, n) => {
      /** @param {Event} event */
      const change = (event) => this.#set(blank, this.#values[blank.name].with(n, typed(event)));
      return html`
        <input type="number" aria-label="${blank.label}: ${axis}" placeholder=${axis}
          min="0" max=${(n ? rows : rows[0]).length - 1}
          ?required=${!blank.is_optional || this.#values[blank.name].some(Boolean)}
          .value=${live(this.#values[blank.name][n])} @input=${change}>`;
    });
    return html`<div class="field"><span>${blank.label}</span><div class="square">${inputs}</div></div>`;
  }
}
