// The links that this browser keeps: for each tournament or campaign, one of every kind.
import { player, recall, remember } from "web/ui/storage.js";

/** A `pass` is an official's. A battle's page reads it too, to act as the referee.
 * @typedef {"pass" | "entrant" | "sign_up"} CodeKind */
/** @typedef {{log: string, title: string, ruleset: string}} Held */

/** @param {CodeKind} codeKind @param {string} log @returns {string | undefined} */
export const keptCode = (codeKind, log, store = player) =>
  store.recall(`${codeKind}.${log}`) ?? undefined;

/** @param {CodeKind} codeKind @param {string} log @param {string | null} code */
export const keepCode = (codeKind, log, code, store = player) =>
  store.remember(`${codeKind}.${log}`, code);

/** For the lobby, which could not otherwise find an unlisted one. Newest first.
 * @param {HostKind} kind @returns {Held[]} */
export const allHeld = (kind) => recall(`${kind}s`) ?? [];

/** @param {HostKind} kind @param {Held} held @param {boolean} isHeld */
export function noteHeld(kind, held, isHeld) {
  const all = allHeld(kind);
  if (isHeld === all.some(({ log }) => log === held.log)) return;
  remember(`${kind}s`, isHeld ? [held, ...all] : all.filter(({ log }) => log !== held.log));
}
