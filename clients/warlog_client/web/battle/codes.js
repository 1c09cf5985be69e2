// The codes that this browser holds for a battle, apart from any in its address.
import { recall, remember } from "../ui/storage.js";

/** @import {Terms} from "../types.js" */
/** @typedef {{seat: number, code: string}[]} Invitations */

/** A referee has no seat to `join` again, so is told these only once.
 * @param {string} log @param {Invitations} invitations */
export const keepInvitations = (log, invitations) => remember(`invitations.${log}`, invitations);

/** @param {string} log @returns {Invitations} */
export const keptInvitations = (log) => recall(`invitations.${log}`) ?? [];

/** From the link that a battle's tournament was opened by.
 * @param {Terms | undefined} terms @returns {string | null} */
export const tournamentPass = (terms) =>
  terms?.tournament ? recall(`pass.${terms.tournament}`) : null;
