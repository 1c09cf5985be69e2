// Once a tournament's or campaign's battle is over, what follows it there: a new result, or the next table.
import { battlesDue } from "web/campaign/usher.js";
import { LiveHost } from "web/hosted/live.js";
import { takeSeat, wasLedTo } from "web/hosted/usher.js";
import { Visitor } from "web/hosted/visitor.js";
import { battleDue } from "web/tournament/usher.js";
import { attempt } from "web/ui/dialogs.js";
import { hostOf } from "web/ui/terms.js";

/** @import {Session} from "web/net/session.js" */
/** @import {History} from "web/battle/model/history.js" */
/** @typedef {{session: Session, log: string, history: History, seat: number | null}} Followed */

/** A player who has just finished sees the result before being led away. */
const RESULT_MILLISECONDS = 3000;

export class HostWatch {
  /** @type {Visitor<any> | undefined} */
  #visitor;
  #hasBegun = false;
  #battle;

  /** @param {Followed} battle */
  constructor(battle) {
    this.#battle = battle;
  }

  /** Call it when the battle has changed. */
  update() {
    const { terms, outcome } = this.#battle.history.latest;
    const host = hostOf(terms);
    if (!host || !outcome || this.#hasBegun) return;
    this.#hasBegun = true;
    attempt(this.#follow(host.kind, host.log));
  }

  /** @param {"tournament" | "campaign"} kind @param {string} log */
  async #follow(kind, log) {
    const live = new LiveHost(this.#battle.session, kind, log);
    /** @type {Visitor<any>} */
    const visitor = new Visitor(live);
    await live.follow();
    this.#visitor = visitor;
    await visitor.review();
    setTimeout(() => {
      live.onChange = () => this.#lead(visitor);
      live.onChange();
    }, RESULT_MILLISECONDS);
  }

  /** Once for each battle, and never out of a form. An official may be here to work.
   * @param {Visitor<any>} visitor */
  #lead(visitor) {
    const isBusy =
      (visitor.official && this.#battle.seat === null) ||
      document.querySelector("dialog[open] form");
    const battle = this.#due.find((one) => !wasLedTo(one));
    if (battle && !isBusy && !visitor.isElsewhere) attempt(takeSeat(visitor, battle));
  }

  resume() {
    return this.#visitor?.live.resume();
  }

  /** The battles that await this browser's entrant. */
  get #due() {
    const visitor = this.#visitor;
    if (!visitor) return [];
    const due = visitor.live.kind === "tournament" ? [battleDue(visitor)] : battlesDue(visitor);
    return due.filter((one) => one && one !== this.#battle.log);
  }

  /** What goes to the first of them, if there is one. */
  get nextTable() {
    const [visitor, [battle]] = [this.#visitor, this.#due];
    return visitor && battle ? () => takeSeat(visitor, battle) : undefined;
  }

  /** What the host has put in place of the battle's own result, if anything.
   * @returns {{text: string, winner?: number} | undefined} */
  get overturned() {
    const { terms, outcome } = this.#battle.history.latest;
    const [live, number] = [this.#visitor?.live, terms?.match ?? 0];
    const view = live?.view;
    const match = view?.matches[number];
    if (!match) live?.history({ before: number + 1, limit: 1 });
    if (match?.battle !== this.#battle.log) return undefined;
    if (match.is_void || match.status === "off") return { text: "This match does not count." };
    const { source = "battle", winner, reason } = match.result ?? {};
    const side = ["first", "second"].indexOf(winner);
    const isSame = side === (outcome?.winner ?? -1);
    if (source === "battle" || (isSame && source !== "corrected")) return undefined;
    const unwon = winner === "draw" ? "a draw" : "no winner";
    const result = side < 0 ? unwon : `${view.entrants[match[winner]].name} wins`;
    const text = `${isSame ? "Corrected" : "Overturned"}: ${result}${reason ? ` (${reason})` : ""}.`;
    return { text, winner: side };
  }
}
