// The code that makes this browser a referee at a tournament's tables.
import { recall } from "../ui/storage.js";

/** @import {Terms} from "../types.js" */

/** From the link that a battle's tournament was opened by.
 * @param {Terms | undefined} terms @returns {string | null} */
export const tournamentPass = (terms) =>
  terms?.tournament ? recall(`pass.${terms.tournament}`) : null;
