// A battle on the server: following it from record 0, resuming after a drop, and playing in it.

import { Backfill } from "web/battle/model/backfill.js";
import { Choices } from "web/battle/model/choices.js";
import { addFrame, openHistory } from "web/battle/model/frames.js";
import { HostWatch } from "web/battle/model/host.js";
import { Postgame } from "web/battle/model/postgame.js";
import { Presence } from "web/battle/model/presence.js";
import { Safeguards } from "web/battle/model/safeguards.js";
import { Signer } from "web/battle/model/signer.js";
import { Witness } from "web/battle/model/witness.js";
import { Refused } from "web/net/connection.js";
import { toBase64 } from "web/proof/bytes.js";
import { checkFormat } from "web/proof/logfile.js";
import { keptCode } from "web/site/role-codes.js";
import { isFree, isOut, REFEREE } from "web/ui/sides.js";
import { hasOwnReferee, hostOf } from "web/ui/terms.js";

/** @import {Session} from "web/net/session.js" */
/** @import {Signing} from "web/net/outbox.js" */
/** @import {History} from "web/battle/model/history.js" */

const OTHER_PAGE_MILLISECONDS = 8000;
/** Whoever made a battle sends these, and does not do so as a player. */
const CREATORS_OWN = ["seat_bot", "cancel"];

export class LiveBattle {
  /** What an archived battle lacks. */
  live = this;
  /** Set by `viewAs`. */
  history = /** @type {History} */ ({});
  /** @type {Viewer} */
  viewer = "spectator";
  /** @type {number | null} */
  start = null;
  /** The seat that this guest could take. @type {number | null} */
  vacancy = null;
  /** The seat that this guest came for, which another may have taken. @type {number | null} */
  invited = null;
  /** @type {{seat: number, code: string}[]} */
  invitations = [];
  isReferee = false;
  isCreator = false;
  /** An entrant's seat goes to whichever device last opened their link. */
  hasLostSeat = false;
  /** Why it can no longer be followed. */
  halted = "";
  /** That of the log, as `history` has it. It changes when text is removed. */
  edition = 0;
  safeguards = new Safeguards(this);
  signer = new Signer(this);
  witness = new Witness(this);
  host = new HostWatch(this);
  presence = new Presence();
  onChange = () => {};
  /** @type {(loaded: number, total: number) => void} */
  onProgress = () => {};

  #code = location.hash.slice(1, 65) || null;
  /** @type {string | null} */
  #watchCode = null;
  #delay = 0;
  /** What frames go into. It is shown once it has caught up. @type {History | undefined} */
  #incoming;
  /** Until the whole history has come. @type {Backfill | undefined} */
  #backfill;
  /** @type {Promise<Reference | undefined> | undefined} */
  #reference;
  /** @type {{number: number, view: View, format: number} | undefined} */
  #firstSnapshot;
  /** @type {Viewer | "own" | undefined} */
  #wanted;
  #isJoining = false;
  /** Text was removed while a load was under way. */
  #isStale = false;
  /** The last change of seats that made it ask for another view. @type {number | undefined} */
  #seatingHeeded;
  #choices = new Choices(
    async (partial) =>
      (await this.session.request({ type: "options", log: this.log, partial })).choice,
  );
  /** @type {Signing} */
  #signing = (request, keep) => this.signer.send(request, keep);

  /** @param {Session} session @param {string} log */
  constructor(session, log) {
    this.session = session;
    this.log = log;
    const about = this.about.bind(this);
    this.postgame = new Postgame(session, about, () => this.onChange());
    session.connection.listen(log, (push) => this.#receive(push));
    session.connection.onReconnect = () =>
      Promise.all([this.#resume(), this.host.resume(), this.postgame.resume()]);
    session.connection.isUrgent = () => this.isTimed;
  }

  /** For as long as the page is open. */
  watchPresence() {
    const askWhoIsAbsent = async () => (await this.session.request(this.about("presence"))).absent;
    this.presence.watch(askWhoIsAbsent, () => this.#hasCompany);
  }

  /** This guest's own seat, whichever view is being shown. */
  get seat() {
    const { seats, outcome } = this.history.latest;
    if (outcome) return this.#seatAmong(seats);
    // A spectator who is held behind may be shown seats that have since changed hands.
    return typeof this.viewer === "number" ? this.viewer : null;
  }

  /** This guest plays or referees, and there is someone else to wait for. */
  get #hasCompany() {
    const { seats, outcome } = this.history.latest ?? {};
    if (!seats || outcome || (this.seat === null && !this.isReferee)) return false;
    return seats.some(({ guest }, seat) => guest && seat !== this.seat);
  }

  get canCancel() {
    const { status, terms } = this.history.latest;
    return this.isCreator && status === "open" && !hostOf(terms);
  }

  /** This guest has a seat, on a side that has not left. */
  get isContending() {
    return this.seat !== null && !isOut(this.history.latest, this.seat);
  }

  /** This guest is the battle's own referee, who sees everything and can change the table. */
  get isGameMaster() {
    return this.isReferee && hasOwnReferee(this.history.latest.terms);
  }

  /** The seat whose prompts are this guest's to answer. */
  get answersFor() {
    return this.isGameMaster ? REFEREE : this.seat;
  }

  /** This guest plays, and can lose a move or the battle to a clock. */
  get isTimed() {
    const { terms, clocks, outcome } = this.history.latest ?? {};
    const isCounted =
      terms?.clock?.bank || terms?.clock?.decision || clocks?.owing.some(({ left }) => left);
    return !!isCounted && !outcome && this.isContending;
  }

  /** A clock is running while this guest owes a decision. */
  get isOnTheClock() {
    const { clocks, prompts } = this.history.latest;
    return !!clocks?.is_running && prompts.some(({ seat }) => seat === this.answersFor);
  }

  /** The commands that the server has yet to answer. */
  get unsent() {
    return [this.log, this.postgame.log].flatMap((log) => this.session.outbox.waiting(log));
  }

  get isSending() {
    return this.unsent.some(({ type }) => type !== "chat");
  }

  /** The seconds that this page is held behind. */
  get delay() {
    return this.history.latest.outcome ? 0 : this.#delay;
  }

  /** The server's time at the point that this page has reached. */
  get now() {
    return this.session.now - (this.history.latest.status === "open" ? 0 : 1000 * this.delay);
  }

  /** @param {View["seats"]} seats */
  #seatAmong(seats) {
    const seat = seats.findIndex(({ guest }) => guest === this.session.welcome.guest);
    return seat < 0 ? null : seat;
  }

  /** A request about this battle. @param {string} type @param {Json} [fields] */
  about(type, fields) {
    const host = hostOf(this.#firstSnapshot?.view.terms);
    // An official's link makes this browser a referee at each of that host's tables.
    const pass = host && type !== "join" ? keptCode("pass", host.log) : undefined;
    return { type, log: this.log, invitation: pass ?? this.#code, ...fields };
  }

  /** @param {Json} [fields] */
  #following(fields) {
    return this.about("follow", { story: true, choices: true, ...fields });
  }

  /** As `viewAs`, but it may give a bare history, which `fill` then replaces. */
  async openAtEnd() {
    const [receipt, backfill] = [this.safeguards.keptReceipt, new Backfill(this.session)];
    this.#backfill = backfill;
    const reply = await this.session.request(this.#following());
    checkFormat(this.#firstSnapshot?.format ?? 1);
    const download = () => {
      const file = this.file();
      // The server works on these while the file is checked.
      this.reference();
      const isOwed = this.#firstSnapshot?.view.prompts.some(({ seat }) => seat === reply.seat);
      if (isOwed) this.options({}).catch(() => {});
      return file;
    };
    this.#incoming = await backfill.bare(download, this.onProgress).catch(() => undefined);
    await (this.#incoming ? this.#takeIn(this.#incoming, reply, receipt) : this.viewAs());
  }

  async fill() {
    const [bare, backfill] = [this.history, this.#backfill];
    if (!bare.isBare || !backfill) return;
    const follow = this.#following({ start: 0, viewer: this.viewer, away: true });
    const whole = await backfill.whole(follow).catch(() => undefined);
    if (this.#backfill !== backfill) return;
    if (!whole) return this.#followAfresh();
    [this.history, this.#incoming, this.#backfill] = [whole, whole, undefined];
    this.safeguards.checkAgainst(bare.checker);
    this.#changed();
  }

  /** By default: a player's own view, and everything once the battle is over.
   * @param {Viewer} [viewer] */
  async viewAs(viewer) {
    if (!this.#firstSnapshot) await this.session.request(this.#following());
    checkFormat(this.#firstSnapshot?.format ?? 1);
    const { seats, outcome } = this.history.latest ?? this.#firstSnapshot?.view ?? { seats: [] };
    const isAllowed = outcome && (typeof viewer !== "number" || viewer in seats);
    const wanted = isAllowed ? (viewer ?? "all") : "own";
    if (this.#wanted === wanted) return;
    [this.#wanted, this.#backfill] = [wanted, undefined];
    // Read first: another tab may soon keep one for a record that this one has yet to get.
    const receipt = this.safeguards.keptReceipt;
    const named = wanted === "own" ? undefined : wanted;
    const reply = await this.session.request(this.#following({ start: 0, viewer: named }));
    if (this.#wanted !== wanted || !this.#incoming) return;
    await this.#takeIn(this.#incoming, reply, receipt, named);
  }

  /** @param {History} history @param {Json} reply to `follow`
   * @param {Receipt | null} receipt kept from before that @param {Viewer} [named] */
  async #takeIn(history, reply, receipt, named) {
    const earlier = this.history.checker;
    [this.history, this.#wanted] = [history, undefined];
    const own = reply.seat === REFEREE ? "all" : (reply.seat ?? "spectator");
    [this.viewer, this.#watchCode] = [named ?? own, reply.watch_code];
    this.#noteRole(reply);
    this.edition = reply.edition;
    if (earlier) this.safeguards.checkAgainst(earlier);
    for (const kept of [receipt, this.safeguards.otherHistory]) {
      if (kept) this.safeguards.checkKept(kept);
    }
    // A roll may be waiting for this page.
    this.#guard();
    if (!earlier) this.session.outbox.resend({ log: this.log, signing: this.#signing });
    this.invited ??= reply.invited ?? reply.vacancy ?? null;
    await this.#noteSeating(reply.vacancy ?? null);
    this.#changed();
    if (this.#isStale) this.#heedRemoval();
  }

  #heedRemoval() {
    this.#isStale = this.#wanted !== undefined || !this.history.latest;
    if (!this.#isStale) this.#followAfresh(this.viewer);
  }

  /** @param {Json} following */
  #noteRole({ is_referee: isReferee = false, is_creator: isCreator = false, delay = 0 }) {
    [this.isReferee, this.isCreator, this.#delay] = [isReferee, isCreator, delay];
  }

  /** @param {number | null} vacancy */
  async #noteSeating(vacancy) {
    const { latest, chapters } = this.history;
    this.vacancy = this.isReferee ? null : vacancy;
    if (hostOf(latest.terms)) {
      const hasSat = chapters.some(({ patch }) => this.#seatAmong(patch?.seats ?? []) !== null);
      this.hasLostSeat = this.seat === null && (this.hasLostSeat || hasSat);
    } else if ((this.seat !== null || this.isReferee) && !latest.outcome) {
      this.invitations = (await this.session.request(this.about("join"))).invitations;
    }
  }

  async #resume() {
    const history = this.history;
    if (this.#backfill) this.#backfill.isCutOff = true;
    // A load that is under way is sent again by itself.
    if (!history.latest || this.#wanted !== undefined) return;
    const head = () => ({
      number: history.number,
      hash: toBase64(history.checker.hashes[history.number]),
    });
    try {
      const follow = () => this.#following({ after: head(), viewer: this.viewer });
      const reply = await this.session.connection.request(follow);
      this.#noteRole(reply);
      this.halted = "";
      // The other socket may have dropped too, without a word.
      if (reply.edition !== this.edition || this.history.isBare) this.#heedRemoval();
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.#cannotResume(error);
    }
    this.onChange();
  }

  /** @param {Refused} refusal */
  #cannotResume({ code, message }) {
    if (code === "seat_moved") {
      [this.viewer, this.hasLostSeat] = ["spectator", true];
      return this.#followAfresh();
    }
    // A finished battle is kept only for as long as its server likes.
    if (code === "diverged" || (code === "unknown_log" && !this.history.latest.outcome)) {
      const reason =
        "the server no longer has this record. It may have been restored from a backup";
      this.history.checker.addFault(this.history.number, reason);
    }
    this.halted = message;
    this.signer.update();
  }

  /** @param {Viewer} [viewer] */
  #followAfresh(viewer) {
    this.viewAs(viewer).catch((refusal) => {
      [this.halted, this.#wanted] = [refusal.message, undefined];
      this.onChange();
    });
  }

  /** @param {Json} push */
  #receive(push) {
    this.#choices.reset(push.choices);
    this.#backfill?.note(push);
    if (push.type === "snapshot") {
      this.#firstSnapshot ??= {
        number: push.number,
        view: push.view,
        format: push.pledges?.format,
      };
      if (push.opening) this.#incoming = openHistory(push, this.session.welcome.keys);
    } else if (push.type === "rewritten") {
      this.#heedRemoval();
    } else if (push.type === "deleted") {
      location.reload();
    } else if (push.type === "frame" && this.#incoming) {
      if (!addFrame(this.#incoming, push)) return;
      if (this.#incoming === this.history) this.#changed();
      else this.onProgress(push.number, this.#firstSnapshot?.number ?? 0);
    }
  }

  #changed() {
    const { seats, status } = this.history.latest;
    if (this.vacancy !== null && (status !== "open" || seats[this.vacancy].guest)) {
      const free = seats.findIndex(isFree);
      this.vacancy = this.#code || free < 0 || status !== "open" ? null : free;
    }
    if (this.seat === null && this.#seatAmong(seats) !== null) this.#takeUpSeat();
    this.#guard();
    this.host.update();
    if (this.history.latest.outcome) this.postgame.follow();
    this.onChange();
  }

  #guard() {
    this.signer.checkOwnPledge();
    this.safeguards.update();
    this.witness.update();
    this.signer.update();
  }

  /** Despite the faults so far. */
  playOn() {
    this.safeguards.faultsWaived = this.history.checker.faults.length;
    this.#changed();
  }

  /** This guest was given a seat elsewhere: in another tab, or by a tournament or campaign. */
  #takeUpSeat() {
    const { latest, chapters } = this.history;
    const seating = chapters.findLastIndex(({ patch, view }) => (patch ?? view)?.seats);
    if (this.#isJoining || this.#wanted !== undefined || seating === this.#seatingHeeded) return;
    this.#seatingHeeded = seating;
    // A page that joins gives the entropy too. A tournament's or campaign's does not.
    this.safeguards.entropyDelay = hostOf(latest.terms) ? 0 : OTHER_PAGE_MILLISECONDS;
    this.#followAfresh();
  }

  /** After a fault, the last one that held is the evidence. @returns {Promise<Receipt>} */
  async receipt() {
    const [{ checker }, kept] = [this.history, this.safeguards.keptReceipt];
    const evidence = this.safeguards.stored.get("other") ?? kept;
    if (evidence && checker.faults.length > 0) return evidence;
    const { receipt } = await this.session.request(this.about("receipt"));
    if (this.#incoming === this.history) this.safeguards.checkReceipt(receipt);
    if (checker.faults.length === 0) this.safeguards.keep(receipt);
    this.onChange();
    return receipt;
  }

  /** @param {string} name used if this browser is no guest yet */
  async join(name) {
    await this.session.enrol(name);
    this.#isJoining = true;
    try {
      await this.session.request(this.about("join"));
      // The address may now be copied without giving a seat away.
      window.history.replaceState(null, "", location.pathname);
      this.#code = null;
      await this.viewAs();
    } finally {
      this.#isJoining = false;
    }
  }

  /** @param {Json} partial @returns {Promise<Choice>} */
  options(partial) {
    return this.#choices.after(partial);
  }

  /** @param {Json} command @param {string} [prompt] */
  async send(command, prompt = "") {
    const isSigned = this.signer.own && !CREATORS_OWN.includes(command.type);
    const signing = isSigned ? this.#signing : undefined;
    const request = this.about("command", { prompt, command });
    const { number } = await this.session.outbox.send(request, signing);
    if (signing) await this.signer.awaitResolution(number);
  }

  /** A line that the end of the battle overtakes is not lost. @param {string} text */
  async say(text) {
    try {
      if (!this.history.latest.outcome) return await this.send({ type: "chat", text });
    } catch (error) {
      if (!(error instanceof Refused && error.code === "ended")) throw error;
    }
    await this.postgame.say(text);
  }

  /** @param {number} record @returns {Promise<Findings>} */
  async audit(record) {
    return (await this.session.request(this.about("audit", { record }))).audit;
  }

  /** @returns {Promise<Review>} */
  async review() {
    return (await this.session.request(this.about("review"))).review;
  }

  /** Gives the new battle's id. @param {Json} fields @returns {Promise<string>} */
  async practice(fields) {
    return (await this.session.request(this.about("practice", fields))).log;
  }

  reference() {
    this.#reference ??= this.session.reference(this.#firstSnapshot?.view.ruleset ?? "");
    return this.#reference;
  }

  /** @param {string} [what] an export, in place of the log */
  file(what) {
    return this.session.download(this.about("download", { export: what }));
  }

  /** It never holds a seat's code, unless given one. @param {URLSearchParams} query */
  linkTo(query, code = this.#watchCode) {
    const url = new URL(`/battles/${this.log}`, this.session.address);
    return Object.assign(url, { search: String(query), hash: code ?? "" }).href;
  }
}
