// Asking the server what would become of commands, so that nothing is offered that it would refuse.

import { redraw } from "web/ui/render.js";

/** @import {Session} from "web/net/session.js" */

const MOST_AT_ONCE = 64;

export class Trials {
  /** By command, with the record at which it was asked.
   * @type {Map<string, {number: number, trial: Trial}>} */
  #known = new Map();
  /** @type {Set<string>} */
  #wanted = new Set();
  #isAsking = false;
  #live;
  #wantsChoices;

  /** @param {{session: Session, log: string, number: number}} live */
  constructor(live, wantsChoices = false) {
    this.#live = live;
    this.#wantsChoices = wantsChoices;
  }

  /** The latest answer, if any. Call it whenever that is drawn, and it keeps up with the log.
   * @param {Json} command */
  of(command) {
    const key = JSON.stringify(command);
    const known = this.#known.get(key);
    if (known?.number !== this.#live.number) {
      this.#wanted.add(key);
      queueMicrotask(() => this.#catchUp());
    }
    return known?.trial;
  }

  /** What is drawn may be about to change. */
  get isBehind() {
    return this.#wanted.size > 0;
  }

  /** @param {Json} command */
  allows(command) {
    const trial = this.of(command);
    return !!trial && !trial.refusal;
  }

  /** @param {Json[]} commands @returns {Promise<Trial[]>} */
  async ask(commands) {
    const { session, log } = this.#live;
    const trials = [];
    for (let at = 0; at < commands.length; at += MOST_AT_ONCE) {
      const some = commands.slice(at, at + MOST_AT_ONCE);
      const request = { type: "try", log, commands: some, choices: this.#wantsChoices };
      // With no answer, all is offered: the command itself is still judged.
      const unjudged = () => ({ trials: some.map(() => ({ choices: {}, most: {} })) });
      trials.push(...(await session.request(request).catch(unjudged)).trials);
    }
    return trials;
  }

  async #catchUp() {
    if (this.#isAsking || !this.#wanted.size) return;
    const [keys, { number }] = [[...this.#wanted], this.#live];
    this.#isAsking = true;
    const trials = await this.ask(keys.map((key) => JSON.parse(key)));
    for (const [at, key] of keys.entries()) this.#known.set(key, { number, trial: trials[at] });
    this.#isAsking = false;
    // Drawing asks again for whatever is still wanted.
    this.#wanted.clear();
    redraw();
  }
}
