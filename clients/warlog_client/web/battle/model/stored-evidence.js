// What a player's browser holds the server to, kept so that a reload cannot make it forget.
import { randomHex } from "web/proof/bytes.js";
import { recall, remember } from "web/ui/storage.js";
import { bytesToHex } from "web/vendor/libraries.js";

/** @import {Checker} from "web/proof/checker.js" */
/** @import {History} from "web/battle/model/history.js" */
/**
 * `other` is a receipt that the log does not bear out, `refused` the ids of signed commands, and
 * `answered` the last declaration that was answered in good time. The player has `read` so many warnings.
 * @typedef {{receipt: Receipt, other: Receipt, refused: string[], answered: number,
 *   warnings: string[], read: number}} Kept
 */

export class StoredEvidence {
  #name;
  #guest;

  /** @param {string} log @param {string | null} guest */
  constructor(log, guest) {
    this.#name = `battle.${log}.${guest}`;
    this.#guest = guest;
  }

  /** @template {keyof Kept} K @param {K} what @returns {Kept[K] | null} */
  get(what) {
    return recall(`${this.#name}.${what}`);
  }

  /** False if it will not outlast the page.
   * @template {keyof Kept} K @param {K} what @param {Kept[K]} value */
  set(what, value) {
    return remember(`${this.#name}.${what}`, value);
  }

  /** Fresh entropy, noted with the commitment that it answers. Each value has an entry of its
   * own, since two tabs may both send one. @param {Checker} checker */
  drawEntropy(checker) {
    const value = randomHex(32);
    // In this order, so that another tab never sees the second without the first.
    remember(`${this.#name}.sent.${value}`, true);
    remember(`${this.#name}.commitment`, bytesToHex(checker.commitment));
    return value;
  }

  /** Whether the seat's entropy is this browser's. It objects if it should be, and is not.
   * @param {History} history @param {number} seat */
  checkEntropy(history, seat) {
    const { checker } = history;
    const [seen, logged] = [recall(`${this.#name}.commitment`), checker.entropy.get(seat)];
    if (seen === null) return false;
    if (seen !== bytesToHex(checker.commitment)) {
      checker.addFault(0, "it commits to another secret than when you gave your entropy");
      return false;
    }
    if (logged === undefined) return false;
    if (recall(`${this.#name}.sent.${logged}`)) return true;
    const record = checker.entropyRecords.get(seat) ?? 0;
    // A tournament's seat may have been on another device at the time.
    if (history.viewAt(record).seats[seat].guest !== this.#guest) return false;
    const reason =
      "other entropy than this browser's was logged for your seat. Unless you joined from " +
      "another device at the same moment, do not trust these dice";
    checker.addFault(record, reason);
    return false;
  }
}
