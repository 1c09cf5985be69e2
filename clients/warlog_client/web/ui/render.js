// A screen is a function from state to a template. Whatever changes state calls `redraw`.
import { render } from "../vendor/libraries.js";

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

export function redraw() {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    for (const [element, template] of mounted) render(template(), element);
    const due = afterwards;
    afterwards = [];
    for (const act of due) act();
  });
}

/** For what needs the new elements to be there, such as moving the focus. @param {() => void} act */
export function afterRedraw(act) {
  afterwards.push(act);
  redraw();
}

/** JSON that the page came with. @param {string} id */
export const dataBlock = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
