// What a log proves of each player's moves and rolls, and what weakens that. It counts as
// `warlog verify` does.

import { bytesToHex } from "web/vendor/libraries.js";

/** @import {Marks} from "web/proof/pledges.js" */
/**
 * @typedef {{kind: "unsigned" | "key_changed" | "handover" | "missed" | "timeout" | "reseated"
 *   | "restored" | "other_history", seat?: number, proof?: OtherHistory}} Caveat
 * @typedef {{key?: string, moves: number, signed: number, timeouts: number, keyChanges: number,
 *   witnessed: number, missed: number, signers: Set<string | undefined>, guest?: string,
 *   wasHeld?: boolean}} Player
 */

export class Players {
  /** @type {Caveat[]} */
  caveats = [];
  /** @type {Map<number, Player>} */
  #players = new Map();

  /** @param {number} seat @returns {Player} */
  of(seat) {
    const counts = { moves: 0, signed: 0, timeouts: 0, keyChanges: 0, witnessed: 0, missed: 0 };
    const player = this.#players.get(seat) ?? { ...counts, signers: new Set() };
    this.#players.set(seat, player);
    return player;
  }

  /** Gives this record's caveats.
   * @param {LogRecord} record @param {Marks} marks @param {number} rolls its open ones
   * @param {(seat: number) => boolean} hasLeft */
  add(record, marks, rolls, hasLeft) {
    const [{ seat, answers = [] }, { missing = [] }, before] = [record, marks, this.caveats.length];
    if (seat !== undefined && record.resolves === undefined) {
      this.#addKey(seat, record, marks);
      this.#addMove(this.of(seat), record);
    }
    if (record.restored) this.caveats.push({ kind: "restored" });
    for (const seat of missing) this.caveats.push({ kind: "missed", seat });
    for (const event of record.events ?? []) this.#addEvent(event);
    for (const [seat, player] of this.#players) {
      if (answers.some((one) => one.seat === seat)) player.witnessed += missing.length ? 0 : rolls;
      else if (missing.includes(seat) || (player.key && !hasLeft(seat))) player.missed += rolls;
    }
    return this.caveats.slice(before);
  }

  /** @param {number} seat @param {LogRecord} record @param {Marks} marks */
  #addKey(seat, { pledge, handover }, { replacedKey }) {
    const [player, change] = [this.of(seat), pledge ?? handover];
    if (!change) return;
    const key = change.key && bytesToHex(change.key);
    if (key !== player.key && (player.key || player.keyChanges)) {
      player.keyChanges++;
      // A key that was given up may come back.
      const isStrange = player.key || !player.signers.has(key);
      if (handover && !replacedKey) this.caveats.push({ kind: "handover", seat });
      else if (isStrange) this.caveats.push({ kind: "key_changed", seat });
    }
    player.key = key;
    const proof = pledge?.other_history;
    if (proof) this.caveats.push({ kind: "other_history", seat, proof });
  }

  /** @param {Player} player @param {LogRecord} record */
  #addMove(player, { move, pledge, handover, command, fault }) {
    const isSeating = player.guest === undefined && command?.type === "sit";
    if ((!move && (pledge || handover)) || isSeating || fault) return;
    player.moves++;
    if (!move?.signature) return;
    player.signed++;
    player.signers.add(player.key);
  }

  /** @param {Json} event */
  #addEvent({ type, seat, guest = "", entropy }) {
    if (type === "dice_fixed") {
      for (const seat of entropy.keys()) {
        if (!this.of(seat).key) this.caveats.push({ kind: "unsigned", seat });
      }
    } else if (type === "timed_out") {
      this.of(seat).timeouts++;
      if (this.of(seat).key) this.caveats.push({ kind: "timeout", seat });
    } else if (type === "seated" || type === "reseated") {
      const player = this.of(seat);
      // A player's first coming takes the seat from nobody.
      const wasHeld = player.wasHeld || (type === "reseated" && player.moves);
      if (wasHeld && guest !== player.guest) this.caveats.push({ kind: "reseated", seat });
      player.guest = guest;
      player.wasHeld ||= !isVacant(guest);
    }
  }
}

/** A tournament or campaign seats its entrants before they come. @param {string} guest */
const isVacant = (guest) => !guest || guest.startsWith("entrant-");
