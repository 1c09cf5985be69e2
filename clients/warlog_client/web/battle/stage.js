// The board, and what floats over it.
import { iconButton } from "../ui/controls.js";
import { html, keyed, nothing } from "../vendor/libraries.js";
import { rollButton } from "./dice.js";
import { cellNote, pieceCard } from "./inspector.js";

/** @import {Board} from "../board/board.js" */
/** @import {History} from "./history.js" */
/** @import {Orders} from "./orders.js" */
/** @import {Context} from "./story.js" */

const ROLLS_IN_TRAY = 3;

/**
 * @param {Board} board @param {History} history @param {number} at
 * @param {Orders | undefined} orders @param {Context} context
 */
export function stage(board, history, at, orders, context) {
  const [{ view }, chapter] = [context, history.chapters[at]];
  const drawn = board.draw(view, {
    before: at ? history.viewAt(at - 1) : undefined,
    chapter,
    orders,
  });
  const { camera, cursor } = board;
  const piece = [board.pieceAt(cursor), board.selected].find((id) => id && id in view.pieces);
  const panels = Object.entries(view.panels).filter(([id]) => !(id in view.pieces));
  const isByKeys = drawn.matches(":focus-visible");
  const isLow = !!cursor && cursor[0] < view.board.rows[0].length / 2;
  return html`
    <ul class="panels">${panels.map(([, { label, text }]) => html`<li><b>${label}</b> ${text}</li>`)}</ul>
    <div class="stage">
      ${drawn}
      <div class="zoom">
        ${iconButton("plus", "Zoom in", () => camera.zoom(1.5))}
        ${iconButton("minus", "Zoom out", () => camera.zoom(1 / 1.5))}
        ${iconButton("fit", "Show the whole board", () => camera.fit())}
      </div>
      <div class="inspector ${isLow ? "aside" : ""}" aria-live=${isByKeys ? "polite" : "off"}>${
        piece || cursor
          ? html`<div>${piece ? pieceCard(view, piece) : nothing}${cursor ? cellNote(view, cursor) : nothing}</div>`
          : nothing
      }</div>
    </div>
    <div class="tray">${tray(history, at, context)}</div>`;
}

/** The latest dice. They stay in sight until others fall.
 * @param {History} history @param {number} at @param {Context} context */
function tray(history, at, context) {
  const latest = history.witness.rolls.findLast(({ record }) => record <= at);
  if (!latest) return html`<p class="soft">No dice have been rolled yet.</p>`;
  const chapter = history.chapters[latest.record];
  return keyed(
    chapter,
    chapter.rolls.slice(0, ROLLS_IN_TRAY).map((one) => rollButton(one, context)),
  );
}
