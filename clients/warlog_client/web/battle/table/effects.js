// What the last record did, worked out from the views before and after it.

import { distance, UNIT } from "web/board/geometry.js";
import { nothing, svg } from "web/vendor/libraries.js";

/** @import {Chapter} from "web/battle/model/history.js" */
/** @import {Grid, Point} from "web/board/geometry.js" */

const MOST = 60;

/** @param {Grid} grid @param {View} before @param {View} after @param {Chapter} chapter */
export function effects(grid, before, after, chapter) {
  /** @param {Piece | undefined} piece */
  const place = (piece) => (piece?.cell ? grid.centre(piece.cell, piece.size) : undefined);
  /** @param {string | undefined} id */
  const lastPlace = (id = "") => place(after.pieces[id]) ?? place(before.pieces[id]);
  const changes = Object.keys(chapter.patch?.pieces ?? {})
    .filter((id) => id in before.pieces && id in after.pieces)
    .slice(0, MOST)
    .map((id) => {
      const [was, is] = [before.pieces[id], after.pieces[id]];
      const [from, to, gain] = [place(was), place(is), is.health - was.health];
      if (is.absence === "removed") return from ? removal(from) : nothing;
      return svg`
        ${from && to && distance(from, to) > UNIT / 2 ? trail(from, to, is.side) : nothing}
        ${from && !to && is.health === 0 ? svg`<path class="fallen" d="M${from}m-11-11l22 22m0-22l-22 22" />` : nothing}
        ${gain ? floater(to ?? from, gain) : nothing}`;
    });
  const rollers = chapter.rolls.filter(({ roll }) => roll.piece).map(({ roll }) => roll);
  const clashes = rollers.slice(1, MOST).map((roll, n) => {
    const [from, to] = [lastPlace(rollers[n].piece), lastPlace(roll.piece)];
    // One seat's dice, answered by another's of a different kind, are a blow and its defence.
    const isClash = rollers[n].seat === chapter.record.seat && roll.seat !== rollers[n].seat;
    return from && to && isClash && roll.purpose !== rollers[n].purpose
      ? svg`<path class="clash" d="M${from}L${to}" />`
      : nothing;
  });
  return [clashes, changes];
}

/** @param {Point} from @param {Point} to @param {number} side */
const trail = (from, to, side) => svg`
  <g class="trail side-${side}"><circle cx=${from[0]} cy=${from[1]} r="6" /><path d="M${from}L${to}" /></g>`;

/** @param {Point} at */
const removal = ([x, y]) => svg`
  <g class="removal"><circle cx=${x} cy=${y} r="14" /><text class="floater" x=${x} y=${y - 28}>removed</text></g>`;

/** @param {Point | undefined} at @param {number} gain */
const floater = (at, gain) =>
  at
    ? svg`<text class="floater ${gain < 0 ? "loss" : "gain"}" x=${at[0]} y=${at[1] - 22}>${gain < 0 ? `−${-gain}` : `+${gain}`}</text>`
    : nothing;
