// A form that the server may refuse. It then says why, and keeps what was typed.

import { openDialog } from "web/ui/dialogs.js";
import { problem } from "web/ui/problem.js";
import { redraw } from "web/ui/render.js";
import { html } from "web/vendor/libraries.js";

/** @typedef {Record<string, string>} Typed */
/** Runs something that may be refused, and shows the refusal in the form.
 * @typedef {(work: Promise<unknown>) => Promise<void>} Trying */
/**
 * @typedef {{body: (trying: Trying) => unknown, yes: string, look?: string,
 *   act: (typedIn: Typed) => Promise<unknown>}} Parts
 */

/** @param {(fields: Typed) => void} act */
export const submitting = (act) => (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const fields = new FormData(/** @type {HTMLFormElement} */ (event.target));
  act(/** @type {Typed} */ (Object.fromEntries(fields)));
};

export class RefusableForm {
  /** @type {{message: string, code?: string}} */
  #error = { message: "" };
  #isSending = false;

  /** @type {Trying} */
  trying = async (work) => {
    this.#error = { message: "" };
    redraw();
    await work.catch((refusal) => {
      this.#error = refusal;
    });
    redraw();
  };

  /** @param {Parts["act"]} act @param {Typed} typedIn */
  async #send(act, typedIn) {
    if (this.#isSending) return;
    this.#isSending = true;
    const trimmed = Object.entries(typedIn).map(([name, text]) => [name, text.trim()]);
    await this.trying(act(Object.fromEntries(trimmed)));
    this.#isSending = false;
  }

  /** @param {Parts} parts */
  draw({ body, yes, look = "primary", act }) {
    const send = submitting((typedIn) => this.#send(act, typedIn));
    return html`
      <form class="stack" aria-busy=${this.#isSending} @submit=${send}>
        ${body(this.trying)}
        <div class="stack form-end">${problem(this.#error.message, this.#error.code)}<button class=${look}>${yes}</button></div>
      </form>`;
  }
}

/**
 * One in a dialog, which closes once `act` has succeeded.
 * @param {Omit<Parts, "look"> & {title: string, isGrave?: boolean, kind?: string}} parts
 * @returns {Promise<boolean | undefined>}
 */
export function ask({ title, body, yes, act, isGrave, kind }) {
  const [form, look] = [new RefusableForm(), `large ${isGrave ? "danger" : "primary"}`];
  return openDialog(
    title,
    (close) => form.draw({ body, yes, look, act: (typed) => act(typed).then(() => close(true)) }),
    kind,
  );
}
