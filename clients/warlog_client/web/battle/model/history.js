// A battle from record 0 on, as one viewer sees it. Nothing gets in without being checked.

import { untold } from "web/battle/model/proof-words.js";
import { patched } from "web/net/patch.js";
import { Checker } from "web/proof/checker.js";
import { Players } from "web/proof/players.js";
import { isOut } from "web/ui/sides.js";

/** @import {CheckedRoll} from "web/proof/checker.js" */
/** @import {Marks} from "web/proof/pledges.js" */
/**
 * `step` is its place among the steps, or that of the next step.
 * @typedef {Presentation & {number: number, record: LogRecord, rolls: CheckedRoll[],
 *   marks: Marks, step: number, strength: number[], intervention?: Intervention, said?: Said,
 *   dispute?: Dispute}} Chapter
 */
/** One that follows the battle has its number in that `chat`, and no `record`.
 * @typedef {{seat: number, text: string, record?: number, chat?: number}} Said */
/** @typedef {{record: number, by: string, reason: string, narration?: string,
 *   verdict?: Ruling["verdict"]}} Intervention */

const CHECKPOINT_EVERY = 64;

export class History {
  /** @type {Chapter[]} */
  chapters = [];
  /** The records that there is something to show of: no declaration, and no bare pledge.
   * @type {number[]} */
  steps = [];
  /** @type {Said[]} */
  chat = [];
  /** The records that are a referee's doing. @type {Intervention[]} */
  interventions = [];
  players = new Players();
  /** The server's, in hex, over the last record. A seat is sent it. @type {string | undefined} */
  signature;
  /** @type {View[]} */
  #checkpoints = [];
  /** @type {Map<number, View>} */
  #recent = new Map();

  /** @param {string} log @param {string[]} keys @param {Entry} opening @param {View} view */
  constructor(log, keys, opening, view) {
    this.checker = new Checker(log, keys);
    this.latest = view;
    this.add(opening, { story: [], view });
  }

  get number() {
    return this.chapters.length - 1;
  }

  /** @param {Entry} entry @param {Presentation} presentation */
  add(entry, { story: told, patch, view }) {
    const [number, { record, rolls, marks }] = [this.chapters.length, this.checker.add(entry)];
    const open = rolls.filter(({ isSecret }) => !isSecret).length;
    const caveats = this.players.add(record, marks, open, (seat) => isOut(this.latest, seat));
    this.latest = view ?? patched(this.latest, patch ?? {});
    const story = [...told, ...untold(this.latest, caveats, told)];
    const strength =
      view || patch?.pieces ? strengthOf(this.latest) : this.chapters[number - 1].strength;
    const intervention = interventionIn(number, record);
    const spoken = eventIn(record, "said");
    const said = spoken && { seat: spoken.seat, text: spoken.text, record: number };
    const isDisputed = intervention?.verdict || eventIn(record, "disputed");
    const dispute = isDisputed ? this.latest.disputes?.at(-1) : undefined;
    const found = { marks, step: this.steps.length, strength, intervention, said, dispute };
    this.chapters.push({ number, record, rolls, story, patch, view, ...found });
    const isPlumbing = record.witnesses || (record.pledge && !record.move);
    if (!isPlumbing || story.length) this.steps.push(number);
    if (intervention) this.interventions.push(intervention);
    if (number % CHECKPOINT_EVERY === 0) this.#checkpoints.push(this.latest);
    if (said) this.chat.push(said);
    this.#keep(number, this.latest);
  }

  /** @param {number} number @returns {View} */
  viewAt(number) {
    const known = number >= this.number ? this.latest : this.#recent.get(number);
    if (known) return known;
    const checkpoint = Math.floor(number / CHECKPOINT_EVERY);
    const earlier = this.#recent.get(number - 1);
    let view = earlier ?? this.#checkpoints[checkpoint];
    for (let next = earlier ? number : checkpoint * CHECKPOINT_EVERY + 1; next <= number; next++) {
      view = this.chapters[next].view ?? patched(view, this.chapters[next].patch ?? {});
      this.#keep(next, view);
    }
    return view;
  }

  /** @param {number} number @param {View} view */
  #keep(number, view) {
    this.#recent.set(number, view);
    const [oldest] = this.#recent.keys();
    if (this.#recent.size > CHECKPOINT_EVERY) this.#recent.delete(oldest);
  }
}

/** @param {LogRecord} record @param {string} type */
const eventIn = ({ events }, type) => events?.find((event) => event.type === type);

/** @param {number} number @param {LogRecord} record @returns {Intervention | undefined} */
function interventionIn(number, record) {
  const ruling = eventIn(record, "judged")?.ruling;
  const { by, reason } = ruling ?? eventIn(record, "intervened") ?? {};
  const narration = eventIn(record, "narrated")?.text;
  return by && { record: number, by, reason, narration, verdict: ruling?.verdict };
}

/** The Health of each side that has players. @param {View} view */
function strengthOf(view) {
  const totals = Array(Math.max(...view.seats.map((seat) => seat.side)) + 1).fill(0);
  for (const { side, health } of Object.values(view.pieces)) {
    if (side in totals) totals[side] += health;
  }
  return totals;
}
