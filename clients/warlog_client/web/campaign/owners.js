// A player's colour, which is always shown with their name.

import { playerName } from "web/ui/names.js";
import { html } from "web/vendor/libraries.js";

/** The first are far apart, and like the sides' colours. */
const HUES = [8, 212, 135, 46, 275, 180, 325, 85];

/** Light enough for dark writing, in either theme. @param {number} entrant */
export const colourOf = (entrant) =>
  `hsl(${HUES[(entrant - 1) % HUES.length]} ${entrant > HUES.length ? "35% 62%" : "72% 74%"})`;

/** @param {CampaignView} view @param {number} entrant */
export const player = (
  view,
  entrant,
) => html`<span class="owner"><svg viewBox="0 0 14 16" aria-hidden="true">
    <path d="M7 0l7 4v8l-7 4-7-4V4z" fill=${colourOf(entrant)} /></svg>${playerName(view.entrants[entrant] ?? {}, { isInLink: true })}</span>`;
