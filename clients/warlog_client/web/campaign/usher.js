// Leading a player to a battle that has opened. They may be in several at once.

import { matchesOf } from "web/campaign/facts.js";
import { noteLedTo, takeSeat, wasLedTo } from "web/hosted/usher.js";
import { attempt } from "web/ui/dialogs.js";

/** @import {Visitor} from "web/campaign/types.js" */

/** @param {Visitor} visitor */
export const battlesDue = ({ live, entrant }) =>
  matchesOf(live.view, entrant?.number).flatMap(({ battle }) => battle || []);

/** @param {Visitor} visitor @param {string} battle */
export function goToTable(visitor, battle) {
  // Or coming back from this one would lead straight to another.
  for (const one of battlesDue(visitor)) noteLedTo(one);
  return takeSeat(visitor, battle);
}

/** Once for each battle, and never out of a form. Another device keeps its seat.
 * @param {Visitor} visitor */
export function lead(visitor) {
  const battle = battlesDue(visitor).findLast((one) => !wasLedTo(one));
  if (!battle || visitor.isElsewhere || document.querySelector("dialog[open] form")) return;
  attempt(goToTable(visitor, battle));
}
