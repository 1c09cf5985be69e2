// Once a tournament's or campaign's battle is over, what follows it there: a new result, or the next table.
import * as campaign from "../campaign/usher.js";
import { LiveHost } from "../hosted/live.js";
import { takeSeat } from "../hosted/usher.js";
import { Visitor } from "../hosted/visitor.js";
import * as tournament from "../tournament/usher.js";
import { attempt } from "../ui/dialogs.js";
import { redraw } from "../ui/render.js";
import { hostOf } from "./terms.js";

/** @import {LiveBattle} from "./live.js" */

/** A player who has just finished sees the result before being led away. */
const RESULT_MILLISECONDS = 3000;

export class HostWatch {
  /** @type {Visitor<any> | undefined} */
  #visitor;
  #hasBegun = false;
  #battle;

  /** @param {LiveBattle} battle */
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
      live.onChange = () => (kind === "tournament" ? tournament : campaign).lead(visitor);
      live.onChange();
    }, RESULT_MILLISECONDS);
    redraw();
  }

  resume() {
    return this.#visitor?.live.resume();
  }

  /** Goes to the battle that awaits this browser's entrant, if one does. */
  get nextTable() {
    const visitor = this.#visitor;
    if (!visitor) return undefined;
    const due =
      visitor.live.kind === "tournament"
        ? [tournament.battleDue(visitor)]
        : campaign.battlesDue(visitor);
    const battle = due.find((one) => one && one !== this.#battle.log);
    return battle ? () => takeSeat(visitor, battle) : undefined;
  }

  /** What the host has put in place of the battle's own result, if anything. */
  get overturned() {
    const { terms, outcome } = this.#battle.history.latest;
    const view = this.#visitor?.live.view;
    const match = view?.matches[terms?.match ?? 0];
    if (match?.battle !== this.#battle.log) return "";
    if (match.status === "off") return `This match does not count. ${match.result}.`;
    if (match.is_void) return "This match does not count.";
    const { source, winner, reason } = match.result ?? {};
    const side = ["first", "second"].indexOf(winner);
    const isSame = side === (outcome?.winner ?? -1) && (side >= 0 || source !== "corrected");
    if (!source || source === "battle" || isSame) return "";
    const instead =
      side < 0
        ? winner === "draw"
          ? "a draw"
          : "no winner"
        : `${view.entrants[match[winner]].name} wins`;
    return `Overturned: ${instead}${reason ? ` (${reason})` : ""}.`;
  }
}
