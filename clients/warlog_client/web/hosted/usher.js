// Leading an entrant to a battle.
import { recall, remember } from "web/ui/storage.js";

/** @import {Visitor} from "web/hosted/visitor.js" */

/** Whether this browser has been led there before. @param {string} battle */
export const wasLedTo = (battle) => !!recall(`led.${battle}`);

/** @param {string} battle */
export const noteLedTo = (battle) => remember(`led.${battle}`, true);

/** @param {Visitor} visitor @param {string} battle */
export async function takeSeat(visitor, battle) {
  noteLedTo(battle);
  await visitor.claim();
  location.assign(`/battles/${battle}`);
}
