// The options of the present choice, as things on the board: drawing them, and hitting them.

import { groupsOf, piecesOf } from "web/battle/model/orders.js";
import { BEARINGS, cellsOf, covers, distance, least, towards, UNIT } from "web/board/geometry.js";
import { shape } from "web/board/tokens.js";
import { sideOf } from "web/ui/sides.js";
import { guard, nothing, svg } from "web/vendor/libraries.js";

/** @import {Orders} from "web/battle/model/orders.js" */
/** @import {Grid, Point} from "web/board/geometry.js" */

const ARROW_RADIUS = 15;

export class Highlights {
  /** @param {Grid} grid @param {View} view @param {Orders} orders */
  constructor(grid, view, orders) {
    this.grid = grid;
    this.view = view;
    this.orders = orders;
    this.subject = view.pieces[orders.subject ?? ""];
    const { cell, size } = orders.planned ?? this.subject ?? {};
    /** Where the piece being ordered is to stand. */
    this.origin = cell ? { at: grid.centre(cell, size), size: size ?? [1, 1] } : undefined;
  }

  /** Where the other sides' pieces stand that the options name. */
  get targets() {
    const { grid, view, orders } = this;
    return (orders.choice?.options ?? []).flatMap(piecesOf).flatMap((id) => {
      const { cell, size, side } = view.pieces[id] ?? {};
      return cell && side !== sideOf(view, view.seat) ? [grid.centre(cell, size)] : [];
    });
  }

  /** @returns {{option: Option, at: Point}[]} */
  get #arrows() {
    const { origin, orders } = this;
    if (!origin || orders.aimed) return [];
    const reach = (Math.max(...origin.size) * UNIT) / 2 + 20;
    return (orders.choice?.options ?? [])
      .filter((option) => option.facing)
      .map((option) => ({ option, at: towards(origin.at, BEARINGS[option.facing ?? ""], reach) }));
  }

  /**
   * The option that a tap means, and if it belongs to an earlier choice, how deep that one is.
   * @param {Point} point @param {string | undefined} piece
   * @returns {{option: Option, depth?: number} | undefined}
   */
  hit(point, piece) {
    const { choice, aimed, subject, trail } = this.orders;
    if (!choice) return undefined;
    /** @param {Option} option */
    const names = (option) => piece !== undefined && piecesOf(option).includes(piece);
    const named = choice.kind === "cell" ? [] : choice.options.filter(names);
    // A tap on a piece cannot choose between several things to do to it, unless they show odds.
    const isClear =
      named.length === 1 || choice.kind === "piece" || (named[0]?.done && named[0].odds);
    const option =
      (aimed && names(aimed) ? aimed : isClear && named[0]) ||
      this.#arrows.find(({ at }) => distance(at, point) < ARROW_RADIUS + 4)?.option;
    if (option) return { option };
    const other =
      piece !== subject && trail[0].choice.kind === "piece" && trail[0].choice.options.find(names);
    if (other && !other.done) return { option: other, depth: 1 };
    const spot = choice.kind === "cell" && this.#nearest(choice, point);
    return spot ? { option: spot } : undefined;
  }

  /** @param {Choice} choice @param {Point} point */
  #nearest({ options, snaps }, point) {
    const cell = this.grid.cellAt(point);
    const under = options.filter((one) => one.cell && (snaps || covers(one.cell, one.size, cell)));
    return least(under, (one) => distance(this.grid.centre(one.cell ?? cell, one.size), point));
  }

  /** What lies beneath the pieces. */
  below() {
    const { choice, subject, aimed } = this.orders;
    return guard([choice, aimed, this.view], () => [
      choice?.kind === "cell" ? this.#reach(choice) : nothing,
      this.#rings(choice, aimed ? "foreseen" : "offered"),
      subject ? this.#ring(subject, "subject") : nothing,
    ]);
  }

  /** @param {Choice} choice */
  #reach(choice) {
    const groups = groupsOf(choice);
    const regions = groups.map((_, index) => {
      const within = choice.options.filter((one) => groups.indexOf(one.group ?? "") <= index);
      const cells = choice.snaps
        ? this.grid.cells
        : within.flatMap(({ cell, size }) => (cell ? cellsOf(cell, size) : []));
      return svg`<path class="reach reach-${index}" d=${this.grid.outline(cells, 9)} />`;
    });
    return regions.reverse();
  }

  /** What lies over them. */
  above() {
    const { peeked, aimed, pointed, planned, suggested, choice } = this.orders;
    const shown = pointed ?? aimed;
    const moving = shown?.cell && !shown.odds && !shown.piece ? shown : planned;
    return svg`
      ${this.#rings(peeked, "foreseen")}
      ${choice?.kind === "cell" && suggested?.cell ? svg`<path class="suggested-place" d=${this.grid.outline(cellsOf(suggested.cell, suggested.size), 6)} />` : nothing}
      ${moving?.cell ? this.#ghost(moving.cell, moving.size ?? [1, 1]) : nothing}
      ${shown?.odds || shown?.piece ? this.#aim(shown) : nothing}
      ${this.#arrows.map(
        ({ option, at }) => svg`
          <g class="arrow ${option === pointed ? "pointed" : ""}" data-facing=${option.facing}
            transform="translate(${at}) rotate(${BEARINGS[option.facing ?? ""]})">
            <circle r=${ARROW_RADIUS - 2} /><path d="M-3-6l6 6-6 6" />
          </g>`,
      )}`;
  }

  /** @param {Choice | undefined} choice @param {string} kind */
  #rings(choice, kind) {
    const ids = new Set((choice?.options ?? []).flatMap(piecesOf));
    return [...ids].map((id) => this.#ring(id, kind));
  }

  /** Round one's own piece it is the piece's shape; round another side's, a sight.
   * @param {string} id @param {string} kind */
  #ring(id, kind) {
    const piece = this.view.pieces[id];
    if (!piece?.cell) return nothing;
    const isFriend = piece.side === sideOf(this.view, this.view.seat) || id === this.orders.subject;
    const path = isFriend ? shape(piece.side, piece.size, 4) : sight(piece.size);
    return svg`
      <path class="ring ${kind} ${isFriend ? "friend" : "foe"}" data-ring=${id} d=${path}
        transform="translate(${this.grid.centre(piece.cell, piece.size)})" />`;
  }

  /** @param {Cell} cell @param {Cell} size */
  #ghost(cell, size) {
    const [to, piece] = [this.grid.centre(cell, size), this.subject];
    const side = piece?.side ?? sideOf(this.view, this.view.seat);
    const from = piece?.cell ? this.grid.centre(piece.cell, piece.size) : to;
    return svg`
      <g class="ghost side-${side}">
        <path class="route" d="M${from}L${to}" />
        ${piece ? svg`<path d=${shape(side, size)} transform="translate(${to})" />` : svg`<path d=${this.grid.outline(cellsOf(cell, size), 6)} />`}
      </g>`;
  }

  /** @param {Option} option */
  #aim(option) {
    const { cell, size, odds } = option;
    const to = cell && this.grid.centre(cell, size);
    return svg`
      ${cell && !option.piece ? svg`<path class="blast" d=${this.grid.outline(cellsOf(cell, size), 6)} />` : nothing}
      ${to && odds && this.origin ? svg`<path class="line-of-fire" d="M${this.origin.at}L${to}" />` : nothing}
      ${piecesOf(option).map((id) => this.#ring(id, "aimed"))}`;
  }
}

/** Four corner brackets. @param {Cell} size */
export function sight(size) {
  const [w, h] = size.map((cells) => (cells * UNIT) / 2 + 2);
  const brackets = [-1, 1].flatMap((x) =>
    [-1, 1].map((y) => `M${x * w} ${y * (h - 11)}V${y * h}H${x * (w - 11)}`),
  );
  return brackets.join("");
}
