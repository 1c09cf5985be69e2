// The fields of one of a referee's acts, and filling them from the board.

import { typed } from "web/ui/fields.js";
import { FormFields } from "web/ui/form-fields.js";
import { isOut, NEUTRAL, partOf, pieceChoices, SIDES, seatName } from "web/ui/sides.js";
import { html, live, nothing } from "web/vendor/libraries.js";

/** @param {Piece} piece @param {Field["of"]} wanted */
function fits({ absence, cell, conditions }, wanted) {
  const isHidden = conditions.includes("hidden");
  return wanted === "hidden" ? isHidden : wanted === "seen" ? !!cell && !isHidden : !absence;
}

/** @param {Field} field @param {View} view @returns {[unknown, string][] | undefined} */
export function choicesFor({ kind, choices, of }, view) {
  const { seats, mission } = view;
  switch (kind) {
    case "choice":
      return choices;
    case "piece":
      return pieceChoices(view, (piece) => fits(piece, of));
    case "seat":
      return seats.flatMap(({ name }, seat) =>
        isOut(view, seat) ? [] : [[seat, `${name} (${seatName(seats, seat)})`]],
      );
    case "side":
      return [...new Map(seats.map((seat) => [seat.side, partOf(seat)]))];
    case "counter": {
      const owners = mission ? [...mission.roles, mission] : [];
      return [...new Map(owners.flatMap(({ counters }) => counters.map(([name]) => [name, name])))];
    }
  }
}

export class ActFields extends FormFields {
  #view;

  /** @param {Form} act @param {() => View} view */
  constructor(act, view) {
    super(act);
    this.#view = view;
    this.reason = act.reason;
    // A cell is typed as two texts.
    for (const { name, kind } of act.blanks) if (kind === "cell") this.values[name] = ["", ""];
  }

  /** @param {Field["kind"]} kind */
  #first(kind) {
    return this.fields.find((field) => field.kind === kind);
  }

  /** @param {Field} field */
  choices(field) {
    const all = choicesFor(field, this.#view());
    const owners = this.#owners(field);
    return owners ? all?.filter(([side]) => owners.includes(Number(side))) : all;
  }

  /** For a side beside a counter: those that have it. None has a shared one. @param {Field} field */
  #owners({ kind }) {
    const counter = kind === "side" && this.#first("counter");
    if (!counter) return undefined;
    return this.#view().mission?.roles.flatMap(({ counters }, side) =>
      counters.some(([name]) => name === this.values[counter.name]) ? [side] : [],
    );
  }

  read() {
    const side = this.#first("side");
    const owners = side && this.#owners(side);
    if (side && owners?.length && !owners.includes(this.value(side))) {
      throw new Error(`Make a choice for “${side.label}”.`);
    }
    return super.read();
  }

  /** @param {Field} field */
  none(field) {
    if (this.#owners(field)?.length) return "Choose…";
    return field.kind === "seat" || field.kind === "side" ? SIDES[NEUTRAL] : super.none(field);
  }

  /** @param {Field} field */
  isWide(field) {
    return field.kind === "piece" || super.isWide(field);
  }

  /** @param {Field} field */
  value(field) {
    if (field.kind !== "cell") return super.value(field);
    const typedIn = this.values[field.name];
    return typedIn.includes("") ? undefined : typedIn.map(Number);
  }

  /** A tap on a piece means the piece, if one is wanted. @param {Cell} cell @param {string} [piece] */
  pick(cell, piece) {
    const [forPiece, forCell] = [this.#first("piece"), this.#first("cell")];
    const isOffered = forPiece && this.choices(forPiece)?.some(([id]) => id === piece);
    if (isOffered) this.set(forPiece, piece);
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

  /** @param {Field} field */
  field(field) {
    if (this.#owners(field)?.length === 0) return nothing;
    if (field.kind !== "cell") return super.field(field);
    const { rows } = this.#view().board;
    const inputs = ["column", "row"].map((axis, n) => {
      /** @param {Event} event */
      const change = (event) => this.set(field, this.values[field.name].with(n, typed(event)));
      return html`
        <input type="number" aria-label="${field.label}: ${axis}" placeholder=${axis}
          min="0" max=${(n ? rows : rows[0]).length - 1}
          ?required=${!field.is_optional || this.values[field.name].some(Boolean)}
          .value=${live(this.values[field.name][n])} @input=${change}>`;
    });
    return html`<div class="field"><span>${field.label}</span><div class="square">${inputs}</div></div>`;
  }
}
