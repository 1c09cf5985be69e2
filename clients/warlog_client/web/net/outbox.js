// Commands that the server has yet to answer. They outlast a reload, and their ids make them count once.
import { randomHex } from "web/proof/bytes.js";
import { confirmed, toast } from "web/ui/dialogs.js";
import { redraw } from "web/ui/render.js";
import { player, recall, remember } from "web/ui/storage.js";
import { ago, spaced } from "web/ui/words.js";

/** @typedef {{request: (request: Json) => Promise<Json>, welcome: Welcome, now: number}} Session */
/** @typedef {{request: Json, guest: string | null, time: number, isSigned?: boolean}} Unsent */
/** It signs a request and sends it, and calls `keep` whenever it has changed it.
 * @typedef {(request: Json, keep: () => void) => Promise<Json>} Signing */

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

  /** @param {Json} fields of a `command` request, less its id @param {Signing} [signing] */
  send(fields, signing) {
    const { welcome, now } = this.#session;
    /** @type {Json} */
    const request = { ...fields, type: "command", id: randomHex(9) };
    // Each page that finds entropy owed gives its own.
    if (request.command.type === "entropy") {
      return signing ? signing(request, () => {}) : this.#session.request(request);
    }
    this.#lastTime = Math.max(now, this.#lastTime + 1);
    const unsent = { request, guest: welcome.guest, time: this.#lastTime, isSigned: !!signing };
    return this.#deliver(unsent, signing);
  }

  /** @param {Unsent} unsent @param {Signing} [signing] */
  async #deliver(unsent, signing) {
    const { request } = unsent;
    const keep = () => remember(PREFIX + request.id, unsent);
    keep();
    this.#requests.add(request);
    redraw();
    try {
      return await (signing ? signing(request, keep) : this.#session.request(request));
    } finally {
      remember(PREFIX + request.id, null);
      this.#requests.delete(request);
      redraw();
    }
  }

  /** Sends what earlier pages left, in its order. Only a battle's own page can sign afresh, so it
   * calls this again once it has loaded. @param {{log: string, signing: Signing}} [battle] */
  async resend(battle) {
    const { welcome, now } = this.#session;
    /** @type {Unsent[]} */
    const left = player.names().flatMap((name) => (name.startsWith(PREFIX) && recall(name)) || []);
    const own = left.filter(({ guest }) => !guest || guest === welcome.guest);
    for (const unsent of own.sort((one, other) => one.time - other.time)) {
      const { request, time, isSigned } = unsent;
      if (battle && !(isSigned && request.log === battle.log)) continue;
      const what = described(request);
      const isSafe =
        request.prompt || request.command.type === "chat" || now - time < FRESH_MILLISECONDS;
      const question = `${what}, from ${ago(time)}, may not have reached the server. It counts only once.`;
      const drop = () => remember(PREFIX + request.id, null);
      if (isSigned && !battle) {
        // It could wait for a roll, and hold up the very page that is to witness that roll.
        const isElsewhere = !location.pathname.endsWith(request.log);
        if (isSafe && isElsewhere && request.signed)
          this.#session.request(request).then(drop, () => {});
      } else if (isSafe || (await confirmed("Send it now?", question, "Send it", "Drop it"))) {
        this.#deliver(unsent, battle?.signing).catch(({ message }) =>
          toast(`${what} was not accepted. ${message}`),
        );
      } else {
        drop();
      }
    }
  }
}

/** @param {Json} request */
function described({ prompt, command }) {
  if (prompt) return "Your move";
  return command.type === "chat" ? `Your line “${command.text}”` : `Your “${spaced(command.type)}”`;
}
