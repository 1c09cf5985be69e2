// What the server says of the queue and of this guest's challenges, kept current.

import { randomHex } from "web/proof/bytes.js";
import { redraw } from "web/ui/render.js";

/** @import {Session} from "web/net/session.js" */
/**
 * @typedef {"rapid" | "long" | "correspondence" | "untimed"} Pace
 * @typedef {{id: string, status: string, rating: number, window: number, battle: string | null,
 *   problem: string}} Search
 * @typedef {{id: string, is_own: boolean, guest: string, name: string, ruleset: string, pace: Pace,
 *   status: string, expires: number, battle: string | null}} Challenge
 * @typedef {{waiting: {ruleset: string, pace: Pace, players: number}[], challenges: Challenge[],
 *   search?: Search}} News
 */

/** @type {Record<Pace, string>} */
export const PACES = {
  rapid: "Rapid, 20 min + 10 s",
  long: "Long, 45 min + 30 s",
  correspondence: "Correspondence, 3 days a decision",
  untimed: "No clock",
};
const REPLACED = "You have joined the queue somewhere else, and so left it here.";

/** @param {string} log */
const goTo = (log) => location.assign(`/battles/${log}`);

export class Finder {
  /** @type {News} */
  news = { waiting: [], challenges: [] };
  /** @type {{request: Json, end: (problem?: string) => void} | undefined} */
  #wanted;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    session.connection.subscribe("matchmaking", {
      receive: (news) => this.#receive(/** @type {News} */ (news)),
      resume: () => this.#ask(),
    });
    this.#ask();
  }

  #ask() {
    const wanted = this.#wanted;
    // It may be sent again later, when the player has left the queue.
    this.session.connection
      .request(() => this.#wanted?.request ?? { type: "matchmaking" })
      .catch((refusal) => wanted?.end(refusal.message));
  }

  /** @param {News} news */
  #receive(news) {
    const before = this.news.challenges.filter((one) => one.is_own && one.status === "open");
    const taken = news.challenges.find(
      ({ id, battle }) => battle && before.some((one) => one.id === id),
    );
    this.news = news;
    const { search } = this;
    if (search?.battle) {
      this.#wanted?.end();
      this.#wanted = undefined;
      goTo(search.battle);
    } else if (search && search.status !== "waiting") this.#wanted?.end(search.problem || REPLACED);
    // Not from under a form that is being filled in.
    else if (taken?.battle && !document.querySelector("dialog[open]")) goTo(taken.battle);
    redraw();
  }

  get search() {
    const { search } = this.news;
    return search && search.id === this.#wanted?.request.id ? search : undefined;
  }

  /** @param {string} [ruleset] @param {Pace} [pace] */
  waitingFor(ruleset, pace) {
    return this.news.waiting
      .filter((one) => one.ruleset === (ruleset ?? one.ruleset) && one.pace === (pace ?? one.pace))
      .reduce((sum, { players }) => sum + players, 0);
  }

  /** @param {string} ruleset @param {Pace} pace
   * @param {(problem?: string) => void} end called once it is paired, or cannot be */
  join(ruleset, pace, end) {
    this.#wanted = { request: { type: "queue", id: randomHex(12), ruleset, pace }, end };
    this.#ask();
  }

  async leave() {
    const id = this.#wanted?.request.id;
    this.#wanted = undefined;
    if (id) await this.session.request({ type: "leave_queue", id });
  }

  /** @param {Challenge} challenge @param {"accept" | "decline" | "withdraw"} answer */
  async answer({ id }, answer) {
    const request = { type: "answer_challenge", challenge: id, answer };
    const { battle } = (await this.session.request(request)).challenge;
    if (battle) goTo(battle);
  }
}
