// Lengths of time: on a clock's face, in words, and in a form.
import { html, live } from "../vendor/libraries.js";
import { redraw } from "./render.js";
import { counted } from "./words.js";

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const LONGEST = 366 * DAY;
/** @type {[number, string][]} */
const UNITS = [
  [DAY, "day"],
  [HOUR, "hour"],
  [MINUTE, "minute"],
  [1, "second"],
];

/** Days, hours, minutes and seconds. @param {number} seconds */
const split = (seconds) =>
  UNITS.map(([length], index) =>
    Math.floor((index ? seconds % UNITS[index - 1][0] : seconds) / length),
  );

/** It shows 0:00 only once the time is up. @param {number} milliseconds */
export function countdown(milliseconds) {
  const [days, hours, minutes, seconds] = split(Math.max(0, Math.ceil(milliseconds / 1000)));
  const padded = (/** @type {number} */ count) => String(count).padStart(2, "0");
  if (days) return `${days}d ${hours}h`;
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds)}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  const parts = split(Math.round(seconds)).map(
    (count, at) => count && counted(count, UNITS[at][1]),
  );
  return parts.filter(Boolean).join(" ") || "0 seconds";
}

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
