// What forms are made of. A field with a `name` is read when its form is sent. The others report
// each change at once, and redraw.

import { redraw } from "web/ui/render.js";
import { html, live, nothing } from "web/vendor/libraries.js";

/** @param {Event} event */
export const typed = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/** @param {(field: HTMLInputElement) => void} report */
const reporting = (report) => (/** @type {Event} */ event) => {
  report(/** @type {HTMLInputElement} */ (event.target));
  redraw();
};

/**
 * @template T
 * @param {string} label
 * @param {[T, string][]} choices
 * @param {T} value
 * @param {(value: T) => void} pick
 */
export const select = (label, choices, value, pick) => html`
  <label class="field"><span>${label}</span>
    <select aria-label=${label} @change=${reporting((list) => pick(choices[Number(list.value)][0]))}>
      ${choices.map(
        ([one, text], index) =>
          html`<option value=${index} .selected=${live(one === value)}>${text}</option>`,
      )}
    </select>
  </label>`;

/**
 * A list of things to do. A closed `select` would do each one that the keys passed over.
 * @param {string} label @param {string} invitation @param {[() => void, string][]} actions
 */
export function menu(label, invitation, actions) {
  /** @param {KeyboardEvent} event */
  const open = (event) => {
    const list = /** @type {HTMLSelectElement} */ (event.target);
    const isBrowsing = /^(Arrow.+|Page.+|Home|End|\S)$/.test(event.key);
    if (!isBrowsing || event.ctrlKey || event.metaKey || !list.showPicker) return;
    event.preventDefault();
    list.showPicker();
  };
  /** @type {[(() => void) | null, string][]} */
  const choices = [[null, invitation], ...actions];
  const list = select(label, choices, null, (action) => action?.());
  return html`<div class="field" @keydown=${open}>${list}</div>`;
}

/** @param {string} label @param {(file: File) => void} take */
export function fileButton(label, take) {
  /** @param {Event} event */
  const chosen = (event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    if (input.files?.[0]) take(input.files[0]);
    input.value = ""; // So that the same file can be chosen again once it is mended.
  };
  return html`<label class="button">${label}<input class="unseen" type="file" @change=${chosen}></label>`;
}

/** @param {string} name @param {string} label
 * @param {{value?: string, isOptional?: boolean, isFirst?: boolean, hint?: string}} [how] */
export const textField = (name, label, { value, isOptional, isFirst, hint } = {}) => html`
  <label class="field"><span>${label}</span>
    <input name=${name} value=${value ?? nothing} ?required=${!isOptional} ?autofocus=${isFirst}
      placeholder=${hint ?? nothing} autocomplete="off">
  </label>`;

/**
 * @param {string} name @param {unknown} label
 * @param {{least: number, most?: number, step?: number, value?: number | null, hint?: string,
 *   isOptional?: boolean, isFirst?: boolean}} how
 */
export const numberField = (name, label, { least, most, step, value, hint, ...how }) => html`
  <label class="field"><span>${label}</span>
    <input type="number" name=${name} min=${least} max=${most ?? nothing} step=${step ?? 1}
      value=${value ?? nothing} placeholder=${hint ?? nothing} ?required=${!how.isOptional}
      ?autofocus=${how.isFirst}>
  </label>`;

/** @param {string | undefined} text */
export const numberIn = (text) => (text ? Number(text) : undefined);

/** @param {string} name @param {string} label @param {[string, unknown][]} choices @param {string} [chosen] */
export const radios = (name, label, choices, chosen) => html`
  <fieldset class="ticks"><legend>${label}</legend>
    ${choices.map(
      ([value, text]) => html`
        <label class="tickable">
          <input type="radio" name=${name} value=${value} ?checked=${value === chosen} required>
          <span>${text}</span>
        </label>`,
    )}
  </fieldset>`;

/** @param {unknown} label @param {boolean} isOn @param {(isOn: boolean) => void} set */
export const tick = (label, isOn, set, isBarred = false) => html`
  <label class="tickable">
    <input type="checkbox" .checked=${live(isOn)} ?disabled=${isBarred} @change=${reporting((box) => set(box.checked))}>
    <span>${label}</span>
  </label>`;

/** @param {string} label @param {string} text @param {(text: string) => void} set */
export const searchField = (label, text, set, hint = label) => html`
  <input class="finder" type="search" aria-label=${label} placeholder=${hint}
    .value=${live(text)} @input=${reporting(({ value }) => set(value))}>`;

/** Fields that few will need. @param {string} title @param {unknown} fields */
export const folded = (title, fields) => html`
  <details @invalid=${{ handleEvent: unfold, capture: true }}>
    <summary>${title}</summary><div class="fields many">${fields}</div>
  </details>`;

/** A browser cannot point at a bad field that is folded away. @param {Event} event */
function unfold({ target }) {
  /** @type {HTMLElement} */ (target).closest("details")?.setAttribute("open", "");
}

/** The value and the setter of a field that shows one property of an object.
 * @template O @template {keyof O} K @param {O} owner @param {K} key
 * @returns {[O[K], (value: O[K]) => void]} */
export const bound = (owner, key) => [
  owner[key],
  (value) => {
    owner[key] = value;
    redraw();
  },
];
