// A knockout's columns. Rounds that are not drawn yet have whoever is already through to them.

import { knockoutName, playersIn, resultOf } from "web/tournament/view.js";

/** Each place has an entrant, or words for why it has none.
 * @typedef {{places: (number | string)[], match?: TournamentMatch}} Box */
/** @typedef {{name: string, boxes: Box[]}} Column */

const BYE = "a bye";

/** @param {TournamentView} view @param {Round} round @param {number} table @returns {Box} */
function drawn(view, { tables, field }, table) {
  const match = view.matches[tables[table - 1] ?? 0];
  if (!match) return { places: ["no match"] };
  const [first, second = BYE] = playersIn(match);
  // Each is shown on the side that their line comes from, whatever their seat.
  const isTurned = second === field[2 * table - 2] || first === field[2 * table - 1];
  return { places: isTurned ? [second, first] : [first, second], match };
}

/** @param {TournamentView} view @param {Round[]} rounds @returns {Column[]} */
export function singleTree(view, rounds) {
  const columns = rounds.map((round) => round.tables.map((_, at) => drawn(view, round, at + 1)));
  for (let last = columns.at(-1) ?? []; last.length > 1; columns.push(last)) {
    const through = last.map(({ match }) => (match && resultOf(match)?.through) ?? "");
    last = Array.from({ length: last.length / 2 }, (_, index) => ({
      places: through.slice(2 * index, 2 * index + 2),
    }));
  }
  return columns.map((boxes) => ({ name: knockoutName(boxes.length), boxes }));
}

/** The winners' bracket with the grand final, and the losers'.
 * @param {TournamentView} view @param {Round[]} rounds @returns {Column[][]} */
export function doubleTrees(view, rounds) {
  /** @type {Map<string, Box & {tie: Tie}>} */
  const boxes = new Map();
  /** @param {Tie} tie @param {Feed} feed */
  const coming = (tie, { step, table, takes }) => {
    const from = /** @type {Box & {tie: Tie}} */ (boxes.get(`${step}/${table}`));
    const result = from.match && resultOf(from.match);
    if (from.places.length < 2 || (result && !result.through)) return BYE;
    if (result) {
      return from.places.find((one) => (one === result.through) === (takes === "winner")) ?? BYE;
    }
    if (from.tie.side === "final") return "if it is needed";
    return from.tie.side === tie.side ? "" : `${takes} of ${from.tie.name.toLowerCase()}`;
  };
  const isSettled = view.standings.filter(({ side }) => side !== "out").length < 2;
  /** @type {Record<string, Column>[]} */
  const [upper, lower] = [{}, {}];
  for (const tie of view.bracket ?? []) {
    const round = rounds.find(({ step }) => step === tie.step);
    const box = round
      ? drawn(view, round, tie.table)
      : { places: tie.feeds.map((feed) => coming(tie, feed)) };
    boxes.set(`${tie.step}/${tie.table}`, { ...box, tie });
    const isReset = tie.side === "final" && tie.feeds[0].takes === "loser";
    if (isReset && !round && isSettled) continue;
    const columns = tie.side === "losers" ? lower : upper;
    columns[tie.name] ??= { name: tie.name, boxes: [] };
    columns[tie.name].boxes.push(box);
  }
  return [Object.values(upper), Object.values(lower)];
}
