// One screen for playing, watching, replaying and auditing a battle.
import { takeChosenArmy } from "../army/shelf.js";
import { explainRoll } from "../audit/roll.js";
import { headline, isSound } from "../audit/verdict.js";
import { Board } from "../board/board.js";
import { icon, iconButton, problem, select } from "../ui/controls.js";
import { attempt, confirmed, toast } from "../ui/dialogs.js";
import { masthead } from "../ui/masthead.js";
import { showNotice } from "../ui/notice.js";
import { afterRedraw, redraw, show } from "../ui/render.js";
import { copy } from "../ui/sharing.js";
import { SIDES } from "../ui/words.js";
import { html, nothing } from "../vendor/libraries.js";
import { queryFor, readAddress, writeAddress } from "./address.js";
import { Alerts } from "./alerts.js";
import { hands } from "./hand.js";
import { focusOn, listenForInput } from "./input.js";
import { Orders } from "./orders.js";
import { ordersPanel } from "./orders-panel.js";
import { Playhead } from "./playhead.js";
import { invitations, joining, seatList, situation } from "./seats.js";
import { Sidebar } from "./sidebar.js";
import { stage } from "./stage.js";
import { timeline } from "./timeline.js";

/** @import {CheckedRoll} from "../proof/witness.js" */
/** @import {View, Viewer} from "../types.js" */
/** @import {LiveBattle} from "./live.js" */
/** @typedef {LiveBattle | import("./archived.js").ArchivedBattle} Battle */

/** @param {Battle} battle */
export async function showBattle(battle) {
  const asked = readAddress();
  if ("session" in battle) {
    battle.onProgress = (done, total) =>
      done % 100 || showNotice(`Checking record ${done} of ${Math.max(done, total)}…`);
  }
  await battle.viewAs(asked.viewer);
  if ("session" in battle) battle.onProgress = () => {};
  const screen = new BattleScreen(battle);
  const roll = asked.rollIn(battle.history.witness);
  const record = roll?.record ?? asked.record ?? battle.start;
  if (record !== null) screen.playhead.seek(record);
  show(() => screen.draw());
  if (roll) screen.explain(roll);
  else if (asked.namesRoll) toast("This battle has no such roll.");
  else if ((record ?? 0) > battle.history.number) toast("This battle has no such record.");
}

class BattleScreen {
  /** The player has seen the faults so far, and goes on regardless. */
  #faultsWaived = 0;
  #chosenViewer = readAddress().viewer;
  /** @type {unknown} */
  #offerOnShow;
  #wasOver;

  /** @param {Battle} battle */
  constructor(battle) {
    this.battle = battle;
    this.live = "session" in battle ? battle : undefined;
    this.board = new Board(battle.history.latest);
    this.playhead = new Playhead(battle);
    this.sidebar = new Sidebar(battle, (piece) => this.board.find(piece));
    this.orders = this.live && new Orders(this.live);
    this.alerts = new Alerts();
    this.#wasOver = !!battle.history.latest.outcome;
    battle.onChange = () => this.#changed();
    this.playhead.onMove = () => writeAddress(this.#query());
    if (this.orders) this.orders.onChoice = () => this.#offered();
    listenForInput(this.playhead, this.orders);
    this.#changed();
  }

  get #seat() {
    return this.live?.seat ?? null;
  }

  get #isAlarmed() {
    return this.battle.history.witness.faults.length > this.#faultsWaived;
  }

  /** This player's battle, while it lasts. */
  get #playing() {
    return this.#seat === null || this.battle.history.latest.outcome ? undefined : this.live;
  }

  #changed() {
    const { title, prompts, outcome } = this.battle.history.latest;
    if (outcome && !this.#wasOver) toast(outcome.text);
    this.#wasOver = !!outcome;
    const owed = prompts.find(({ seat, kind }) => seat === this.#seat && kind !== "entropy");
    this.playhead.keepUp();
    this.orders?.follow(owed);
    this.alerts.update(title, !!owed);
    redraw();
  }

  /** An army that was picked in the lobby answers the first choice that takes a file. */
  #offered() {
    const { orders, live } = this;
    const army = live && orders?.choice?.upload && takeChosenArmy(live.log);
    if (army) orders?.upload(army);
    redraw();
  }

  /** @param {CheckedRoll} [roll] @param {boolean} [isPinned] names the record even if it is the latest */
  #query(roll, isPinned) {
    const { at, isFollowing } = this.playhead;
    const record = isFollowing && !isPinned ? undefined : at;
    return queryFor({ record, roll, viewer: this.#chosenViewer });
  }

  /** @param {CheckedRoll} roll */
  async explain(roll) {
    writeAddress(this.#query(roll));
    await explainRoll(this.battle, roll, this.battle.linkTo(this.#query(roll)));
    writeAddress(this.#query());
  }

  /** @param {Viewer} viewer */
  async #viewAs(viewer) {
    await this.battle.viewAs(viewer);
    this.#chosenViewer = viewer;
    writeAddress(this.#query());
  }

  async #concede() {
    const warning = "Your whole side loses, and this cannot be undone.";
    if (await confirmed("Concede the battle?", warning, "Concede", "Fight on")) {
      await this.live?.send({ type: "concede" });
    }
  }

  draw() {
    const { battle, playhead, board } = this;
    const { history } = battle;
    const { at } = playhead;
    const view = history.viewAt(at);
    const canAct = playhead.isAtEnd && !this.#isAlarmed && !this.live?.halted;
    const orders = canAct ? this.orders : undefined;
    const [choice, offer] = [orders?.choice, orders?.aimed ?? orders?.choice];
    if (choice && offer !== this.#offerOnShow) afterRedraw(() => focusOn(choice, board));
    this.#offerOnShow = offer;
    const context = {
      view,
      doubts: (/** @type {number} */ record) => history.witness.doubts(record),
      open: (/** @type {CheckedRoll} */ roll) => this.explain(roll),
      seek: (/** @type {number} */ record) => playhead.seek(record),
    };
    const copyLink = () => copy(battle.linkTo(this.#query(undefined, true)));
    return html`
      ${this.#masthead()}
      <main class="battle">
        <div class="table-side">
          ${stage(board, history, at, orders, context)}
          ${hands(view, orders)}
          ${timeline(playhead, history.number, copyLink)}
        </div>
        <div class="desk">
          <section class="status">${this.#alarm()}${seatList(view, this.#seat)}${this.#banner(view)}</section>
          <section class="decisions">${this.#decisions(view, orders)}</section>
          ${this.sidebar.draw(at, context, this.#seat, this.#playing)}
        </div>
      </main>`;
  }

  #masthead() {
    const { witness, latest } = this.battle.history;
    const isGood = isSound(witness);
    const toAudit = () => {
      this.sidebar.open("Audit");
      document.querySelector(".sidebar")?.scrollIntoView({ block: "nearest" });
    };
    const copyLink = () => copy(this.battle.linkTo(new URLSearchParams()));
    return masthead({
      isServed: !!this.live,
      middle: html`<h1><bdi>${latest.title}</bdi></h1>`,
      end: html`
        <button class="seal ${isGood ? "good" : "bad"}" @click=${toAudit}>
          ${icon(isGood ? "shield" : "alert")} ${headline(witness)}
        </button>
        ${this.live ? iconButton("link", "Copy a link for spectators", copyLink) : nothing}
        ${this.#playing ? [this.alerts.button(), iconButton("flag", "Concede", () => attempt(this.#concede()))] : nothing}`,
    });
  }

  #alarm() {
    const { faults } = this.battle.history.witness;
    if (!this.#isAlarmed) return problem(this.live?.halted ?? "");
    const { record, reason } = faults[this.#faultsWaived];
    const waive = () => {
      this.#faultsWaived = faults.length;
      redraw();
    };
    return html`
      <div class="alarm" role="alert">
        <p>${icon("alert")} <b>Record ${record} fails this browser's check:</b> ${reason}.</p>
        <div class="row wrap">
          <button class="small" @click=${() => this.playhead.seek(record)}>Show it</button>
          ${this.live ? html`<button class="small" @click=${() => location.reload()}>Fetch the battle again</button>` : nothing}
          ${this.#playing && !this.live?.halted ? html`<button class="small" @click=${waive}>Play on anyway</button>` : nothing}
        </div>
      </div>`;
  }

  /** @param {View} view */
  #banner(view) {
    const { playhead, live } = this;
    const isOver = !!this.battle.history.latest.outcome;
    const isCutOff = live && !live.session.link.isUp && !isOver;
    const isBehind = !playhead.isFollowing && !view.outcome;
    const isOwed = !!this.orders?.prompt && playhead.isAtEnd;
    const told = isBehind ? `Record ${playhead.at}` : situation(view, isOwed ? this.#seat : null);
    const toPresent = () => playhead.seek(Number.POSITIVE_INFINITY);
    return html`
      <div class="banner ${isCutOff ? "cut-off" : isOwed ? "owed" : view.outcome ? "over" : ""}">
        <span role="status">${isCutOff ? "Reconnecting… nothing is lost" : told}</span>
        ${
          isBehind && live
            ? html`<button class="small primary" @click=${toPresent}>${isOver ? "To the result" : this.orders?.prompt ? "Back to your turn" : "Back to the present"}</button>`
            : nothing
        }
      </div>`;
  }

  /** @param {View} view @param {Orders | undefined} orders */
  #decisions(view, orders) {
    const { live, battle } = this;
    const { seats, outcome } = battle.history.latest;
    if (outcome) {
      /** @type {[Viewer, string][]} */
      const viewers = seats.map(({ name, side }, seat) => [
        seat,
        `${name || "Free seat"} (${SIDES[side]})`,
      ]);
      viewers.unshift(["all", "Everything"], ["spectator", "A spectator"]);
      const picker = select("View as", viewers, battle.viewer, (viewer) =>
        attempt(this.#viewAs(viewer)),
      );
      return html`<div class="orders viewer">${picker}</div>`;
    }
    return (
      live && [
        joining(live),
        invitations(live),
        orders ? ordersPanel(orders, view, live.session) : nothing,
      ]
    );
  }
}
