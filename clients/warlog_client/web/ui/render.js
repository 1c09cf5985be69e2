// A screen is a function from state to a template. Whatever changes state calls `redraw`.
import { render } from "web/vendor/libraries.js";

const EDITS = ["input", "change", "click"];

/** @type {Map<HTMLElement, () => unknown>} */
const mounted = new Map();
/** @type {(() => void)[]} */
let afterwards = [];
let isDue = false;

/** @param {HTMLElement} element @param {() => unknown} template */
export function mount(element, template) {
  mounted.set(element, template);
  render(template(), element);
}

/** @param {HTMLElement} element */
export const unmount = (element) => mounted.delete(element);

/** @param {() => unknown} template */
export function show(template) {
  mount(/** @type {HTMLElement} */ (document.getElementById("app")), template);
}

function draw() {
  if (!isDue) return;
  isDue = false;
  for (const [element, template] of mounted) render(template(), element);
  const due = afterwards;
  afterwards = [];
  for (const act of due) act();
}

/** Handlers hold the state that they were drawn with, so an edit is drawn before the next can come.
 * All else waits for a frame. */
export function redraw() {
  if (EDITS.includes(window.event?.type ?? "")) queueMicrotask(draw);
  else if (!isDue) requestAnimationFrame(draw);
  isDue = true;
}

/** For what needs the new elements to be there, such as moving the focus. @param {() => void} act */
export function afterRedraw(act) {
  afterwards.push(act);
  redraw();
}

/** JSON that the page came with. @param {string} id */
export const dataBlock = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");

/** An exported page has no server to go to. */
export const isServed = !document.getElementById("archive");

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
