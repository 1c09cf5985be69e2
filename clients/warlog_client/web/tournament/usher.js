// Leading an entrant to their table.

import { takeSeat, wasLedTo } from "web/hosted/usher.js";
import { matchOf } from "web/tournament/facts.js";
import { attempt } from "web/ui/dialogs.js";

/** @import {Visitor} from "web/tournament/types.js" */

/** The battle that awaits this browser's entrant. @param {Visitor} visitor */
export function battleDue({ live, self }) {
  const match = self && matchOf(live.view, self.number);
  return match && !match.result ? match.battle : "";
}

/** @param {Visitor} visitor */
export function goToTable(visitor) {
  const battle = battleDue(visitor);
  return battle ? takeSeat(visitor, battle) : visitor.claim();
}

/** Once for each battle. An official has other work here, and another device keeps its seat.
 * @param {Visitor} visitor */
export function lead(visitor) {
  const battle = battleDue(visitor);
  if (!battle || visitor.official || visitor.isElsewhere) return;
  if (!wasLedTo(battle)) attempt(goToTable(visitor));
}
