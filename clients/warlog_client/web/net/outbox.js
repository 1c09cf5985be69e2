// Commands that the server has yet to answer. They outlast a reload, and their ids make them count once.
import { randomHex } from "web/proof/bytes.js";
import { confirmed, toast } from "web/ui/dialogs.js";
import { redraw } from "web/ui/render.js";
import { player, recall, remember } from "web/ui/storage.js";
import { ago, spaced } from "web/ui/words.js";

/** @typedef {{request: (request: Json) => Promise<Json>, welcome: Welcome, now: number}} Session */
/** @typedef {{request: Json, guest: string | null, time: number}} Unsent */

const PREFIX = "unsent.";
/** A move names its prompt, so it cannot land in a later position. An offer or a ruling could. */
const FRESH_MILLISECONDS = 5 * 60_000;

export class Outbox {
  /** @type {Set<Json>} */
  #requests = new Set();
  #lastTime = 0;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** The commands that are on their way to a log. @param {string} log @returns {Json[]} */
  waiting(log) {
    return [...this.#requests].filter((one) => one.log === log).map(({ command }) => command);
  }

  /** @param {Json} fields of a `command` request, less its id */
  send(fields) {
    const { welcome, now } = this.#session;
    /** @type {Json} */
    const request = { ...fields, type: "command", id: randomHex(9) };
    // Each page that finds entropy owed gives its own.
    if (request.command.type === "entropy") return this.#session.request(request);
    this.#lastTime = Math.max(now, this.#lastTime + 1);
    remember(PREFIX + request.id, { request, guest: welcome.guest, time: this.#lastTime });
    return this.#deliver(request);
  }

  /** @param {Json} request */
  async #deliver(request) {
    this.#requests.add(request);
    redraw();
    try {
      return await this.#session.request(request);
    } finally {
      remember(PREFIX + request.id, null);
      this.#requests.delete(request);
      redraw();
    }
  }

  /** Sends what earlier pages left, in its order. */
  async resend() {
    const { welcome, now } = this.#session;
    /** @type {Unsent[]} */
    const left = player.names().flatMap((name) => (name.startsWith(PREFIX) && recall(name)) || []);
    const own = left.filter(({ guest }) => !guest || guest === welcome.guest);
    for (const { request, time } of own.sort((one, other) => one.time - other.time)) {
      const what = described(request);
      const isSafe =
        request.prompt || request.command.type === "chat" || now - time < FRESH_MILLISECONDS;
      const question = `${what}, from ${ago(time)}, may not have reached the server. It counts only once.`;
      if (isSafe || (await confirmed("Send it now?", question, "Send it", "Drop it"))) {
        this.#deliver(request).catch(({ message }) =>
          toast(`${what} was not accepted. ${message}`),
        );
      } else {
        remember(PREFIX + request.id, null);
      }
    }
  }
}

/** @param {Json} request */
function described({ prompt, command }) {
  if (prompt) return "Your move";
  return command.type === "chat" ? `Your line “${command.text}”` : `Your “${spaced(command.type)}”`;
}
