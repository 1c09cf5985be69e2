// Which lesson of a guide a battle has reached, and which option it points at.

import { distance, least } from "web/board/geometry.js";

/** @import {History} from "web/battle/model/history.js" */

/** @param {unknown} one @param {unknown} other */
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * Worked out from the log. `since` is the record that ended the lesson before.
 * @param {Lesson[]} lessons @param {History} history
 * @param {Record<number, number>} passed by lesson, the record at which it was read or skipped
 */
export function placeIn(lessons, { chapters, latest }, passed) {
  let [since, isCutShort] = [0, false];
  for (const [index, { until, opens }] of lessons.entries()) {
    /** @param {Json} event */
    const ends = (event) =>
      Object.entries(until ?? {}).every(([name, value]) => isSame(event[name], value));
    const end = until && chapters.slice(since).find(({ record }) => record.events?.some(ends));
    if (isCutShort && !opens) continue;
    if (until && index in passed) since = passed[index];
    else if (end) since = end.number;
    else if (until && latest.outcome) isCutShort = true;
    else if (!(index in passed)) return { index, since, isCutShort };
  }
  return { index: lessons.length, since, isCutShort };
}

/** The option that leads to the first of these that any leads to, as in the engine's guides.py.
 * @param {Json[]} commands @param {Choice} choice @param {Piece | undefined} piece the prompt's */
export function wayTo(commands, { options }, piece) {
  for (const { to, ...wanted } of commands) {
    if (piece && isSame([piece.cell, piece.facing], [to, wanted.facing])) continue;
    const found = options.filter(
      ({ command, done, group }) =>
        !group &&
        Object.entries(wanted).every(([name, value]) =>
          name in command ? isSame(command[name], value) : !done,
        ),
    );
    if (found.length) {
      return least(found, ({ command }) => (to && command.to ? distance(to, command.to) : 0.5));
    }
  }
  return undefined;
}
