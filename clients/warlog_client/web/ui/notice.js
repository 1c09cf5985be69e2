import { masthead } from "web/ui/masthead.js";
import { isServed, show } from "web/ui/render.js";
import { html, nothing } from "web/vendor/libraries.js";

/** A whole screen that says one thing. @param {string} title @param {unknown} [text] */
export function showNotice(title, text) {
  show(
    () => html`
      ${masthead()}
      <main class="notice ${text ? "" : "waiting"}">
        <h1>${title}</h1>
        ${text ? html`<p>${text}</p>` : nothing}
        ${text && isServed ? html`<a class="button primary" href="/">To the lobby</a>` : nothing}
      </main>`,
  );
}
