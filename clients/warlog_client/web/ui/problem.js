import { html, nothing } from "../vendor/libraries.js";
import { icon } from "./icons.js";

/** @param {string} text */
export const problem = (text) =>
  text ? html`<p class="problem" role="alert">${icon("alert")}<span>${text}</span></p>` : nothing;
