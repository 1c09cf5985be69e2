// This browser's share in a tournament's or campaign's dice, and its check that the share was used.

import { ORGANISER } from "web/hosted/user.js";
import { Refused } from "web/net/connection.js";
import { randomHex } from "web/proof/bytes.js";
import { redraw } from "web/ui/render.js";
import { recall, remember } from "web/ui/storage.js";

/** @import {LiveHost} from "web/hosted/live.js" */
/** @typedef {{commitment: string, value: string, fault?: string}} Given */

export class Entropy {
  /** @type {Set<number>} */
  #tried = new Set();
  #live;

  /** @param {LiveHost} live */
  constructor(live) {
    this.#live = live;
  }

  /** By seat. It is kept, so that a reload forgets no fault. @returns {Record<string, Given>} */
  get #given() {
    return recall(`entropy.${this.#live.log}`) ?? {};
  }

  /** @param {number | string} seat @param {Given} entry */
  #note(seat, entry) {
    remember(`entropy.${this.#live.log}`, { ...this.#given, [seat]: entry });
    redraw();
  }

  get fault() {
    const given = Object.values(this.#given);
    return given.some(({ commitment }) => commitment !== this.#live.commitment)
      ? "The server commits to other dice than when this browser added its share to them."
      : given.find(({ fault }) => fault)?.fault;
  }

  /** Once for each of the user's seats. @param {HostUser} user */
  async give({ isOrganiser, official, entrant }) {
    if (isOrganiser) await this.#giveFor(ORGANISER, official?.code);
    if (entrant) await this.#giveFor(entrant.number, entrant.code);
  }

  /** @param {number} seat @param {string | undefined} code */
  async #giveFor(seat, code) {
    const live = this.#live;
    if (live.view.status !== "open" || this.#tried.has(seat) || this.#given[seat]) return;
    this.#tried.add(seat);
    const [{ commitment }, value] = [live, randomHex(32)];
    try {
      const record = await live.record(await live.send({ type: "entropy", value }, code));
      const isLogged = record?.events.some(
        (event) => event.type === "entropy" && event.seat === seat && event.value === value,
      );
      const fault = isLogged
        ? undefined
        : "This browser's share of the dice was swapped for another.";
      this.#note(seat, { commitment, value, fault });
    } catch (error) {
      // Another device has given this seat's, or the start has just come.
      if (!(error instanceof Refused && error.code === "wrong_phase")) throw error;
    }
  }

  /** @param {HostRecord} record */
  check({ events }) {
    const fixed = events.find(({ type }) => type === "dice_fixed");
    if (!fixed) return;
    for (const [seat, entry] of Object.entries(this.#given)) {
      if (fixed.entropy[seat] === entry.value) continue;
      this.#note(seat, { ...entry, fault: "The dice were made without this browser's share." });
    }
  }
}
