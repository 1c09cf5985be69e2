// What is known of one piece, or of one cell.

import { areaFacts, isInScenario, reaches } from "web/board/areas.js";
import { miniature } from "web/board/tokens.js";
import { statList } from "web/ui/figures.js";
import { ruleLink } from "web/ui/rules.js";
import { spaced } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {Piece} piece */
export function healthBar({ health, max_health: most, absence }) {
  if (absence === "removed") return html`<span class="soft">removed, not slain</span>`;
  if (!most) return nothing;
  const bar = html`
    <span class="meter" role="img" aria-label="Health ${health} of ${most}">
      <i .style=${`width: ${(100 * health) / most}%`}></i><span>${health}/${most}</span>
    </span>`;
  return ruleLink("health", bar);
}

/** @param {Panel} panel */
export const panelText = ({ text, phrases }) =>
  phrases?.length ? phrases.map((one) => ruleLink(one.rule, one.text)) : text;

/** @param {Piece} piece */
export const tagList = ({ tags, tag_rules: rules, conditions }) =>
  tags.length
    ? html`<ul class="tags">
        ${tags.map((tag, n) => html`<li class=${conditions.includes(tag) ? "condition" : ""}>${ruleLink(rules?.[n], tag)}</li>`)}
      </ul>`
    : nothing;

/** @param {View} view @param {string} id */
export const cardFace = ({ cards }, id) => cards[id] ?? { name: id, text: "" };

/** @param {View} view @param {string} id */
export function cardText(view, id) {
  const { name, text } = cardFace(view, id);
  return html`<b>${ruleLink(id, name)}.</b> ${text}`;
}

/** @param {View} view @param {string} id */
export function pieceCard(view, id) {
  const [piece, panel] = [view.pieces[id], view.panels[id]];
  const stats = Object.entries(piece.stats).map(([name, value]) => [
    ruleLink(name, spaced(name)),
    value,
  ]);
  const facing = piece.facing && ruleLink("facing", `Facing ${piece.facing}.`);
  const place = piece.cell ? facing : "Not on the board.";
  return html`
    <div class="row">${miniature(piece)}<h3>${ruleLink(piece.rule, piece.name)}</h3>${healthBar(piece)}</div>
    ${panel ? html`<p>${panelText(panel)}</p>` : statList(stats)}
    ${tagList(piece)}
    ${piece.cards.map((card) => html`<p class="soft">${cardText(view, card)}</p>`)}
    ${place || piece.spent ? html`<p class="soft">${place} ${piece.spent ? "It has acted." : ""}</p>` : nothing}`;
}

/** @param {View} view @param {Cell} cell */
export function cellNote({ board }, [x, y]) {
  const { name, text, kind } = board.terrain[board.rows[y][x]];
  const height = Number(board.heights[y]?.[x] ?? 0);
  const areas = board.areas.filter((area) => isInScenario(area) && reaches(area, [x, y]));
  return html`
    <p><b>${ruleLink(kind, name)}</b> (${x}, ${y})${height ? html`, ${ruleLink("height", `height ${height}`)}` : ""}. <span class="soft">${text}</span></p>
    ${areas.map((area) => html`<p><b><bdi>${area.name}</bdi></b>: ${areaFacts(area)}.</p>`)}`;
}
