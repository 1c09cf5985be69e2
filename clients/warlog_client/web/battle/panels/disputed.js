// From a dispute to the roll or the record that it is about.
import { icon } from "web/ui/icons.js";
import { html } from "web/vendor/libraries.js";

/** @import {History} from "web/battle/model/history.js" */
/** @import {RollContext} from "web/battle/panels/dice.js" */
/** @typedef {Pick<Dispute, "roll" | "record">} Subject */

/** @param {Subject} subject */
export const named = ({ roll, record }) => (roll ? `roll ${roll}` : `record ${record}`);

/** @param {History} history @param {Subject} subject
 * @param {RollContext & {seek: (record: number) => void}} context */
export function subjectButton({ checker }, subject, { seek, open }) {
  const go = () => {
    const roll = checker.rolls[(subject.roll ?? 0) - 1];
    seek(roll?.record ?? subject.record ?? 0);
    if (roll) open(roll);
  };
  return html`<button class="small" @click=${go}>${icon("shield")} Go to ${named(subject)}</button>`;
}
