// Holding the server to account while a battle runs: a player's entropy, and receipts.
import { Memory } from "./memory.js";

/** @import {Witness} from "../proof/witness.js" */
/** @import {Receipt} from "../types.js" */
/** @import {LiveBattle} from "./live.js" */

const RECEIPT_EVERY = 50;

export class Safeguards {
  /** This browser gave its seat's entropy, and saw it logged unchanged. */
  gaveEntropy = false;
  /** How long to leave the entropy to another page of this guest's. */
  entropyDelay = 0;
  /** @type {Set<number>} */
  #seatsServed = new Set();
  /** Checks of records that a spectator who is held behind has yet to be sent.
   * @type {{number: number, check: (witness: Witness) => void}[]} */
  #waiting = [];
  #battle;

  /** @param {LiveBattle} battle */
  constructor(battle) {
    this.#battle = battle;
  }

  get #memory() {
    return new Memory(this.#battle.log, this.#battle.session.welcome.guest);
  }

  get keptReceipt() {
    return this.#memory.receipt;
  }

  /** @param {Receipt} receipt */
  keep(receipt) {
    const kept = this.keptReceipt;
    const isStepBack = this.#battle.delay && kept && kept.number > receipt.number;
    if (!isStepBack) this.#memory.receipt = receipt;
  }

  /** @param {Receipt} receipt */
  checkReceipt(receipt) {
    this.#waiting.push({ number: receipt.number, check: (witness) => witness.addReceipt(receipt) });
    this.#checkWhatHasCome();
  }

  /** Fetching a battle again clears no fault. @param {Witness} earlier from before that */
  checkAgainst(earlier) {
    const { witness } = this.#battle.history;
    for (const { record, reason } of earlier.faults) witness.object(record, reason);
    this.#waiting.push({ number: earlier.number, check: (later) => later.continueFrom(earlier) });
    this.#checkWhatHasCome();
  }

  #checkWhatHasCome() {
    const { history, delay } = this.#battle;
    for (const one of this.#waiting.splice(0)) {
      if (delay && one.number > history.number) this.#waiting.push(one);
      else one.check(history.witness);
    }
  }

  /** Call it when the history has changed. */
  update() {
    const { seat, viewer, history } = this.#battle;
    const { witness, number } = history;
    this.#checkWhatHasCome();
    this.gaveEntropy = seat !== null && this.#memory.checkEntropy(history, seat);
    if (seat === null || witness.faults.length > 0) return;
    if (witness.receipt?.final) this.keep(witness.receipt);
    else if (number % RECEIPT_EVERY === 0) this.#battle.receipt().catch(() => {});
    if (viewer !== seat || this.#seatsServed.has(seat)) return;
    this.#seatsServed.add(seat);
    setTimeout(() => this.#giveEntropy(seat), this.entropyDelay);
  }

  /** @param {number} seat */
  #giveEntropy(seat) {
    const { latest, witness } = this.#battle.history;
    const prompt = latest.prompts.find((one) => one.seat === seat && one.kind === "entropy");
    if (!prompt) return;
    const command = { type: "entropy", value: this.#memory.drawEntropy(witness) };
    // If it is refused, whatever was logged in its place is checked when it comes.
    this.#battle.send(command, prompt.id).catch(() => this.#seatsServed.delete(seat));
  }
}
