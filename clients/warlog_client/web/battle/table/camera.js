// Pan and zoom, by mouse, wheel and fingers. A press that goes nowhere is a tap.
import { distance, UNIT } from "web/board/geometry.js";

/** @import {Point} from "web/board/geometry.js" */

const MARGIN = 10;
const CLOSEST = 3.5;
const PAUSE = 120;
const DRAG_PIXELS = 6;
/** With fewer pixels to a cell than this, small print is left out. */
const FAR_PIXELS = 15;

export class Camera {
  /** @type {(point: Point) => void} */
  onTap = () => {};
  /** @type {(point: Point | undefined) => void} */
  onHover = () => {};
  onFarOrNear = () => {};

  #scale = 1;
  /** The point of the drawing that is in the middle. @type {Point} */
  #middle = [0, 0];
  /** @type {Point} */
  #world = [UNIT, UNIT];
  #isFitted = true;
  #isDragging = false;
  /** Where each was last, in pixels. @type {Map<number, Point>} */
  #pointers = new Map();
  /** The scale at which the drawing was last laid out. */
  #drawnScale = 0;
  /** @type {number | undefined} */
  #sharpening;
  #element;
  #drawing;

  /** @param {HTMLElement} element @param {HTMLElement} drawing */
  constructor(element, drawing) {
    this.#element = element;
    this.#drawing = drawing;
    new ResizeObserver(() => (this.#isFitted ? this.fit() : this.#apply())).observe(element);
    element.addEventListener("pointerdown", (event) => this.#press(event));
    element.addEventListener("pointermove", (event) => this.#move(event));
    element.addEventListener("pointerup", (event) => this.#release(event));
    element.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    element.addEventListener("pointerleave", () => this.onHover(undefined));
    element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  get cellPixels() {
    return this.#scale * UNIT;
  }

  get #fittedScale() {
    const { width, height } = this.#element.getBoundingClientRect();
    const scales = [width, height].map((side, axis) => (side - 2 * MARGIN) / this.#world[axis]);
    return Math.max(0.01, Math.min(...scales, CLOSEST));
  }

  get isFar() {
    return this.#drawnScale * UNIT < FAR_PIXELS;
  }

  /** @param {Point} [world] the drawing's width and height */
  fit(world = this.#world) {
    this.#world = world;
    [this.#scale, this.#middle, this.#isFitted] = [
      this.#fittedScale,
      [world[0] / 2, world[1] / 2],
      true,
    ];
    this.#sharpen();
  }

  /** @param {number} factor @param {Point} [fixed] the point that stays where it is */
  zoom(factor, fixed = this.#middle) {
    const scale = Math.min(CLOSEST, this.#scale * factor);
    if (scale <= this.#fittedScale) return this.fit();
    const shrink = this.#scale / scale;
    this.#scale = scale;
    this.centreOn([0, 1].map((axis) => fixed[axis] + (this.#middle[axis] - fixed[axis]) * shrink));
  }

  /** @param {number[]} point */
  centreOn(point) {
    const { width, height } = this.#element.getBoundingClientRect();
    const [x, y] = [width, height].map((side, axis) => {
      const whole = this.#world[axis];
      const edge = Math.min(whole / 2, (side / 2 - 3 * MARGIN) / this.#scale);
      return Math.max(edge, Math.min(whole - edge, point[axis]));
    });
    [this.#middle, this.#isFitted] = [[x, y], false];
    this.#apply();
  }

  /** Whether it is out of sight, or nearly. @param {Point} point */
  #isOut(point) {
    const { width, height } = this.#element.getBoundingClientRect();
    const isOut = [width, height].some(
      (side, axis) => Math.abs(point[axis] - this.#middle[axis]) > side / 2 / this.#scale - UNIT,
    );
    return isOut && !this.#isFitted;
  }

  /** Pans only if it has to. @param {Point} point */
  reveal(point) {
    if (this.#isOut(point)) this.centreOn(point);
  }

  /** As `reveal`, and it zooms out until they all fit. @param {Point[]} points */
  revealAll(points) {
    if (!points.some((point) => this.#isOut(point))) return;
    const { width, height } = this.#element.getBoundingClientRect();
    const [x, y] = [width, height].map((side, axis) => {
      const all = points.map((point) => point[axis]);
      const [low, high] = [Math.min(...all), Math.max(...all)];
      return { middle: (low + high) / 2, scale: side / (high - low + 3 * UNIT) };
    });
    this.zoom(Math.min(x.scale, y.scale, this.#scale) / this.#scale);
    if (!this.#isFitted) this.centreOn([x.middle, y.middle]);
  }

  /** Moving and stretching what is drawn costs little. Drawing it afresh waits for a pause. */
  #apply() {
    const { width, height } = this.#element.getBoundingClientRect();
    const [x, y] = [width, height].map((side, n) => side / 2 - this.#middle[n] * this.#scale);
    const stretch = this.#scale / this.#drawnScale;
    this.#drawing.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${stretch})`;
    clearTimeout(this.#sharpening);
    if (stretch > 4) this.#sharpen();
    else if (stretch !== 1) this.#sharpening = setTimeout(() => this.#sharpen(), PAUSE);
  }

  #sharpen() {
    const [width, height] = this.#world.map((side) => `${side * this.#scale}px`);
    Object.assign(this.#drawing.style, { width, height });
    const wasFar = this.isFar;
    this.#drawnScale = this.#scale;
    this.#drawing.classList.toggle("far", this.isFar);
    if (this.isFar !== wasFar) this.onFarOrNear();
    this.#apply();
  }

  /** @param {Point} pixel @returns {Point} */
  #pointAt([x, y]) {
    const { left, top, width, height } = this.#element.getBoundingClientRect();
    return [
      this.#middle[0] + (x - left - width / 2) / this.#scale,
      this.#middle[1] + (y - top - height / 2) / this.#scale,
    ];
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0) return;
    this.#element.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, pixelOf(event));
    this.#isDragging = this.#pointers.size > 1;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [from, to] = [this.#pointers.get(event.pointerId), pixelOf(event)];
    if (!from) return this.onHover(this.#pointAt(to));
    if (!this.#isDragging && distance(from, to) < DRAG_PIXELS) return;
    this.#isDragging = true;
    this.#pointers.set(event.pointerId, to);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) this.zoom(distance(to, other) / (distance(from, other) || 1), this.#pointAt(other));
    else this.centreOn(this.#middle.map((part, n) => part - (to[n] - from[n]) / this.#scale));
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const wasDown = this.#pointers.delete(event.pointerId);
    if (wasDown && !this.#isDragging) this.onTap(this.#pointAt(pixelOf(event)));
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    // A pinch on a trackpad comes as a wheel with Ctrl, in much smaller steps.
    const pixels = event.deltaY * (event.deltaMode ? 20 : 1) * (event.ctrlKey ? 5 : 1);
    this.zoom(2 ** (-Math.max(-200, Math.min(200, pixels)) / 400), this.#pointAt(pixelOf(event)));
  }
}

/** @param {MouseEvent} event @returns {Point} */
const pixelOf = (event) => [event.clientX, event.clientY];
