// One websocket that mends itself. A request is sent again after a drop, until it is answered.
import { utf8ToBytes } from "../vendor/libraries.js";

/** @import {Json, Welcome} from "../types.js" */

const TRY_AGAIN = ["unknown", "unavailable", "too_fast"];
const LONGEST_WAIT = 4000;
const PULSE = 10_000;

export class Refused extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Opens a socket and says hello. @param {Json} hello
 * @returns {Promise<{socket: WebSocket, welcome: Welcome}>} */
export function greet(hello) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/`, "warlog.v1.json");
  const patience = setTimeout(() => socket.close(), PULSE);
  return new Promise((resolve, reject) => {
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", ...hello }));
    socket.onclose = () => reject(new Refused("unavailable", "The server cannot be reached."));
    socket.onmessage = ({ data }) => {
      const reply = JSON.parse(data);
      clearTimeout(patience);
      if (reply.type === "welcome") return resolve({ socket, welcome: reply });
      reject(new Refused(reply.code, reply.message));
      socket.close();
    };
  });
}

/** @param {unknown} error */
export const isPassing = (error) => error instanceof Refused && TRY_AGAIN.includes(error.code);

/** Spread out, so that a restarted server does not get everyone at once. @param {number} tries */
const backoff = (tries) => Math.min(LONGEST_WAIT, 200 * 2 ** tries) * (0.5 + Math.random() / 2);

export class Link {
  /** @type {(push: Json) => void} */
  onPush = () => {};
  onReconnect = () => {};
  onChange = () => {};

  /** @type {WebSocket | undefined} */
  #socket;
  #mostBytes = Number.POSITIVE_INFINITY;
  /** @type {Promise<void> | undefined} */
  #connecting;
  #refs = 0;
  #silentPulses = 0;
  #open;
  /**
   * @type {Map<number, {build: () => Json, tries: number, retry?: number,
   *   resolve: (reply: any) => void,
   *   reject: (error: Error) => void, onChunk?: (chunk: Json) => void}>}
   */
  #pending = new Map();

  /** @param {() => ReturnType<typeof greet>} open */
  constructor(open) {
    this.#open = open;
  }

  get isUp() {
    return this.#socket !== undefined;
  }

  async start() {
    await this.#connect();
    // A socket that died while a phone slept, or the wifi changed, says nothing of it.
    setInterval(() => this.#feelPulse(), PULSE);
    document.addEventListener("visibilitychange", () => document.hidden || this.#feelPulse());
    addEventListener("offline", () => this.#feelPulse());
  }

  /** Connects afresh, as after a change of identity. */
  async restart() {
    const socket = this.#socket;
    if (!socket) return this.#connecting;
    this.#socket = undefined;
    Object.assign(socket, { onclose: null, onmessage: null }).close();
    this.onChange();
    this.#connecting = this.#connect(() => this.onReconnect());
    await this.#connecting;
  }

  /** @param {() => void} [first] what to ask before the requests that were waiting */
  async #connect(first) {
    for (let tries = 0; !this.#socket; tries++) {
      try {
        const { socket, welcome } = await this.#open();
        socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
        socket.onclose = () => this.restart();
        [this.#socket, this.#mostBytes, this.#silentPulses] = [
          socket,
          welcome.max_message_bytes,
          0,
        ];
      } catch (error) {
        if (!isPassing(error)) throw error;
        await new Promise((resolve) => setTimeout(resolve, backoff(tries)));
      }
    }
    const waiting = [...this.#pending.keys()];
    first?.();
    for (const ref of waiting) this.#send(ref);
    this.onChange();
  }

  #feelPulse() {
    if (!this.#socket) return;
    this.#silentPulses++;
    if (this.#silentPulses > 3) this.restart();
    else if (this.#silentPulses > 1) this.#socket.send('{"type": "ping"}');
  }

  /**
   * @param {Json | (() => Json)} message a function is called again each time it is sent
   * @param {(chunk: Json) => void} [onChunk]
   * @returns {Promise<any>}
   */
  request(message, onChunk) {
    const build = /** @type {() => Json} */ (
      typeof message === "function" ? message : () => message
    );
    return new Promise((resolve, reject) => {
      this.#pending.set(++this.#refs, { build, tries: 0, resolve, reject, onChunk });
      this.#send(this.#refs);
    });
  }

  /** @param {number} ref */
  #send(ref) {
    const request = this.#pending.get(ref);
    clearTimeout(request?.retry);
    if (!request || this.#socket?.readyState !== WebSocket.OPEN) return;
    const text = JSON.stringify({ ...request.build(), ref }, wellFormed);
    if (utf8ToBytes(text).length <= this.#mostBytes) return this.#socket.send(text);
    this.#pending.delete(ref);
    request.reject(tooLarge(this.#mostBytes));
  }

  /** @param {Json} message */
  #receive(message) {
    this.#silentPulses = 0;
    if (message.ref === undefined) return this.onPush(message);
    const request = this.#pending.get(message.ref);
    if (!request) return;
    if (message.type === "chunk") return request.onChunk?.(message);
    const refusal = message.type === "refused" && new Refused(message.code, message.message);
    if (isPassing(refusal)) {
      request.retry = setTimeout(() => this.#send(message.ref), backoff(request.tries++));
      return;
    }
    this.#pending.delete(message.ref);
    if (refusal) request.reject(refusal);
    else request.resolve(message);
  }
}

/** @param {number} bytes */
export const tooLarge = (bytes) =>
  new Refused("too_large", `That is too large: this server takes ${bytes >> 10} KiB at a time.`);

/** Half an emoji would make a message unreadable, and its refusal could not name it.
 * @param {string} _ @param {unknown} value */
const wellFormed = (_, value) =>
  typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
