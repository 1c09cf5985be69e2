// A tournament or campaign, followed from the present. Earlier records and history are fetched if wanted.

import { Pager } from "web/hosted/pager.js";
import { Trials } from "web/hosted/trials.js";
import { patched } from "web/net/patch.js";
import { fromBase64, same } from "web/proof/bytes.js";
import { redraw } from "web/ui/render.js";
import { concatBytes, decodeMsgpack, sha256 } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */

const PAGE = 100;

/** @template {HostView} [V=HostView] */
export class LiveHost {
  /** Set by `follow`. */
  view = /** @type {V} */ ({});
  number = -1;
  commitment = "";
  /** Every record after `since`, in order. @type {HostRecord[]} */
  records = [];
  since = 0;
  /** Why it can no longer be followed. */
  halted = "";
  /** What this browser has found wrong with the log. */
  fault = "";
  onChange = () => {};
  /** @type {(record: HostRecord) => void} */
  onRecord = () => {};

  /** Where the frames have got to. It is behind while earlier ones are fetched. */
  #arriving = {
    view: this.view,
    number: -1,
    hash: new Uint8Array(),
    since: 0,
    records: this.records,
  };
  /** By what was asked for, since the last snapshot. @type {Map<string, Pager>} */
  #pages = new Map();
  /** @type {number | undefined} */
  #edition;
  /** Text has been removed, so the next snapshot is news whatever its hash. */
  #isStale = false;

  /** @param {Session} session @param {HostKind} kind @param {string} log */
  constructor(session, kind, log) {
    this.session = session;
    this.kind = kind;
    this.log = log;
    this.trials = new Trials(this);
    session.connection.listen(log, (push) => this.#receive(push));
  }

  /** @param {number} [start] */
  async follow(start) {
    const request = { type: "follow", log: this.log, start, paged: true };
    const { edition } = await this.session.request(request);
    const isMissed = start === undefined && (this.#edition ?? edition) !== edition;
    [this.halted, this.#edition] = ["", edition];
    this.#publish();
    if (isMissed) this.#heedRemoval();
  }

  #heedRemoval() {
    this.#isStale = true;
    this.resume(this.#arriving.since);
  }

  /** @param {number} [start] */
  async resume(start) {
    await this.follow(start).catch((refusal) => {
      this.halted = refusal.message;
    });
    redraw();
  }

  /** Whether fewer records are here than a reader of the log would expect. */
  get lacksRecords() {
    return this.since > 0 && this.records.length < PAGE;
  }

  fetchEarlier() {
    return this.follow(Math.max(0, this.since - PAGE));
  }

  /** @param {number} number */
  async record(number) {
    if (number <= this.since) await this.follow(number - 1);
    return this.records.find((record) => record.number === number);
  }

  /** Brings the latest of some history into the view. Call it whenever that is drawn.
   * @param {Json} which fields of a `history` request */
  history(which) {
    const key = JSON.stringify(which);
    const pages = this.#pages.get(key) ?? new Pager((before) => this.#fetch({ before, ...which }));
    this.#pages.set(key, pages);
    return pages;
  }

  /** @param {Json} which */
  async #fetch(which) {
    const page = await this.session.request({ type: "history", log: this.log, ...which });
    const part = this.kind === "campaign" ? "history" : "matches";
    this.#arriving.view = patched(this.#arriving.view, { [part]: page.entries });
    this.#publish();
    return page.before;
  }

  /** @param {Json} push */
  #receive(push) {
    if (push.type === "snapshot") this.#restart(push);
    else if (push.type === "rewritten") this.#heedRemoval();
    else if (push.type === "deleted") location.reload();
    else if (push.type === "frame" && push.number > this.#arriving.number) this.#add(push);
    if (this.number >= 0 && this.#arriving.number >= this.number) this.#publish();
  }

  /** @param {Json} snapshot */
  #restart({ view, number, hash, dice }) {
    this.commitment = dice.commitment;
    if (same(fromBase64(hash), this.#arriving.hash) && !this.#isStale) return;
    this.#isStale = false;
    this.#arriving = { view, number, hash: fromBase64(hash), since: number, records: [] };
    this.#pages.clear();
  }

  /** @param {Json} frame */
  #add({ number, patch, view, lines, ...frame }) {
    const before = this.#arriving;
    const [hash, bytes] = [fromBase64(frame.hash), fromBase64(frame.record)];
    if (!same(sha256(concatBytes(before.hash, bytes)), hash)) {
      this.fault ||= `Record ${number} does not follow from the one before it.`;
    }
    const { time, events = [] } = /** @type {LogRecord} */ (decodeMsgpack(bytes));
    const record = { number, time, lines, events };
    before.records.push(record);
    this.#arriving = { ...before, number, hash, view: view ?? patched(before.view, patch) };
    this.onRecord(record);
  }

  #publish() {
    const { view, number, since, records } = this.#arriving;
    Object.assign(this, { view, number, since, records });
    this.onChange();
    redraw();
  }

  /** Gives its record. @param {Json} command @param {string | undefined} code
   * @returns {Promise<number>} */
  async send(command, code) {
    return (await this.session.outbox.send({ log: this.log, command, invitation: code })).number;
  }

  /** @param {string} name @param {string | undefined} code */
  download(name, code) {
    const { session, log } = this;
    return session.download({ type: "download", log, export: name, invitation: code });
  }

  /** @param {string} [code] */
  linkTo(code) {
    const url = new URL(`/${this.kind}s/${this.log}`, this.session.address);
    return Object.assign(url, { hash: code ?? "" }).href;
  }
}
