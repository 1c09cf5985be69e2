// Who signed and who witnessed, in the words of `warlog verify`.

import { same } from "web/proof/bytes.js";
import { counted, listed } from "web/ui/words.js";
import { bytesToHex } from "web/vendor/libraries.js";

/** @import {CheckedRoll, Checker} from "web/proof/checker.js" */
/** @import {Caveat, Player, Players} from "web/proof/players.js" */

/** @param {View} view @param {number} seat */
const nameOf = ({ seats }, seat) => seats[seat]?.name || `seat ${seat}`;

/** @param {View} view @param {CheckedRoll} roll */
export function witnessLine(view, { answered, missing }) {
  const who = listed((missing.length ? missing : answered).map((seat) => nameOf(view, seat)));
  if (missing.length) return `Witnessed by nobody, since it lacks an answer from ${who}.`;
  return `Witnessed by ${who || "nobody"}.`;
}

/** The story is the server's word, but it cannot leave out what a record shows.
 * @param {View} view @param {Caveat[]} caveats @param {Line[]} story @returns {Line[]} */
export const untold = (view, caveats, story) =>
  caveats.flatMap(({ kind, seat }) => {
    const name = nameOf(view, seat ?? 0);
    /** @type {Partial<Record<Caveat["kind"], string>>} */
    const texts = {
      restored: "The log was restored to this point from a backup.",
      missed: `That roll is not witnessed, since it lacks an answer from ${name}.`,
      key_changed: `The key of ${name} was changed without its consent.`,
      handover: `The key of ${name} was handed over.`,
      other_history: `${name} holds the server's signature over a record that this log lacks.`,
    };
    const isTold = story.some((line) => line.kind === kind && (line.seat ?? undefined) === seat);
    return texts[kind] && !isTold ? [{ text: texts[kind], kind, seat }] : [];
  });

/** @param {Player} player @param {string} name */
function movesOf({ moves, signed }, name) {
  if (!moves) return `There is no move by ${name}`;
  if (!signed) return `None of ${name}'s moves is signed`;
  const verb = signed === 1 ? "is" : "are";
  if (signed < moves) return `Only ${signed} of ${name}'s ${moves} moves ${verb} signed`;
  if (moves === 1) return `The one move by ${name} is signed`;
  return `All ${moves} of ${name}'s moves are signed`;
}

/** @param {Player} player @param {string} name @param {number} rolls */
function rollsOf({ witnessed }, name, rolls) {
  if (!rolls) return "there were no open rolls";
  if (!witnessed) return `${name} witnessed no rolls`;
  if (witnessed < rolls) return `${name} witnessed ${witnessed} of the ${rolls} rolls`;
  return `${name} witnessed ${rolls === 1 ? "the one roll" : `all ${rolls} rolls`}`;
}

/** @param {Checker} checker @param {OtherHistory} other */
const isProof = ({ keys, hashes }, { key, number, hash }) =>
  keys.includes(bytesToHex(key)) && !(number in hashes && same(hashes[number], hash));

/** @param {{players: Players, checker: Checker, latest: View}} history @param {number} seat */
export function playerLine({ players, checker, latest }, seat) {
  const [player, name, rolls] = [players.of(seat), nameOf(latest, seat), checker.rolls.length];
  const caveats = players.caveats.filter(({ proof }) => !proof || isProof(checker, proof));
  /** @param {Caveat["kind"]} kind */
  const has = (kind) => caveats.some((one) => one.kind === kind && (one.seat ?? seat) === seat);
  const isLetDown = player.key && caveats.some((one) => one.kind === "missed" && one.seat !== seat);
  const { missed, timeouts } = player;
  const isHouseBot = !!latest.seats[seat]?.bot && !player.key && !player.signed;
  const lacking = [
    !player.key && !isHouseBot && "The seat has no key.",
    missed && `${counted(missed, "roll")} went without ${name}'s answer.`,
    isLetDown && "A roll that another player missed is witnessed for nobody.",
    timeouts && `The server made ${counted(timeouts, "move")} for ${name} when time ran out.`,
    has("key_changed") && "The seat's key was changed without its consent.",
    has("handover") && "The seat's key was handed over.",
    has("reseated") && "The seat changed hands.",
    has("restored") && "The log was restored from a backup.",
    has("other_history") && `${name} holds proof that the server signed another history.`,
  ].filter(Boolean);
  const start = isHouseBot
    ? `${name} is the server's own player, so it signs no moves and witnesses no rolls.`
    : `${movesOf(player, name)}, and ${rollsOf(player, name, rolls)}.`;
  const isWhole = !lacking.length && player.signed === player.moves && player.witnessed === rolls;
  return {
    text: [start, ...lacking].join(" "),
    isWhole,
    isExpected: isHouseBot && !lacking.length,
  };
}
