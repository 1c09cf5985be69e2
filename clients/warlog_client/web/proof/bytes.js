import { bytesToHex, concatBytes } from "web/vendor/libraries.js";

/** Four bytes, big-endian. @param {number} value */
export function u32(value) {
  const bytes = new Uint8Array(4);
  new DataView(bytes.buffer).setUint32(0, value);
  return bytes;
}

/** @param {Uint8Array} [bytes] */
export const sized = (bytes = new Uint8Array()) => concatBytes(u32(bytes.length), bytes);

/** @param {Uint8Array} one @param {Uint8Array} other */
export const same = (one, other) =>
  one.length === other.length && one.every((byte, index) => byte === other[index]);

/** @param {string} text */
export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** Unlike the rest of `crypto`, this is there on plain http too. @param {number} length */
export const randomBytes = (length) => crypto.getRandomValues(new Uint8Array(length));

/** @param {number} length */
export const randomHex = (length) => bytesToHex(randomBytes(length));
