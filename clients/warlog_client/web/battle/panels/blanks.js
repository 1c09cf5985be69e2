// The blanks of one of a referee's acts: their fields, and filling them from the board.

import { Blanks } from "web/ui/blanks.js";
import { typed } from "web/ui/fields.js";
import { NEUTRAL, partOf, pieceChoices, SIDES, seatName } from "web/ui/sides.js";
import { html, live } from "web/vendor/libraries.js";

/** @param {Blank} blank @param {View} view @returns {[unknown, string][] | undefined} */
export function choicesFor({ kind, choices }, view) {
  const { seats, mission } = view;
  switch (kind) {
    case "choice":
      return choices;
    case "piece":
      return pieceChoices(view);
    case "seat":
      return seats.map(({ name }, seat) => [seat, `${name} (${seatName(seats, seat)})`]);
    case "side":
      return [...new Map(seats.map((seat) => [seat.side, partOf(seat)]))];
    case "counter": {
      const owners = mission ? [...mission.roles, mission] : [];
      return [...new Map(owners.flatMap(({ counters }) => counters.map(([name]) => [name, name])))];
    }
  }
}

export class ActBlanks extends Blanks {
  #view;

  /** @param {Act} act @param {() => View} view */
  constructor(act, view) {
    super(act);
    this.#view = view;
    this.reason = act.reason;
    // A cell is typed as two texts.
    for (const { name, kind } of act.blanks) if (kind === "cell") this.values[name] = ["", ""];
  }

  /** @param {Blank["kind"]} kind */
  #first(kind) {
    return this.blanks.find((blank) => blank.kind === kind);
  }

  /** @param {Blank} blank */
  choices(blank) {
    return choicesFor(blank, this.#view());
  }

  /** @param {Blank} blank */
  none(blank) {
    return blank.kind === "seat" || blank.kind === "side" ? SIDES[NEUTRAL] : super.none(blank);
  }

  /** @param {Blank} blank */
  isWide(blank) {
    return blank.kind === "piece" || super.isWide(blank);
  }

  /** @param {Blank} blank */
  value(blank) {
    if (blank.kind !== "cell") return super.value(blank);
    const typedIn = this.values[blank.name];
    return typedIn.includes("") ? undefined : typedIn.map(Number);
  }

  /** A tap on a piece means the piece, if one is wanted. @param {Cell} cell @param {string} [piece] */
  pick(cell, piece) {
    const [forPiece, forCell] = [this.#first("piece"), this.#first("cell")];
    if (forPiece && piece) this.set(forPiece, piece);
    else if (forCell) this.set(forCell, cell.map(String));
  }

  /** What to mark on the board. The cell is the corner of the piece, or of a `width` by `height`. */
  get picked() {
    const [piece, cell] = [this.#first("piece"), this.#first("cell")].map(
      (one) => one && this.value(one),
    );
    const { width, height } = this.values;
    const size = this.#view().pieces[piece]?.size ?? [Number(width) || 1, Number(height) || 1];
    return { piece, cell, size: /** @type {Cell} */ (size) };
  }

  draw() {
    const wanted = [this.#first("piece") && "a piece", this.#first("cell") && "a square"].filter(
      Boolean,
    );
    return html`
      <p class="soft" ?hidden=${!wanted.length}>Pick ${wanted.join(" or ")} on the board, or below.</p>
      ${super.draw()}`;
  }

  /** @param {Blank} blank */
  field(blank) {
    if (blank.kind !== "cell") return super.field(blank);
    const { rows } = this.#view().board;
    const inputs = ["column", "row"].map((axis, n) => {
      /** @param {Event} event */
      const change = (event) => this.set(blank, this.values[blank.name].with(n, typed(event)));
      return html`
        <input type="number" aria-label="${blank.label}: ${axis}" placeholder=${axis}
          min="0" max=${(n ? rows : rows[0]).length - 1}
          ?required=${!blank.is_optional || this.values[blank.name].some(Boolean)}
          .value=${live(this.values[blank.name][n])} @input=${change}>`;
    });
    return html`<div class="field"><span>${blank.label}</span><div class="square">${inputs}</div></div>`;
  }
}
