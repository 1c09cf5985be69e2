// Once a tournament's or campaign's battle is over, what follows it there: a new result, or the next table.
import { LiveHost } from "web/hosted/live.js";
import { battlesDue, goToTable, isInForm, wasSentTo } from "web/hosted/redirect.js";
import { User } from "web/hosted/user.js";
import { attempt } from "web/ui/dialogs.js";
import { hostOf } from "web/ui/terms.js";

/** @import {Session} from "web/net/session.js" */
/** @import {History} from "web/battle/model/history.js" */
/** @typedef {{session: Session, log: string, history: History, seat: number | null}} Followed */

/** A player who has just finished sees the result before being led away. */
const RESULT_MILLISECONDS = 3000;

export class HostWatch {
  /** @type {User<any> | undefined} */
  #user;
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

  /** @param {HostKind} kind @param {string} log */
  async #follow(kind, log) {
    const live = new LiveHost(this.#battle.session, kind, log);
    /** @type {User<any>} */
    const user = new User(live);
    await live.follow();
    this.#user = user;
    await user.review();
    setTimeout(() => {
      live.onChange = () => this.#lead(user);
      live.onChange();
    }, RESULT_MILLISECONDS);
  }

  /** Once for each battle, and never out of a form. An official may be here to work.
   * @param {User<any>} user */
  #lead(user) {
    const isBusy = (user.official && this.#battle.seat === null) || isInForm();
    const battle = this.#due.find((one) => !wasSentTo(one));
    if (battle && !isBusy && !user.isElsewhere) attempt(goToTable(user, battle, [battle]));
  }

  resume() {
    return this.#user?.live.resume();
  }

  /** The battles that await this browser's entrant. */
  get #due() {
    const user = this.#user;
    return user ? battlesDue(user).filter((one) => one !== this.#battle.log) : [];
  }

  /** What goes to the first of them, if there is one. */
  get nextTable() {
    const [user, [battle]] = [this.#user, this.#due];
    return user && battle ? () => goToTable(user, battle, [battle]) : undefined;
  }

  /** What the host has put in place of the battle's own result, if anything.
   * @returns {{text: string, winner?: number} | undefined} */
  get overturned() {
    const { terms, outcome } = this.#battle.history.latest;
    const [live, number] = [this.#user?.live, terms?.match ?? 0];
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
