// A battle on the server: following it from record 0, resuming after a drop, and playing in it.
import { Refused } from "../net/link.js";
import { fromBase64, randomHex, same, toBase64 } from "../proof/bytes.js";
import { isFree } from "../ui/words.js";
import { History } from "./history.js";
import { Memory } from "./memory.js";

/** @import {Session} from "../net/session.js" */
/** @import {Choice, Findings, Json, Receipt, View, Viewer} from "../types.js" */

const RECEIPT_EVERY = 50;
const OTHER_PAGE_MILLISECONDS = 8000;

export class LiveBattle {
  /** Set by `viewAs`. */
  history = /** @type {History} */ ({});
  /** @type {Viewer} */
  viewer = "spectator";
  /** @type {number | null} */
  start = null;
  /** The seat that this guest could take. @type {number | null} */
  vacancy = null;
  /** @type {{seat: number, code: string}[]} */
  invitations = [];
  /** This browser gave its seat's entropy, and saw it logged unchanged. */
  gaveEntropy = false;
  /** Why it can no longer be followed. */
  halted = "";
  onChange = () => {};
  /** @type {(loaded: number, total: number) => void} */
  onProgress = () => {};

  #code = location.hash.slice(1, 65) || null;
  /** @type {string | null} */
  #watchCode = null;
  /** What frames go into. It is shown once it has caught up. @type {History | undefined} */
  #incoming;
  /** @type {{number: number, view: View} | undefined} */
  #glimpse;
  /** @type {Viewer | undefined} */
  #wanted;
  #isJoining = false;
  #entropyDelay = 0;
  /** @type {number | undefined} */
  #entropyTimer;

  /** @param {Session} session @param {string} log */
  constructor(session, log) {
    this.session = session;
    this.log = log;
    session.link.onPush = (push) => push.log === log && this.#receive(push);
    session.link.onReconnect = () => this.#resume();
  }

  /** This guest's own seat, whichever view is being shown. */
  get seat() {
    return this.#seatAmong(this.history.latest.seats);
  }

  /** @param {View["seats"]} seats */
  #seatAmong(seats) {
    const seat = seats.findIndex(({ guest }) => guest === this.session.welcome.guest);
    return seat < 0 ? null : seat;
  }

  /** @param {string} type @param {Json} [fields] */
  #about(type, fields) {
    return { type, log: this.log, invitation: this.#code, ...fields };
  }

  /** By default: a player's own view, and everything once the battle is over.
   * @param {Viewer} [viewer] */
  async viewAs(viewer) {
    const { link, welcome } = this.session;
    if (!this.#glimpse) await link.request(this.#about("follow"));
    const { seats, outcome } = this.history.latest ?? this.#glimpse?.view ?? { seats: [] };
    const own = this.#seatAmong(seats);
    const isAllowed = outcome && (typeof viewer !== "number" || viewer in seats);
    const wanted = isAllowed ? (viewer ?? "all") : (own ?? "spectator");
    if (this.#wanted === wanted) return;
    this.#wanted = wanted;
    // Read first: another tab may soon keep one for a record that this one has yet to get.
    const [{ receipt }, earlier] = [this.#memory, this.history.witness];
    const reply = await link.request(this.#about("follow", { start: 0, viewer: wanted }));
    if (this.#wanted !== wanted || !this.#incoming) return;
    [this.history, this.viewer, this.#wanted] = [this.#incoming, wanted, undefined];
    [this.vacancy, this.#watchCode] = [reply.vacancy, reply.watch_code];
    if (earlier) this.history.witness.continueFrom(earlier);
    if (receipt?.key === welcome.key) this.history.witness.addReceipt(receipt);
    if (own !== null && !outcome)
      this.invitations = (await link.request(this.#about("join"))).invitations;
    this.#changed();
  }

  async #resume() {
    const history = this.history;
    // A load that is under way is sent again by itself.
    if (!history.latest || this.#wanted !== undefined || history.latest.outcome) return;
    const head = () => ({
      number: history.number,
      hash: toBase64(history.witness.hashes[history.number]),
    });
    try {
      await this.session.link.request(() =>
        this.#about("follow", { after: head(), viewer: this.viewer }),
      );
      this.halted = "";
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (["diverged", "unknown_log"].includes(error.code)) {
        const reason =
          "the server no longer has this record. It may have been restored from a backup";
        history.witness.object(history.number, reason);
      }
      this.halted = error.message;
    }
    this.onChange();
  }

  /** @param {Json} push */
  #receive(push) {
    if (push.type === "snapshot") {
      this.#glimpse ??= { number: push.number, view: push.view };
      if (!push.opening) return;
      const opening = { hash: fromBase64(push.hash), bytes: fromBase64(push.opening), parts: [] };
      this.#incoming = new History(this.log, this.session.welcome.key, opening, push.view);
    } else if (push.type === "frame" && this.#incoming) {
      if (!this.#add(this.#incoming, push)) return;
      if (this.#incoming === this.history) this.#changed();
      else this.onProgress(push.number, this.#glimpse?.number ?? 0);
    }
  }

  /** False for a record that came before, as one may around a reconnection.
   * @param {History} history @param {Json} frame */
  #add(history, frame) {
    const [{ witness }, hash] = [history, fromBase64(frame.hash)];
    if (frame.number <= history.number && same(witness.hashes[frame.number], hash)) return false;
    /** @type {[number, Uint8Array][]} */
    const parts = frame.part ? [[history.latest.seat ?? 0, fromBase64(frame.part)]] : [];
    const { lines, patch, view } = frame;
    const partsDue = Number(typeof history.latest.seat === "number");
    history.add({ hash, bytes: fromBase64(frame.record), parts, partsDue }, { lines, patch, view });
    if (frame.seal) witness.addReceipt(frame.seal);
    witness.insistOnSeal();
    if (history.latest.outcome && !witness.secret) {
      witness.object(history.number, "the battle is shown as over, but no record ends it");
    }
    return true;
  }

  #changed() {
    const { latest, number, witness } = this.history;
    const { seat, vacancy } = this;
    if (vacancy !== null && (latest.status !== "open" || latest.seats[vacancy].guest)) {
      this.#findVacancy();
    }
    if (seat !== null && this.viewer === "spectator" && !latest.outcome && !this.#isJoining) {
      // The seat was taken in another tab or on another device, which gives the entropy too.
      this.#entropyDelay = OTHER_PAGE_MILLISECONDS;
      this.viewAs().catch(() => {});
    } else if (seat !== null) {
      this.gaveEntropy = this.#memory.checkEntropy(witness, seat);
      if (witness.faults.length === 0) this.#holdToAccount(seat, number);
    }
    this.onChange();
  }

  /** @param {number} seat @param {number} number */
  #holdToAccount(seat, number) {
    const { receipt } = this.history.witness;
    if (receipt?.final) this.#memory.receipt = receipt;
    else if (number % RECEIPT_EVERY === 0) this.receipt().catch(() => {});
    if (this.viewer !== seat) return;
    this.#entropyTimer ??= setTimeout(() => {
      const { latest, witness } = this.history;
      const prompt = latest.prompts.find((one) => one.seat === seat && one.kind === "entropy");
      if (!prompt) return;
      // If it is refused, whatever was logged in its place is checked when it comes.
      this.send({ type: "entropy", value: this.#memory.drawEntropy(witness) }, prompt.id).catch(
        () => {},
      );
    }, this.#entropyDelay);
  }

  #findVacancy() {
    const { seats, status } = this.history.latest;
    const free = seats.findIndex(isFree);
    this.vacancy = this.#code || free < 0 || status !== "open" ? null : free;
  }

  get #memory() {
    return new Memory(this.log, this.session.welcome.guest);
  }

  /** After a fault, the last one that held is the evidence. @returns {Promise<Receipt>} */
  async receipt() {
    const { witness } = this.history;
    const kept = this.#memory.receipt;
    if (kept && witness.faults.length > 0) return kept;
    const { receipt } = await this.session.link.request(this.#about("receipt"));
    if (this.#incoming === this.history) witness.addReceipt(receipt);
    if (witness.faults.length === 0) this.#memory.receipt = receipt;
    this.onChange();
    return receipt;
  }

  /** @param {string} name used if this browser is no guest yet */
  async join(name) {
    await this.session.enrol(name);
    this.#isJoining = true;
    try {
      await this.session.link.request(this.#about("join"));
      // The address may now be copied without giving a seat away.
      window.history.replaceState(null, "", location.pathname);
      this.#code = null;
      await this.viewAs();
    } finally {
      this.#isJoining = false;
    }
  }

  /** @param {Json} partial @returns {Promise<Choice>} */
  async options(partial) {
    return (await this.session.link.request({ type: "options", log: this.log, partial })).choice;
  }

  /** @param {Json} command @param {string} [prompt] */
  async send(command, prompt = "") {
    const id = randomHex(9);
    await this.session.link.request({ type: "command", log: this.log, id, prompt, command });
  }

  /** @param {number} record @returns {Promise<Findings>} */
  async audit(record) {
    return (await this.session.link.request(this.#about("audit", { record }))).audit;
  }

  async file() {
    /** @type {Uint8Array<ArrayBuffer>[]} */
    let pieces = [];
    await this.session.link.request(this.#about("download"), ({ offset, data }) => {
      if (offset === 0) pieces = [];
      pieces.push(fromBase64(data));
    });
    return pieces;
  }

  /** It never holds a seat's code, unless given one. @param {URLSearchParams} query */
  linkTo(query, code = this.#watchCode) {
    const url = new URL(`/battles/${this.log}`, this.session.address);
    return Object.assign(url, { search: String(query), hash: code ?? "" }).href;
  }
}
