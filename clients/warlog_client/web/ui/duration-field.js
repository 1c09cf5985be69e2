// A length of time, typed as an amount and a unit.

import { redraw } from "web/ui/render.js";
import { DAY, MINUTE, UNITS } from "web/ui/time.js";
import { html, live } from "web/vendor/libraries.js";

const LONGEST = 366 * DAY;

/** @typedef {{amount: string, unit: number}} Spelling */

/** By label, so that 60 minutes does not turn into 1 hour as it is typed.
 * @type {Map<string, Spelling>} */
const spellings = new Map();

/** @param {Spelling} spelling */
const secondsIn = ({ amount, unit }) => Math.max(0, Math.round(Number(amount) * unit));

/** @param {string} label @param {number} seconds @returns {Spelling} */
function spell(label, seconds) {
  const typedIn = spellings.get(label);
  if (typedIn && secondsIn(typedIn) === seconds) return typedIn;
  if (!seconds) return { amount: "", unit: MINUTE };
  const unit = UNITS.find(([length]) => seconds % length === 0)?.[0] ?? 1;
  return { amount: String(seconds / unit), unit };
}

/** Empty is 0. @param {string} label @param {number} seconds @param {(seconds: number) => void} set */
export function durationField(label, seconds, set) {
  const { amount, unit } = spell(label, seconds);
  /** @param {Event} event */
  const changed = (event) => {
    const fields = /** @type {HTMLElement} */ (event.currentTarget).children;
    const [number, list] = /** @type {HTMLCollectionOf<HTMLInputElement>} */ (fields);
    const spelling = { amount: number.value, unit: Number(list.value) };
    spellings.set(label, spelling);
    set(secondsIn(spelling));
    redraw();
  };
  return html`
    <label class="field"><span>${label}</span>
      <div class="duration" @input=${changed}>
        <input type="number" min="0" max=${LONGEST / unit} step="any" placeholder="None"
          aria-label=${label} .value=${live(amount)}>
        <select aria-label="Unit: ${label}">
          ${UNITS.toReversed().map(
            ([length, name]) =>
              html`<option value=${length} .selected=${live(length === unit)}>${name}s</option>`,
          )}
        </select>
      </div>
    </label>`;
}
