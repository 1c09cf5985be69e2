// What is known of one piece, or of one cell.

import { areaFacts, isInScenario, reaches } from "web/board/areas.js";
import { miniature } from "web/board/tokens.js";
import { statList } from "web/ui/figures.js";
import { capitalised, spaced } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {Piece} piece */
export function healthBar({ health, max_health: most, absence }) {
  if (absence === "removed") return html`<span class="soft">removed, not slain</span>`;
  if (!most) return nothing;
  return html`
    <span class="meter" role="img" aria-label="Health ${health} of ${most}">
      <i .style=${`width: ${(100 * health) / most}%`}></i><span>${health}/${most}</span>
    </span>`;
}

/** @param {Piece} piece */
export const tagList = ({ tags, conditions }) =>
  tags.length
    ? html`<ul class="tags">
        ${tags.map((tag) => html`<li class=${conditions.includes(tag) ? "condition" : ""}>${tag}</li>`)}
      </ul>`
    : nothing;

/** @param {View} view @param {string} id */
export const cardFace = ({ cards }, id) => cards[id] ?? { name: id, text: "" };

/** @param {View} view @param {string} id */
export function cardText(view, id) {
  const { name, text } = cardFace(view, id);
  return html`<b>${name}.</b> ${text}`;
}

/** @param {View} view @param {string} id */
export function pieceCard(view, id) {
  const [piece, panel] = [view.pieces[id], view.panels[id]];
  const stats = Object.entries(piece.stats).map(([name, value]) => [spaced(name), value]);
  const place = piece.cell ? piece.facing && `facing ${piece.facing}` : "not on the board";
  const notes = [place, piece.spent && "has acted"].filter(Boolean);
  return html`
    <div class="row">${miniature(piece)}<h3>${piece.name}</h3>${healthBar(piece)}</div>
    ${panel ? html`<p>${panel.text}</p>` : statList(stats)}
    ${tagList(piece)}
    ${piece.cards.map((card) => html`<p class="soft">${cardText(view, card)}</p>`)}
    ${notes.length ? html`<p class="soft">${capitalised(notes.join("; "))}.</p>` : nothing}`;
}

/** @param {View} view @param {Cell} cell */
export function cellNote({ board }, [x, y]) {
  const { name, text } = board.terrain[board.rows[y][x]];
  const height = Number(board.heights[y]?.[x] ?? 0);
  const areas = board.areas.filter((area) => isInScenario(area) && reaches(area, [x, y]));
  return html`
    <p><b>${name}</b> (${x}, ${y})${height ? `, height ${height}` : ""}. <span class="soft">${text}</span></p>
    ${areas.map((area) => html`<p><b><bdi>${area.name}</bdi></b>: ${areaFacts(area)}.</p>`)}`;
}
