import { iconButton } from "web/ui/icons.js";
import { mount, unmount } from "web/ui/render.js";
import { html, render } from "web/vendor/libraries.js";

const TOAST_MILLISECONDS = 6000;

/**
 * Resolves to whatever is passed to `close`, or to undefined if it is dismissed.
 * @param {string} title
 * @param {(close: (answer?: any) => void) => unknown} body
 * @param {string} [kind]
 * @returns {Promise<any>}
 */
export function openDialog(title, body, kind = "") {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.className = kind;
  dialog.ariaLabel = title;
  /** @type {unknown} */
  let given;
  /** @param {unknown} [answer] */
  const close = (answer) => {
    given = answer;
    dialog.close();
  };
  mount(
    dialog,
    () => html`
      <header><h2>${title}</h2>${iconButton("close", "Close", () => close())}</header>
      <div class="dialog-body" tabindex="-1">${body(close)}</div>`,
  );
  dialog.addEventListener("mousedown", (event) => event.target === dialog && close());
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      unmount(dialog);
      dialog.remove();
      resolve(given);
    });
  });
}

/** @param {string} title @param {unknown} text @param {string} yes @param {string} [no] */
export async function confirmed(title, text, yes, no = "Cancel") {
  const answer = await openDialog(
    title,
    (close) => html`
      <p>${text}</p>
      <div class="row end">
        <button autofocus @click=${() => close(false)}>${no}</button>
        <button class="danger" @click=${() => close(true)}>${yes}</button>
      </div>`,
  );
  return answer === true;
}

/** @param {unknown} text */
export function toast(text) {
  document.querySelector(".toast")?.remove();
  const note = document.createElement("div");
  note.className = "toast";
  note.role = "status";
  // A modal dialog covers all that is outside it.
  (document.querySelector("dialog[open]") ?? document.body).append(note);
  render(text, note);
  setTimeout(() => note.remove(), TOAST_MILLISECONDS);
}

/** For something that the user asked for, and should hear of if it fails.
 * @param {Promise<unknown>} work */
export const attempt = (work) => work.catch((error) => toast(error.message));
