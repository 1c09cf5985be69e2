import { icon } from "web/ui/icons.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {string} text */
export const problem = (text) =>
  text ? html`<p class="problem" role="alert">${icon("alert")}<span>${text}</span></p>` : nothing;
