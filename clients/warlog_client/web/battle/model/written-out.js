// Whether a command, as the server has written it out for signing, is the one that was meant.
// This page has no rules with which to write it out for itself.

import { Refused } from "web/net/connection.js";
import { fromBase64 } from "web/proof/bytes.js";
import { readText, revealed } from "web/proof/texts.js";
import { confirmed } from "web/ui/dialogs.js";
import { decodeMsgpack, html } from "web/vendor/libraries.js";

const ARMY_CHOICES = ["pick_squad", "bring_list", "pick_casket", "pick_deck"];

/** It is always written out, as a `muster`. @param {Json} command */
export const isArmyChoice = ({ type }) => ARMY_CHOICES.includes(type);

/** In one order, and without the empty fields that a log leaves out. @param {Json} command */
const plainly = (command) =>
  JSON.stringify(command, (_, value) => {
    if (!value || typeof value !== "object" || Array.isArray(value)) return value;
    const filled = Object.entries(value).filter(([, one]) => one !== null && one.length !== 0);
    return Object.fromEntries(filled.sort(([one], [other]) => (one < other ? -1 : 1)));
  });

/** Gives the bytes to sign. Anything but the same command with its texts hidden, or an army for
 * an army, is put to the player. The rules take a `muster` only before play, so it can stand in
 * for no move. @param {Json} meant @param {{command: string, texts?: string[]}} resolved */
export async function acceptWrittenOut(meant, { command, texts = [] }) {
  const bytes = fromBase64(command);
  const given = revealed(decodeMsgpack(bytes), new Map(texts.map(fromBase64).map(readText)));
  if (plainly(given) === plainly(meant) || (isArmyChoice(meant) && given.type === "muster")) {
    return bytes;
  }
  const question = html`You chose <code>${plainly(meant)}</code>, and the server asks you to sign
    <code>${plainly(given)}</code>. This page cannot tell whether they are the same move.`;
  if (await confirmed("Sign it as the server wrote it?", question, "Sign it")) return bytes;
  throw new Refused("unresolved", "You did not sign it, so it was not sent.");
}
