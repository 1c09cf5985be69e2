// Opening a socket. The server proves its key before it is told anything.

import { Refused } from "web/net/connection.js";
import { randomBytes, toBase64 } from "web/proof/bytes.js";
import { ownKeys, prepareSignatures, provesKey } from "web/proof/receipts.js";
import { dataBlock } from "web/ui/render.js";

const UNPROVEN = "The server did not prove which one it is, so this page has told it nothing.";

/**
 * @param {(keys: string[]) => Json} helloFor given the proven key and then those that it took
 *   over from. It may throw, and then nothing is said
 * @param {number} patience the milliseconds to wait for each step
 * @param {string} log a balancer sends the sockets that name the same one to the same node
 * @returns {Promise<{socket: WebSocket, welcome: Welcome, ask: (request: Json) => Promise<any>}>}
 */
export async function greet(helloFor, patience = 10_000, log = "") {
  const address = new URL(location.origin.replace("http", "ws"));
  if (log) address.searchParams.set("log", log);
  if (dataBlock("remote")) address.searchParams.set("remote", dataBlock("remote"));
  const socket = new WebSocket(address, "warlog.v1.json");
  /** @returns {Promise<any>} */
  const next = () =>
    new Promise((resolve, reject) => {
      const fail = () => reject(new Refused("unavailable", "The server cannot be reached."));
      // Not by closing it, which on a dead network waits for a goodbye.
      setTimeout(fail, patience);
      Object.assign(socket, { onopen: resolve, onmessage: resolve, onclose: fail });
    });
  /** @param {Json} request */
  const ask = async (request) => {
    socket.send(JSON.stringify(request));
    const reply = JSON.parse((await next()).data);
    if (reply.type === "refused") throw new Refused(reply.code, reply.message);
    return reply;
  };
  try {
    prepareSignatures();
    await next();
    const nonce = randomBytes(32);
    const identity = await ask({ type: "identify", nonce: toBase64(nonce) }).catch(
      // During an upgrade an older node may answer, and the next may be a newer one.
      ({ message }) => Promise.reject(new Refused("unavailable", message)),
    );
    const [{ key, signature }, keys] = [identity, ownKeys(identity)];
    if (!keys.length || !provesKey(key, nonce, signature)) throw new Refused("unproven", UNPROVEN);
    const { password, ...hello } = helloFor(keys);
    const welcome = await ask({ type: "hello", ...hello }).catch((refusal) => {
      if (refusal.code !== "password_required" || !password) throw refusal;
      return ask({ type: "hello", ...hello, password });
    });
    return { socket, ask, welcome: { ...welcome, key, keys } };
  } catch (error) {
    socket.close();
    throw error;
  }
}
