// Holding the server to account while a battle runs: a player's entropy, and receipts.
import { StoredEvidence } from "web/battle/model/stored-evidence.js";

/** @import {Checker} from "web/proof/checker.js" */
/**
 * @typedef {import("web/battle/model/host.js").Followed & {viewer: Viewer, delay: number,
 *   receipt: () => Promise<Receipt>, send: (command: Json, prompt: string) => Promise<void>}} Played
 */

const RECEIPT_EVERY = 50;

export class Safeguards {
  /** This browser gave its seat's entropy, and saw it logged unchanged. */
  gaveEntropy = false;
  /** How long to leave the entropy to another page of this guest's. */
  entropyDelay = 0;
  /** @type {Set<number>} */
  #seatsServed = new Set();
  /** Checks of records that a spectator who is held behind has yet to be sent.
   * @type {{number: number, check: (checker: Checker) => void}[]} */
  #waiting = [];
  #battle;

  /** @param {Played} battle */
  constructor(battle) {
    this.#battle = battle;
  }

  get #stored() {
    return new StoredEvidence(this.#battle.log, this.#battle.session.welcome.guest);
  }

  get keptReceipt() {
    return this.#stored.receipt;
  }

  /** @param {Receipt} receipt */
  keep(receipt) {
    const kept = this.keptReceipt;
    const isStepBack = this.#battle.delay && kept && kept.number > receipt.number;
    if (!isStepBack) this.#stored.receipt = receipt;
  }

  /** @param {Receipt} receipt */
  checkReceipt(receipt) {
    this.#waiting.push({ number: receipt.number, check: (checker) => checker.addReceipt(receipt) });
    this.#checkWhatHasCome();
  }

  /** Fetching a battle again clears no fault. @param {Checker} earlier from before that */
  checkAgainst(earlier) {
    const { checker } = this.#battle.history;
    for (const { record, reason } of earlier.faults) checker.addFault(record, reason);
    this.#waiting.push({ number: earlier.number, check: (later) => later.continueFrom(earlier) });
    this.#checkWhatHasCome();
  }

  #checkWhatHasCome() {
    const { history, delay } = this.#battle;
    for (const one of this.#waiting.splice(0)) {
      if (delay && one.number > history.number) this.#waiting.push(one);
      else one.check(history.checker);
    }
  }

  /** Call it when the history has changed. */
  update() {
    const { seat, viewer, history } = this.#battle;
    const { checker, number } = history;
    this.#checkWhatHasCome();
    this.gaveEntropy = seat !== null && this.#stored.checkEntropy(history, seat);
    if (seat === null || checker.faults.length > 0) return;
    if (checker.receipt?.final) this.keep(checker.receipt);
    else if (number % RECEIPT_EVERY === 0) this.#battle.receipt().catch(() => {});
    if (viewer !== seat || this.#seatsServed.has(seat)) return;
    this.#seatsServed.add(seat);
    setTimeout(() => this.#giveEntropy(seat), this.entropyDelay);
  }

  /** @param {number} seat */
  #giveEntropy(seat) {
    const { latest, checker } = this.#battle.history;
    const prompt = latest.prompts.find((one) => one.seat === seat && one.kind === "entropy");
    if (!prompt) return;
    const command = { type: "entropy", value: this.#stored.drawEntropy(checker) };
    // If it is refused, whatever was logged in its place is checked when it comes.
    this.#battle.send(command, prompt.id).catch(() => this.#seatsServed.delete(seat));
  }
}
