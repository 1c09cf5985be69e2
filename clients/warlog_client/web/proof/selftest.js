// Before it vouches for any die, this browser shows that it gets the published test vectors right.

import * as dice from "web/proof/dice.js";
import { bytesToHex, hexToBytes } from "web/vendor/libraries.js";

/** Pairs of what was worked out and what is published. @param {Json} vector */
function* comparisons(vector) {
  const secret = hexToBytes(vector.secret);
  const salt = dice.salt(vector.battle, vector.entropy.map(hexToBytes));
  yield [bytesToHex(dice.commitment(secret)), vector.commitment];
  yield [bytesToHex(salt), vector.salt];
  for (const command of vector.commands) {
    const key = dice.key(secret, "key", command.key_index);
    yield [bytesToHex(key), command.key];
    yield [bytesToHex(dice.promise(key)), command.promise];
    const stream = new dice.Stream(key, salt);
    for (const { faces, sides } of command.rolls) yield [stream.faces(faces.length, sides), faces];
  }
  for (const shuffle of vector.shuffles) {
    const stream = new dice.Stream(dice.key(secret, "hidden", shuffle.hidden_index), salt);
    yield [stream.order(12), shuffle.range_12_shuffled];
  }
}

/** @param {Json[]} vectors */
export function selfTest(vectors) {
  const pairs = vectors.flatMap((vector) => [...comparisons(vector)]);
  const passed = pairs.filter(([ours, published]) => String(ours) === String(published)).length;
  return { passed, total: pairs.length };
}
