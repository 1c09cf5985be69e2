// The dialog in which every act is filled in, and the fields that it is made of.
import { problem, submitting, typed } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { redraw } from "../ui/render.js";
import { html, live, nothing } from "../vendor/libraries.js";

/** @typedef {Record<string, string>} Typed */
/** Runs something that may be refused, and shows the refusal in the form.
 * @typedef {(work: Promise<unknown>) => Promise<void>} Trying */

/**
 * It closes once `act` has succeeded. Until then it keeps what was typed.
 * @param {{title: string, body: (trying: Trying) => unknown, yes: string,
 *   act: (typedIn: Typed) => Promise<unknown>, isGrave?: boolean, kind?: string}} form
 * @returns {Promise<boolean | undefined>}
 */
export function ask({ title, body, yes, act, isGrave, kind }) {
  let [error, isBusy] = ["", false];
  /** @type {Trying} */
  const trying = async (work) => {
    error = "";
    redraw();
    await work.catch((refusal) => {
      error = refusal.message;
    });
    redraw();
  };
  const draw = (/** @type {(isDone: boolean) => void} */ close) => {
    const submit = async (/** @type {Typed} */ typedIn) => {
      if (isBusy) return;
      isBusy = true;
      await trying(act(trimmed(typedIn)).then(() => close(true)));
      isBusy = false;
    };
    return html`
      <form class="stack" aria-busy=${isBusy} @submit=${submitting(submit)}>
        ${body(trying)}${problem(error)}
        <button class="large ${isGrave ? "danger" : "primary"}">${yes}</button>
      </form>`;
  };
  return openDialog(title, draw, kind);
}

/** @param {Typed} typedIn */
const trimmed = (typedIn) =>
  Object.fromEntries(Object.entries(typedIn).map(([name, text]) => [name, text.trim()]));

/** @param {string} name @param {string} label
 * @param {{value?: string, isOptional?: boolean, isFirst?: boolean, hint?: string}} [how] */
export const textField = (name, label, { value, isOptional, isFirst, hint } = {}) => html`
  <label class="field"><span>${label}</span>
    <input name=${name} value=${value ?? nothing} ?required=${!isOptional} ?autofocus=${isFirst}
      placeholder=${hint ?? nothing} autocomplete="off">
  </label>`;

/** @param {{value?: string, isFirst?: boolean}} [how] */
export const reasonField = (how) => textField("reason", "Reason, for the public log", how);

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
export function tick(label, isOn, set) {
  const changed = (/** @type {Event} */ event) => {
    set(/** @type {HTMLInputElement} */ (event.target).checked);
    redraw();
  };
  return html`
    <label class="tickable">
      <input type="checkbox" .checked=${live(isOn)} @change=${changed}><span>${label}</span>
    </label>`;
}

/** @param {string} label @param {string} text @param {(text: string) => void} set */
export function searchField(label, text, set) {
  const changed = (/** @type {Event} */ event) => {
    set(typed(event));
    redraw();
  };
  return html`<input class="finder" type="search" aria-label=${label} placeholder=${label}
    .value=${live(text)} @input=${changed}>`;
}
