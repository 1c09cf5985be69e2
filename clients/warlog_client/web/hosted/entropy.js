// This browser's share in a tournament's or campaign's dice, and its check that the share was used.

import { ORGANISER } from "web/hosted/types.js";
import { Refused } from "web/net/connection.js";
import { randomHex } from "web/proof/bytes.js";
import { redraw } from "web/ui/render.js";
import { recall, remember } from "web/ui/storage.js";

/** @import {LiveHost} from "web/hosted/live.js" */
/** @import {Act} from "web/hosted/types.js" */
/** @import {Visitor} from "web/hosted/visitor.js" */
/** @typedef {{commitment: string, value: string, fault?: string}} Gift */

export class Entropy {
  /** @type {Set<number>} */
  #tried = new Set();
  #live;

  /** @param {LiveHost} live */
  constructor(live) {
    this.#live = live;
  }

  /** By seat. It is kept, so that a reload forgets no fault. @returns {Record<string, Gift>} */
  get #gifts() {
    return recall(`entropy.${this.#live.log}`) ?? {};
  }

  /** @param {number | string} seat @param {Gift} gift */
  #note(seat, gift) {
    remember(`entropy.${this.#live.log}`, { ...this.#gifts, [seat]: gift });
    redraw();
  }

  get fault() {
    const gifts = Object.values(this.#gifts);
    return gifts.some(({ commitment }) => commitment !== this.#live.commitment)
      ? "The server commits to other dice than when this browser gave its entropy."
      : gifts.find(({ fault }) => fault)?.fault;
  }

  /** Once for each of the visitor's seats. @param {Visitor} visitor */
  async give({ isOrganiser, official, entrant }) {
    if (isOrganiser) await this.#giveFor(ORGANISER, official?.code);
    if (entrant) await this.#giveFor(entrant.number, entrant.code);
  }

  /** @param {number} seat @param {string | undefined} code */
  async #giveFor(seat, code) {
    const live = this.#live;
    if (live.view.status !== "open" || this.#tried.has(seat) || this.#gifts[seat]) return;
    this.#tried.add(seat);
    const [{ commitment }, value] = [live, randomHex(32)];
    try {
      const act = await live.act(await live.send({ type: "entropy", value }, code));
      const isLogged = act?.events.some(
        (event) => event.type === "entropy" && event.seat === seat && event.value === value,
      );
      const fault = isLogged ? undefined : "Other entropy than this browser's was logged for it.";
      this.#note(seat, { commitment, value, fault });
    } catch (error) {
      // Another device has given this seat's, or the start has just come.
      if (!(error instanceof Refused && error.code === "wrong_phase")) throw error;
    }
  }

  /** @param {Act} act */
  check({ events }) {
    const fixed = events.find(({ type }) => type === "dice_fixed");
    if (!fixed) return;
    for (const [seat, gift] of Object.entries(this.#gifts)) {
      if (fixed.entropy[seat] === gift.value) continue;
      this.#note(seat, { ...gift, fault: "The dice were fixed without this browser's entropy." });
    }
  }
}
