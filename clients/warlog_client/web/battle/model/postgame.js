// What follows a finished battle, in a log beside its sealed one: chat, and the offer of a rematch.
import { patched } from "web/net/patch.js";
import { randomHex } from "web/proof/bytes.js";
import { toast } from "web/ui/dialogs.js";

/** @import {Session} from "web/net/session.js" */
/** @import {Said} from "web/battle/model/history.js" */
/**
 * Its `members` are the battle's seats, and then its own referee.
 * @typedef {{members: {name?: string, guest?: string}[], chat: Record<string, Said>, no_rematch: string,
 *   agreed: number[], awaited: number[], declined_by?: number | null,
 *   problem?: {message: string} | null, rematch?: {log: string, watch_code?: string} | null}} PostgameView
 */

export class Postgame {
  /** @type {PostgameView | undefined} */
  view;
  /** This guest's place among the members. @type {number | null} */
  seat = null;
  log = "";
  /** @type {Promise<void> | undefined} */
  #following;
  #session;
  #about;
  #onChange;

  /** @param {Session} session @param {(type: string, fields?: Json) => Json} about makes a request
   * about the battle @param {() => void} onChange */
  constructor(session, about, onChange) {
    this.#session = session;
    this.#about = about;
    this.#onChange = onChange;
  }

  get chat() {
    return Object.values(this.view?.chat ?? {}).map((said, chat) => ({ ...said, chat }));
  }

  /** A rematch is on offer, and this guest has yet to answer. */
  get isAsked() {
    const { agreed = [], awaited = [] } = this.view ?? {};
    return agreed.length > 0 && awaited.some((seat) => seat === this.seat);
  }

  /** Where the rematch is, once it is open. */
  get path() {
    const rematch = this.view?.rematch;
    const code = this.seat === null && rematch?.watch_code;
    return rematch && `/battles/${rematch.log}${code ? `#${code}` : ""}`;
  }

  /** Call it once the battle has ended, as often as you like. */
  follow() {
    this.#following ??= this.#follow().catch(({ message }) =>
      toast(`The chat after the battle cannot be shown. ${message}`),
    );
    return this.#following;
  }

  resume() {
    if (!this.#following) return;
    this.#following = undefined;
    return this.follow();
  }

  async #follow() {
    this.log = (await this.#session.request(this.#about("postgame"))).log;
    this.#session.connection.listen(this.log, (push) => this.#receive(push));
    this.seat = (await this.#session.request(this.#about("follow", { log: this.log }))).seat;
    this.#onChange();
  }

  /** @param {Json} push */
  #receive({ type, view, patch }) {
    if (type === "rewritten") this.resume();
    if (!view && !patch) return;
    const before = this.view;
    this.view = view ?? (before && patched(before, patch));
    // Whoever comes back to this page later has come to look at it, and stays.
    if (before && !before.rematch && this.path && this.seat !== null) location.assign(this.path);
    this.#onChange();
  }

  /** @param {string} text */
  async say(text) {
    if (!this.view) await this.#follow();
    const command = { type: "chat", text };
    await this.#session.outbox.send(this.#about("command", { log: this.log, command }));
  }

  /** @param {"offer" | "accept" | "decline"} answer */
  answer(answer) {
    return this.#session.request(this.#about("rematch", { id: randomHex(9), answer }));
  }
}
