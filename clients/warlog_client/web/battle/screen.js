// One screen for playing, watching, replaying and auditing a battle.

import { playerLines } from "web/battle/audit/players.js";
import { explainRoll } from "web/battle/audit/roll.js";
import { headline, isSound } from "web/battle/audit/verdict.js";
import { GuidePanel } from "web/battle/guide/panel.js";
import { focusOn, listenForInput } from "web/battle/input.js";
import { queryFor, readAddress, writeAddress } from "web/battle/model/address.js";
import { Orders } from "web/battle/model/orders.js";
import { Playhead } from "web/battle/model/playhead.js";
import { Acts } from "web/battle/panels/acts.js";
import { announcer } from "web/battle/panels/announcer.js";
import { ClockFaces, ClockTime } from "web/battle/panels/clocks.js";
import { DisputePanel, openDispute } from "web/battle/panels/disputes.js";
import { FaultWarning } from "web/battle/panels/fault-warning.js";
import { hands } from "web/battle/panels/hand.js";
import { isAskedToAgree, standingOffer } from "web/battle/panels/offers.js";
import { ordersPanel } from "web/battle/panels/orders-panel.js";
import { tryFromHere } from "web/battle/panels/practice.js";
import { rematchButtons, rematchOffer } from "web/battle/panels/rematch.js";
import { requests } from "web/battle/panels/requests.js";
import { invitations, joining, seatList, viewerPicker } from "web/battle/panels/seats.js";
import { banner, reminders, WITNESS_MOMENT, wayBack } from "web/battle/panels/status.js";
import { timeline } from "web/battle/panels/timeline.js";
import { TurnAlert } from "web/battle/panels/turn-alert.js";
import { Sidebar } from "web/battle/sidebar.js";
import { Board } from "web/battle/table/board.js";
import { table } from "web/battle/table/table.js";
import { notificationOffer } from "web/site/notifications.js";
import { recoveryNotice } from "web/site/recovery.js";
import { takeChosenArmy } from "web/site/saved-armies.js";
import { credit } from "web/ui/credit.js";
import { attempt, confirmed, toast } from "web/ui/dialogs.js";
import { icon, iconButton } from "web/ui/icons.js";
import { masthead } from "web/ui/masthead.js";
import { showNotice } from "web/ui/notice.js";
import { afterRedraw, redraw, show } from "web/ui/render.js";
import { useRules } from "web/ui/rules.js";
import { copy } from "web/ui/sharing.js";
import { hostOf } from "web/ui/terms.js";
import { shortened } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {CheckedRoll} from "web/proof/checker.js" */
/** @import {Battle} from "web/battle/model/battle.js" */
/** @import {Context} from "web/battle/panels/story.js" */

const MOST_TOASTED = 160;

/** @param {Battle} battle */
export async function showBattle(battle) {
  const [asked, { live }] = [readAddress(), battle];
  if (live) {
    live.onProgress = (done, total) =>
      done % 100 || showNotice(`Checking record ${done} of ${Math.max(done, total)}…`);
  }
  const isAtEnd = asked.record === undefined && !asked.namesRoll && asked.viewer === undefined;
  await (live && isAtEnd ? live.openAtEnd() : battle.viewAs(asked.viewer));
  if (live) live.onProgress = () => {};
  // So that what was said earlier is no news.
  if (battle.history.latest.outcome) await live?.postgame.follow();
  useRules(battle.history.latest.ruleset, await battle.reference(), () => battle.history.latest);
  const screen = new BattleScreen(battle, live && (await GuidePanel.of(live)));
  const roll = asked.rollIn(battle.history.checker);
  const record = roll?.record ?? asked.record ?? battle.start;
  if (record !== null) screen.playhead.seek(record);
  show(() => screen.draw());
  afterRedraw(measurePinned);
  if (live) attempt(live.fill());
  if (roll) screen.explain(roll);
  else if (asked.namesRoll) toast("This battle has no such roll.");
  else if ((record ?? 0) > battle.history.number) toast("This battle has no such record.");
}

/** On a phone, the board stays just under it. */
function measurePinned() {
  const pinned = /** @type {HTMLElement} */ (document.querySelector(".pinned"));
  new ResizeObserver(() =>
    document.documentElement.style.setProperty("--pinned-height", `${pinned.offsetHeight}px`),
  ).observe(pinned);
}

class BattleScreen {
  #chosenViewer = readAddress().viewer;
  /** @type {unknown} */
  #offerOnShow;
  #wasOver;
  #clockTime = new ClockTime();
  #interventionsSeen;

  /** @param {Battle} battle @param {GuidePanel | undefined} guide */
  constructor(battle, guide) {
    this.guide = guide;
    this.battle = battle;
    this.live = battle.live;
    this.board = new Board(battle.history.latest);
    this.playhead = new Playhead(battle);
    this.sidebar = new Sidebar(battle, (piece) => this.board.find(piece));
    this.orders = this.live && new Orders(this.live);
    this.acts = this.live?.isGameMaster ? new Acts(this.live) : undefined;
    this.disputePanel =
      this.live && new DisputePanel(this.live, (record, roll) => this.#audit(record, roll));
    this.faultWarning = new FaultWarning(battle);
    this.turnAlert = new TurnAlert(this.live?.log);
    this.#wasOver = !!battle.history.latest.outcome;
    this.#interventionsSeen = battle.history.interventions.length;
    battle.onChange = () => this.#changed();
    this.playhead.onMove = () => writeAddress(this.#query());
    if (this.orders) this.orders.onChoice = () => this.#offered();
    listenForInput(this.playhead, () => this.#back());
    this.#changed();
  }

  get #seat() {
    return this.live?.seat ?? null;
  }

  /** This player's battle, while it lasts. */
  get #playing() {
    return this.#seat === null || this.battle.history.latest.outcome ? undefined : this.live;
  }

  #back() {
    if (this.board.selected) this.board.deselect();
    else if (this.acts?.picker) this.acts.close();
    else this.orders?.back();
  }

  #changed() {
    const { latest, checker } = this.battle.history;
    this.#passOnNarration();
    this.sidebar.passOnChat();
    // The banner tells whoever is following.
    if (latest.outcome && !this.#wasOver && !this.playhead.isFollowing) toast(latest.outcome.text);
    if (latest.outcome) this.sidebar.noteEnd();
    this.#wasOver = !!latest.outcome;
    checker.onFault = checker.backlog.onDone = redraw;
    checker.backlog.work();
    this.playhead.keepUp(this.live?.isOnTheClock);
    // While a roll is declared the view has no prompts, but a half-made order must outlast it.
    if (checker.pledges.declared) setTimeout(redraw, WITNESS_MOMENT + 50);
    else this.#followPrompts();
    redraw();
  }

  #followPrompts() {
    const { latest, chapters } = this.battle.history;
    const { title, prompts, outcome } = latest;
    const owed = prompts.find(
      ({ seat, kind }) => seat === this.live?.answersFor && kind !== "entropy",
    );
    const isTimedOut = chapters
      .at(-1)
      ?.record.events?.some(({ type, seat }) => type === "timed_out" && seat === this.#seat);
    if (isTimedOut && !outcome && this.orders?.prompt && this.orders.prompt.id !== owed?.id) {
      toast("Your time ran out, so the default answer was given.");
    }
    this.orders?.follow(owed);
    const isOffered = this.live && (isAskedToAgree(this.live) || this.live.postgame.isAsked);
    const mustRule = this.live?.isReferee && openDispute(latest);
    this.turnAlert.update(
      title,
      owed ? "Your turn" : isOffered ? "Offer" : mustRule ? "Dispute" : "",
    );
  }

  /** The story may be out of sight, and the next record may come at once. */
  #passOnNarration() {
    const { interventions } = this.battle.history;
    const told = interventions.slice(this.#interventionsSeen).findLast((one) => one.narration);
    this.#interventionsSeen = interventions.length;
    if (told?.narration && !this.acts)
      toast(`The referee narrates: ${shortened(told.narration, MOST_TOASTED)}`);
  }

  /** An army that was picked in the lobby answers the first choice that takes a file. */
  #offered() {
    const { orders, live } = this;
    const army = live && orders?.choice?.upload && takeChosenArmy(live.log);
    if (army) orders?.upload(army);
    if (orders) this.guide?.open(orders);
    // A card that was left open would hide the places on offer.
    if (orders?.choice?.kind === "cell") this.board.deselect();
    redraw();
  }

  /** @param {CheckedRoll} [roll] @param {boolean} [isPinned] names the record even if it is the latest */
  #query(roll, isPinned) {
    const { at, isFollowing } = this.playhead;
    // With no record named, an exported page opens at its own `start`.
    const record = isFollowing && !isPinned && this.battle.start === null ? undefined : at;
    return queryFor({ record, roll, viewer: this.#chosenViewer });
  }

  /** @param {CheckedRoll} roll */
  async explain(roll) {
    writeAddress(this.#query(roll));
    await explainRoll(this.battle, roll, this.battle.linkTo(this.#query(roll)));
    this.guide?.sawRoll();
    writeAddress(this.#query());
  }

  /** @param {number} [record] @param {CheckedRoll} [roll] */
  #audit(record, roll) {
    if (record !== undefined) this.playhead.seek(record);
    if (roll) return this.explain(roll);
    this.sidebar.open("Audit");
    document.querySelector(".sidebar")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Viewer} viewer */
  async #viewAs(viewer) {
    await this.battle.viewAs(viewer);
    this.#chosenViewer = viewer;
    writeAddress(this.#query());
  }

  async #concede() {
    const { status, terms } = this.battle.history.latest;
    const warning =
      status === "open" && !hostOf(terms)
        ? "It has not begun, so it ends for everyone, with no winner."
        : "Your whole side loses, and this cannot be undone.";
    if (await confirmed("Concede the battle?", warning, "Concede", "Fight on")) {
      await this.live?.send({ type: "concede" });
    }
  }

  draw() {
    const { battle, playhead, board } = this;
    const { history } = battle;
    const { at } = playhead;
    const view = history.viewAt(at);
    const canAct = playhead.isAtEnd && !this.faultWarning.isShowing && !this.live?.halted;
    const picker = this.acts?.picker;
    const orders = canAct && !picker && !this.guide?.holds(this.orders) ? this.orders : undefined;
    if (orders) this.guide?.point(orders);
    const [choice, offer] = [orders?.choice, orders?.aimed ?? orders?.choice];
    if (choice && offer !== this.#offerOnShow) afterRedraw(() => focusOn(choice, board));
    this.#offerOnShow = offer;
    const context = {
      view,
      live: this.live,
      hasFault: (/** @type {number} */ record) => history.checker.hasFault(record),
      open: (/** @type {CheckedRoll} */ roll) => this.explain(roll),
      seek: (/** @type {number} */ record) => playhead.seek(record),
    };
    const copyLink = () => copy(battle.linkTo(this.#query(undefined, true)));
    return html`
      ${this.#masthead()}
      <main class="battle ${this.#playing ? "playing" : ""}">
        <div class="table-side stack">
          ${table(board, history, at, { orders, picker, seat: this.#seat }, context)}
          ${hands(view, orders)}
          ${timeline(playhead, history, copyLink)}
        </div>
        <div class="panel-side stack">
          <section class="status">${this.#status(view)}</section>
          ${this.guide?.draw(context, orders)}
          <section class="decisions">${this.#decisions(context, orders)}${this.live && requests(this.live, at, this.acts)}</section>
          ${this.sidebar.draw(at, context, this.#seat)}
          ${this.#playing && !this.guide ? notificationOffer(this.#playing.session) : nothing}
          ${this.live ? recoveryNotice(this.live.session) : credit}
        </div>
      </main>
      ${announcer(history.chapters, playhead, orders, this.live)}`;
  }

  #masthead() {
    const { checker, latest } = this.battle.history;
    const isGood = isSound(checker);
    const copyLink = () => copy(this.battle.linkTo(new URLSearchParams()));
    return masthead({
      middle: html`<h1><bdi>${latest.title}</bdi></h1>`,
      end: html`
        <button class="seal ${isGood ? "good" : "bad"}" @click=${() => this.#audit()}>
          ${icon(isGood ? "shield" : "alert")} <span>${headline(checker)}</span>
        </button>
        ${this.live ? iconButton("link", "Copy a link for spectators", copyLink) : nothing}
        ${this.#playing?.isContending ? [this.turnAlert.button(), this.live?.canCancel ? nothing : iconButton("flag", "Concede", () => attempt(this.#concede()))] : nothing}`,
    });
  }

  /** @param {View} view */
  #status(view) {
    const { live, playhead } = this;
    const { history } = this.battle;
    const { time } = history.chapters[playhead.at].record;
    const isPresent = live && playhead.isAtEnd && !live.halted;
    const faces = new ClockFaces(
      isPresent ? history.latest : view,
      isPresent ? this.#clockTime.of(live) : time,
    );
    const isRolling = this.orders?.isBusy && history.checker.pledges.declared;
    const isSending = !!(live?.isSending || this.orders?.isSlow || isRolling);
    const { winner } = live?.host.overturned ?? view.outcome ?? {};
    return html`
      <div class="pinned">
        ${this.faultWarning.draw((record) => playhead.seek(record), !!this.#playing)}
        ${seatList(view, this.#seat, faces, view.outcome && winner, isPresent && !view.outcome ? live.presence.absent : [])}
        ${banner({ view, live, playhead, faces, hasTurn: !!this.orders?.prompt, isSending })}
        ${live && [standingOffer(live), rematchOffer(live.postgame)]}${faces.limit()}
      </div>
      ${reminders(live, history.latest.terms)}`;
  }

  #lookingBack() {
    const { live } = this;
    const review = () => {
      this.sidebar.open("Review");
      afterRedraw(() => document.querySelector(".sidebar")?.scrollIntoView({ block: "end" }));
    };
    return html`
      <div class="orders looking-back">
        <div class="row">
          <button @click=${review}>Review the battle</button>
          ${live ? html`<button @click=${() => tryFromHere(live, this.playhead.at)}>Try it from here</button>` : nothing}
        </div>
      </div>`;
  }

  /** @param {Context} context @param {Orders | undefined} orders */
  #decisions(context, orders) {
    const { live, battle } = this;
    if (battle.history.latest.outcome) {
      return [
        live && [wayBack(live), this.guide ? nothing : rematchButtons(live)],
        this.#lookingBack(),
        html`<div class="orders findings">${playerLines(battle.history)}</div>`,
        viewerPicker(battle, (viewer) => attempt(this.#viewAs(viewer))),
      ];
    }
    return (
      live && [
        wayBack(live),
        joining(live),
        invitations(live),
        this.disputePanel?.draw(context),
        orders ? ordersPanel(orders, context.view, live) : nothing,
      ]
    );
  }
}
