// Leading an entrant to their table.
import { attempt } from "../ui/dialogs.js";
import { recall, remember } from "../ui/storage.js";
import { matchOf } from "./facts.js";

/** @import {Visitor} from "./visitor.js" */

/** The battle that awaits this browser's entrant. @param {Visitor} visitor */
export function battleDue({ live, self }) {
  const match = self && matchOf(live.view, self.number);
  return match && !match.result ? match.battle : "";
}

/** @param {Visitor} visitor */
export async function goToTable(visitor) {
  const battle = battleDue(visitor);
  remember(`led.${visitor.live.log}`, battle);
  await visitor.claim();
  if (battle) location.assign(`/battles/${battle}`);
}

/** Once for each battle. An official has other work here, and another device keeps its seat.
 * @param {Visitor} visitor */
export function lead(visitor) {
  const battle = battleDue(visitor);
  if (!battle || visitor.official || visitor.isElsewhere) return;
  if (recall(`led.${visitor.live.log}`) !== battle) attempt(goToTable(visitor));
}
