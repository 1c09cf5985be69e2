import { Grid } from "web/board/geometry.js";
import { ground } from "web/board/ground.js";
import { guard, html, nothing } from "web/vendor/libraries.js";

/** A map with nothing on it. @param {Board} board */
export const thumbnail = (board) =>
  guard([board], () => {
    if (!board.rows.length) return nothing;
    const grid = new Grid(board);
    return html`
      <svg class="thumbnail far" viewBox="-4 -4 ${grid.width + 8} ${grid.height + 8}" role="img"
        aria-label="The map: ${grid.columns} by ${grid.rows}">${ground(grid, board)}</svg>`;
  });
