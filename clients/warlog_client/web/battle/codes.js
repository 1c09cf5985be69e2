// The code that makes this browser a referee at a tournament's or campaign's tables.
import { recall } from "../ui/storage.js";
import { hostOf } from "./terms.js";

/** @import {Terms} from "../types.js" */

/** From the link that a battle's host was opened by.
 * @param {Terms | undefined} terms @returns {string | null} */
export function hostPass(terms) {
  const host = hostOf(terms);
  return host ? recall(`pass.${host.log}`) : null;
}
