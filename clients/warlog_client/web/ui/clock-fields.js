// Setting a time control, in the form for a battle, a tournament or a campaign.

import { durationField } from "web/ui/duration-field.js";
import { select } from "web/ui/fields.js";
import { html, nothing } from "web/vendor/libraries.js";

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

/** @type {[Witnessing, string][]} */
const WITNESSING = [
  ["present", "Roll without them after 3 s"],
  ["required", "Wait, on their clock"],
];

/** @param {Witnessing} witness @param {(witness: Witnessing) => void} set */
export const witnessField = (witness, set) =>
  html`<div class="whole">${select("If a player does not witness a roll", WITNESSING, witness, set)}</div>`;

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
