// Which server a key belongs to. A server goes by the first key that this browser trusted for it.
import { device, serverStore, trustedKeys } from "web/ui/storage.js";

/** The pinned key, and then those that it took over from.
 * @param {string} server @returns {string[]} */
export const keysOf = (server) => serverStore(server).recall("keys") ?? [server];

/** The trusted server whose pinned key is among these. Its pin moves on to the first of them.
 * The first server that a browser meets is trusted unasked.
 * @param {string[]} keys a proven key, and then those that it took over from */
export function recognise(keys) {
  if (trustedKeys().length === 0) device.remember("keys", [keys[0]]);
  const server = trustedKeys().find((one) => keys.includes(keysOf(one)[0]));
  if (server && keys.length > 1) serverStore(server).remember("keys", keys);
  return server;
}

/** The server that has retired this key. It has it again if it is restored from an older backup.
 * @param {string} key */
export const formerOwner = (key) => trustedKeys().find((one) => keysOf(one).includes(key));

/** @param {string[]} keys */
export function trust(keys) {
  const server = formerOwner(keys[0]);
  if (server) serverStore(server).remember("keys", keys);
  else device.remember("keys", [...trustedKeys(), keys[0]]);
}
