import { icon } from "web/ui/icons.js";
import { refusalLink } from "web/ui/rules.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {string} text @param {string} [code] if it is a refusal */
export const problem = (text, code) =>
  text
    ? html`<p class="problem" role="alert">${icon("alert")}<span>${text}${refusalLink(code)}</span></p>`
    : nothing;
