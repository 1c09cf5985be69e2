import {
  concatBytes,
  ed25519Hashes,
  hexToBytes,
  sha512,
  utf8ToBytes,
  verifyEd25519,
} from "../vendor/libraries.js";
import { u32 } from "./bytes.js";

/** @import {Receipt} from "../types.js" */

ed25519Hashes.sha512 = sha512;

/** Whether its `key` signed it. Whose key that is, is for the caller to judge.
 * @param {Receipt} receipt */
export function isGenuine({ log, number, hash, final, key, signature }) {
  const name = utf8ToBytes(log);
  const purpose = utf8ToBytes(final ? "warlog/seal" : "warlog/receipt");
  const message = concatBytes(purpose, u32(name.length), name, u32(number), hexToBytes(hash));
  // The lenient rules of ZIP 215 would accept keys that can sign anything.
  return verifyEd25519(hexToBytes(signature), message, hexToBytes(key), { zip215: false });
}
