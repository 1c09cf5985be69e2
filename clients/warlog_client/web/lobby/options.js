// The fields that the forms for a battle, a tournament and a campaign have in common.
import { select, typed } from "../ui/controls.js";
import { redraw } from "../ui/render.js";
import { durationField } from "../ui/time.js";
import { html, nothing } from "../vendor/libraries.js";

/** @import {Field, Json, TimeControl} from "../types.js" */

/** @type {Required<TimeControl>} */
const NO_CLOCK = { bank: 0, increment: 0, decision: 0, limit: 0 };
/** @type {[TimeControl, string][]} */
const PRESETS = [
  [{}, "None"],
  [{ bank: 1200, increment: 10 }, "20 min + 10 s"],
  [{ bank: 2700, increment: 30 }, "45 min + 30 s"],
  [{ decision: 60 }, "1 min a decision"],
  [{ decision: 3 * 86_400 }, "3 days a decision"],
];
/** @type {[keyof TimeControl, string][]} */
const PARTS = [
  ["bank", "Each player's bank"],
  ["increment", "Added for each decision"],
  ["decision", "Most for one decision"],
  ["limit", "Time is called after"],
];

/** The last one set by hand, whose fields stay open even if it equals a preset.
 * @type {TimeControl | undefined} */
let custom;

/** One of a ruleset's options. An empty number is null.
 * @param {Field} field @param {unknown} value @param {(value: unknown) => void} set */
export function optionField({ label, default: usual, choices, least, most }, value, set) {
  if (choices) return select(label, choices, value ?? usual, set);
  return html`
    <label class="field"><span>${label}</span>
      <input type="number" min=${least} max=${most} placeholder=${usual ?? "Automatic"}
        .value=${String(value ?? "")}
        @change=${(/** @type {Event} */ event) => set(typed(event) ? Number(typed(event)) : null)}>
    </label>`;
}

/** The main ones, and any that were changed, by label. @param {Field[]} fields @param {Json} options */
export const optionsInWords = (fields, options) =>
  fields
    .filter(({ name, is_main }) => is_main || name in options)
    .map(({ name, label, default: usual, choices }) => {
      const value = options[name] ?? usual;
      return [label, choices?.find(([one]) => one === value)?.[1] ?? String(value ?? "Automatic")];
    });

/** They go in a `.fields` grid.
 * @param {TimeControl} clock @param {(clock: Required<TimeControl>) => void} set */
export function clockFields(clock, set) {
  /** @param {TimeControl} other */
  const isSame = (other) => PARTS.every(([part]) => (clock[part] ?? 0) === (other[part] ?? 0));
  const preset = custom && isSame(custom) ? undefined : PRESETS.find(([one]) => isSame(one))?.[0];
  /** @param {TimeControl} chosen @param {boolean} isCustom */
  const choose = (chosen, isCustom) => {
    custom = isCustom ? chosen : undefined;
    set({ ...NO_CLOCK, ...chosen });
    redraw();
  };
  /** @type {[TimeControl | undefined, string][]} */
  const choices = [...PRESETS, [undefined, "Custom…"]];
  const parts = PARTS.map(([part, label]) =>
    durationField(label, clock[part] ?? 0, (seconds) =>
      choose({ ...clock, [part]: seconds }, true),
    ),
  );
  return html`
    <div class=${preset ? "" : "whole"}>
      ${select("Clock", choices, preset, (chosen) => choose(chosen ?? clock, !chosen))}
    </div>
    ${preset ? nothing : html`<div class="fields whole">${parts}</div>`}`;
}
