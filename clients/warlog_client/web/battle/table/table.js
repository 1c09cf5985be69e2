// The board, and what floats over it.

import { toldRoll } from "web/battle/panels/dice.js";
import { piles } from "web/battle/panels/hand.js";
import { showHelp } from "web/battle/panels/help.js";
import { cellNote, healthBar, panelText, pieceCard } from "web/battle/panels/inspector.js";
import { byline, effectsOf, narration } from "web/battle/panels/interventions.js";
import { scoreboard } from "web/battle/panels/mission.js";
import { recap } from "web/battle/panels/recap.js";
import { miniature } from "web/board/tokens.js";
import { iconButton } from "web/ui/icons.js";
import { ruleLink, rulesLink } from "web/ui/rules.js";
import { classMap, html, keyed, nothing } from "web/vendor/libraries.js";

/** @import {Board, Picker} from "web/battle/table/board.js" */
/** @import {History} from "web/battle/model/history.js" */
/** @import {Orders} from "web/battle/model/orders.js" */
/** @import {Context} from "web/battle/panels/story.js" */

const ROLLS_IN_TRAY = 3;

/**
 * @param {Board} board @param {History} history @param {number} at
 * @param {{orders?: Orders, picker?: Picker, seat: number | null}} asking @param {Context} context
 */
export function table(board, history, at, { seat, ...asking }, context) {
  const [{ view }, chapter] = [context, history.chapters[at]];
  const drawn = board.draw(view, {
    before: at ? history.viewAt(at - 1) : undefined,
    chapter,
    ...asking,
  });
  const [{ camera }, { intervention }] = [board, chapter];
  const panels = Object.entries(view.panels).filter(([id]) => !(id in view.pieces));
  const hasBoard = view.board.rows.length > 0;
  const buttons = [
    iconButton("minus", "Zoom out", () => camera.zoom(1 / 1.5)),
    iconButton("plus", "Zoom in", () => camera.zoom(1.5)),
    iconButton("fit", "Show the whole board", () => camera.fit()),
    iconButton("help", "How to play", showHelp),
  ];
  return html`
    <div class="over-board">
      <ul class="panels">${panels.map(([, one]) => html`<li><b>${ruleLink(one.rule, one.label)}</b> ${panelText(one)}</li>`)}${scoreboard(view)}<li>${rulesLink()}</li></ul>
      ${hasBoard ? buttons : nothing}
    </div>
    <div class="arena">${gauges(view)}${hasBoard ? html`<div class="board-frame">${drawn}${inspector(board, view)}</div>` : piles(view)}</div>
    <div class="tray row">
      ${
        intervention
          ? html`<p class="by-referee">${byline(intervention)} ${narration(intervention)}
        <span class="effects">${effectsOf(chapter)}</span></p>`
          : nothing
      }
      ${intervention && !chapter.rolls.length ? nothing : tray(history, at, context)}
      ${recap(history, at, seat)}
    </div>`;
}

/** The card of what is pointed at. One that was tapped stays until it is closed.
 * @param {Board} board @param {View} view */
function inspector(board, view) {
  const { cursor, selected, isByKeys } = board;
  const piece = [board.pieceAt(cursor), selected?.piece].find((id) => id && id in view.pieces);
  const chosen = selected && (view.pieces[selected.piece ?? ""]?.cell ?? selected.cell);
  const [cell, [column = 0] = []] = [cursor ?? chosen, chosen ?? cursor];
  const looks = {
    inspector: true,
    aside: column < view.board.rows[0].length / 2,
    tapped: !!selected,
    "by-keys": isByKeys,
  };
  const card = html`
    <div>
      ${selected ? iconButton("close", "Close the card", () => board.deselect()) : nothing}
      ${piece ? pieceCard(view, piece) : nothing}${cell ? cellNote(view, cell) : nothing}
    </div>`;
  return html`<div class=${classMap(looks)} aria-live=${isByKeys ? "polite" : "off"}>${piece || cell ? card : nothing}</div>`;
}

/** What its badge stands for. @param {Piece} piece */
const conditions = ({ conditions, tags, tag_rules: rules }) =>
  conditions.map(
    (one) => html`<span class="condition">${ruleLink(rules?.[tags.indexOf(one)], one)}</span> `,
  );

/** The pieces that have a panel of their own. @param {View} view */
function gauges({ panels, pieces }) {
  const rows = Object.entries(panels)
    .filter(([id]) => id in pieces)
    .map(
      ([id, panel]) => html`
        <li class="row wrap">${miniature(pieces[id])}<span class="grow"><b>${ruleLink(pieces[id].rule, panel.label)}</b> ${panelText(panel)} ${pieces[id].health ? conditions(pieces[id]) : nothing}</span>${healthBar(pieces[id])}</li>`,
    );
  return rows.length
    ? html`<ul class="gauges" tabindex="0" aria-label="The state of each piece">${rows}</ul>`
    : nothing;
}

/** The latest dice. They stay in sight until others fall.
 * @param {History} history @param {number} at @param {Context} context */
function tray(history, at, context) {
  const latest = history.checker.rolls.findLast(({ record }) => record <= at);
  if (!latest) return html`<p class="soft">No dice have been rolled yet.</p>`;
  const chapter = history.chapters[latest.record];
  const open = chapter.rolls.filter(({ isSecret }) => !isSecret);
  const rolls = open.slice(0, ROLLS_IN_TRAY).map((one) => toldRoll(one, chapter.story, context));
  const more = open.length - rolls.length;
  return keyed(chapter, [
    rolls,
    more ? html`<small>${more} more<br>in the story</small>` : nothing,
  ]);
}
