// The board as one element: what is drawn on it, and what a pointer or a key does there.

import { Camera } from "web/battle/table/camera.js";
import { effects } from "web/battle/table/effects.js";
import { Highlights, sight } from "web/battle/table/highlights.js";
import { cellsOf, covers, distance, Grid, least, UNIT } from "web/board/geometry.js";
import { ground } from "web/board/ground.js";
import { crowd, token } from "web/board/tokens.js";
import { redraw } from "web/ui/render.js";
import { guard, html, keyed, nothing, render, repeat, svg } from "web/vendor/libraries.js";

/** @import {Chapter} from "web/battle/model/history.js" */
/** @import {Orders} from "web/battle/model/orders.js" */
/** @import {Point} from "web/board/geometry.js" */

/**
 * What takes the board's taps in place of a player's orders.
 * @typedef {{pick: (cell: Cell, piece?: string) => void,
 *   picked: {piece?: string, cell?: Cell, size: Cell}}} Picker
 */

/** Below this, a finger cannot pick a cell, so the board zooms in when one has to be picked. */
const FINGER_PIXELS = 22;
/** More pieces than this are drawn as a crowd, from far. */
const CROWD = 200;
/** @type {Record<string, Cell>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const isByFinger = () => matchMedia("(pointer: coarse)").matches;

export class Board {
  element = document.createElement("div");
  #drawing = this.element.appendChild(document.createElement("div"));
  camera = new Camera(this.element, this.#drawing);
  /** Under the pointer, or moved by the keys. @type {Cell | undefined} */
  cursor;
  /** What was tapped to be read about. @type {{piece?: string, cell?: Cell} | undefined} */
  selected;
  /** The user last pressed a key, and not a pointer. */
  isByKeys = false;
  /** Where the keys take the cursor from, if there is none. @type {Cell | undefined} */
  #start;
  #grid;
  #view;
  /** @type {Highlights | undefined} */
  #highlights;
  /** @type {Picker | undefined} */
  #picker;

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
    this.#grid = new Grid(view.board);
    this.camera.fit([this.#grid.width, this.#grid.height]);
    this.camera.onHover = (point) => this.#hover(point);
    this.camera.onTap = (point) => this.#tap(point);
    this.camera.onFarOrNear = redraw;
    const { element } = this;
    document.documentElement.style.setProperty(
      "--board-shape",
      `${this.#grid.height / this.#grid.width}`,
    );
    element.classList.add("board");
    element.classList.toggle("hexes", this.#grid.isHex);
    element.tabIndex = 0;
    element.role = "application";
    element.ariaLabel = "The board. Arrow keys move the cursor, Enter picks, plus and minus zoom.";
    element.addEventListener("keydown", (event) => this.#press(event));
    for (const type of ["keydown", "pointerdown"]) {
      const note = () => {
        this.isByKeys = type === "keydown";
      };
      addEventListener(type, note, { capture: true });
    }
  }

  deselect() {
    this.selected = undefined;
    redraw();
  }

  /**
   * @param {View} view
   * @param {{before?: View, chapter?: Chapter, orders?: Orders, picker?: Picker}} [more]
   */
  draw(view, { before, chapter, orders, picker } = {}) {
    const [grid, { cursor }] = [this.#grid, this];
    this.#view = view;
    this.#highlights = orders?.choice ? new Highlights(grid, view, orders) : undefined;
    this.#picker = picker;
    const isComposing = (orders?.trail.length ?? 0) > 1 || !!orders?.aimed;
    const happened = () =>
      before && chapter && keyed(chapter, effects(grid, before, view, chapter));
    // Each is painted on its own, so that pointing at a cell does not repaint a thousand pieces.
    const layers = [
      guard([view.board], () => ground(grid, view.board)),
      this.#highlights?.below(),
      guard([view.pieces, this.camera.isFar], () => this.#tokens()),
      svg`
        ${guard([chapter, isComposing], () => (isComposing ? nothing : happened()))}
        ${this.#highlights?.above()}
        ${picker ? this.#picked(picker.picked) : nothing}
        ${cursor ? svg`<path class="cursor" d=${grid.outline(cellsOf(cursor), 5)} />` : nothing}`,
    ];
    const box = `0 0 ${grid.width} ${grid.height}`;
    render(
      layers.map((layer) => html`<svg viewBox=${box} aria-hidden="true">${layer}</svg>`),
      this.#drawing,
    );
    return this.element;
  }

  /** @param {Picker["picked"]} picked */
  #picked({ piece: id, cell, size }) {
    const [grid, piece] = [this.#grid, this.#view.pieces[id ?? ""]];
    const cells = cell ? grid.cells.filter((one) => covers(cell, size, one)) : [];
    return svg`
      ${piece?.cell ? svg`<path class="ring foe aimed" d=${sight(piece.size)} transform="translate(${grid.centre(piece.cell, piece.size)})" />` : nothing}
      ${cells.length ? svg`<path class="blast" d=${grid.outline(cells, 6)} />` : nothing}`;
  }

  #tokens() {
    const { seat, seats } = this.#view;
    /** @param {Piece} piece */
    const isAllied = (piece) => piece.seat !== seat && piece.side === seats[seat ?? -1]?.side;
    const placed = Object.entries(this.#view.pieces).filter(([, piece]) => piece.cell);
    // Where to deploy stays marked until this player has begun to, whoever else has.
    const own = Object.values(this.#view.pieces).filter((piece) => piece.seat === seat);
    const hasBegun = !seats[seat ?? -1] || own.some(({ cell, health }) => cell || !health);
    this.element.classList.toggle("under-way", placed.length > 0 && hasBegun);
    if (this.camera.isFar && placed.length > CROWD) {
      return crowd(
        this.#grid,
        placed.map(([, piece]) => piece),
        isAllied,
      );
    }
    return repeat(
      placed,
      ([id]) => id,
      ([id, piece]) => guard([piece], () => token(this.#grid, id, piece, isAllied(piece))),
    );
  }

  /** @param {Cell | undefined} cell */
  pieceAt(cell) {
    const { pieces } = this.#view;
    return Object.keys(pieces).find((id) => {
      const piece = pieces[id];
      return cell && piece.cell && covers(piece.cell, piece.size, cell);
    });
  }

  /** Brings a piece into sight. @param {string} id */
  find(id) {
    const { cell, size } = this.#view.pieces[id];
    this.selected = { piece: id };
    this.cursor = cell ?? undefined;
    if (cell) this.camera.reveal(this.#grid.centre(cell, size));
    this.element.scrollIntoView({ block: "nearest" });
    redraw();
  }

  /** Of those on offer, the nearest to the piece that is being ordered. @param {Choice} choice */
  startingCell({ options }) {
    const cells = options.flatMap(({ cell }) => (cell ? [cell] : []));
    const from = this.#highlights?.subject?.cell;
    return from ? least(cells, (cell) => distance(cell, from)) : cells[0];
  }

  /** Readies the board for a choice of cell about here. @param {Cell} cell */
  prepare(cell) {
    const point = this.#grid.centre(cell);
    const isTooSmall = this.camera.cellPixels < FINGER_PIXELS * 0.9;
    if (isTooSmall && isByFinger()) {
      this.camera.zoom(FINGER_PIXELS / this.camera.cellPixels);
      this.camera.centreOn(point);
    }
    this.camera.reveal(point);
    this.#start = cell;
    if (this.isByKeys && this.element.matches(":focus")) this.#moveCursor(cell);
  }

  /** The zoom of `prepare` may have left them out of sight. One that is aimed at stays put, for
   * the tap that confirms it. */
  showTargets() {
    const { targets = [], origin, orders } = this.#highlights ?? {};
    if (!targets.length || orders?.aimed || !isByFinger()) return;
    this.camera.revealAll(origin ? [origin.at, ...targets] : targets);
  }

  /** @param {Point | undefined} point */
  #hover(point) {
    const cell = point && this.#grid.cellAt(point);
    const cursor = cell && this.#grid.has(cell) ? cell : undefined;
    const hit = point && this.#highlights?.hit(point, this.pieceAt(cursor));
    this.element.classList.toggle("offering", !!hit);
    this.#highlights?.orders.point(hit?.option);
    if (String(cursor) === String(this.cursor)) return;
    this.cursor = cursor;
    redraw();
  }

  /** @param {Point} point */
  #tap(point) {
    const cell = this.#grid.cellAt(point);
    const [piece, isOnBoard] = [this.pieceAt(cell), this.#grid.has(cell)];
    if (isOnBoard) this.#picker?.pick(cell, piece);
    const [hit, orders] = [this.#highlights?.hit(point, piece), this.#highlights?.orders];
    if (hit?.depth) orders?.take(hit.option, hit.depth);
    else if (hit) orders?.pick(hit.option);
    const isAgain = String(cell) === String(this.selected?.cell);
    this.selected = hit || this.#picker || isAgain || !isOnBoard ? undefined : { piece, cell };
    redraw();
  }

  /** A little off centre, so that each step of the cursor moves a wide footprint by one cell.
   * @param {Cell} cell @returns {Point} */
  #pointIn(cell) {
    const [x, y] = this.#grid.centre(cell);
    return [x + UNIT / 8, y + UNIT / 8];
  }

  /** @param {Cell} cell */
  #moveCursor(cell) {
    this.camera.reveal(this.#pointIn(cell));
    this.#hover(this.#pointIn(cell));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { columns, rows } = this.#grid;
    const [x, y] = this.cursor ?? this.#start ?? [columns >> 1, rows >> 1];
    const [step, stride] = [STEPS[event.key], event.shiftKey ? 5 : 1];
    /** @param {number} value @param {number} count */
    const within = (value, count) => Math.max(0, Math.min(count - 1, value));
    if (step)
      this.#moveCursor([within(x + step[0] * stride, columns), within(y + step[1] * stride, rows)]);
    else if (event.key === "Enter" || event.key === " ")
      event.repeat || this.#tap(this.#pointIn([x, y]));
    else if (event.key === "+" || event.key === "=") this.camera.zoom(1.4, this.#pointIn([x, y]));
    else if (event.key === "-") this.camera.zoom(1 / 1.4);
    else if (event.key === "0") this.camera.fit();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
