// Every piece and pile, as a list: the board's contents for those who would rather read them.

import { cardText, healthBar, panelText, tagList } from "web/battle/panels/inspector.js";
import { miniature } from "web/board/tokens.js";
import { searchField } from "web/ui/fields.js";
import { isStanding, SIDES, sideMark } from "web/ui/sides.js";
import { counted, matches } from "web/ui/words.js";
import { guard, html, nothing } from "web/vendor/libraries.js";

const MOST_A_SIDE = 40;

export class Forces {
  #search = "";
  #find;

  /** @param {(id: string) => void} find */
  constructor(find) {
    this.#find = find;
  }

  /** @param {View} view */
  draw(view) {
    return guard([view, this.#search], () => {
      const all = Object.entries(view.pieces);
      const sides = [...new Set(all.map(([, piece]) => piece.side))].sort();
      /** @param {string} text */
      const search = (text) => {
        this.#search = text;
      };
      return html`
        ${all.length > MOST_A_SIDE ? searchField("Search the pieces", this.#search, search, "Search by name or condition") : nothing}
        ${all.length || !view.board.rows.length ? nothing : html`<p class="soft">No forces have arrived yet.</p>`}
        ${sides.map((side) =>
          this.#side(
            view,
            side,
            all.filter(([, one]) => one.side === side),
          ),
        )}
        ${Object.values(view.zones)
          .filter((zone) => !zone.piece)
          .map((zone) => pile(view, zone))}`;
    });
  }

  /** @param {View} view @param {number} side @param {[string, Piece][]} pieces */
  #side(view, side, pieces) {
    const standing = pieces.filter(([, piece]) => isStanding(piece)).length;
    const found = pieces
      .filter(([, { name, tags }]) => matches(`${name} ${tags.join(" ")}`, this.#search))
      .sort(([, one], [, other]) => Number(isStanding(other)) - Number(isStanding(one)));
    return html`
      <h3>${sideMark(side)} ${SIDES[side]} <small>${standing} of ${pieces.length} standing</small></h3>
      ${found.slice(0, MOST_A_SIDE).map(
        ([id, piece]) => html`
          <div class="force ${isStanding(piece) || piece.absence ? "" : "lost"}">
            <div class="row">
              <button class="bare row" @click=${() => this.#find(id)}>
                ${miniature(piece)}<span class="grow">${piece.name}</span>
              </button>
              ${healthBar(piece)}
            </div>
            ${view.panels[id] ? html`<p>${panelText(view.panels[id])}</p>` : nothing}
            ${isStanding(piece) ? tagList(piece) : nothing}
            ${Object.values(view.zones)
              .filter((zone) => zone.piece === id)
              .map((zone) => pile(view, zone))}
          </div>`,
      )}
      ${found.length > MOST_A_SIDE ? html`<p class="soft">And ${found.length - MOST_A_SIDE} more.</p>` : nothing}`;
  }
}

/** @param {View} view @param {Zone} zone */
function pile(view, { label, count, cards }) {
  const title = `${label}: ${counted(count, "card")}`;
  return cards.length
    ? html`
        <details class="pile"><summary>${title}</summary>
          ${cards.map((id) => html`<p>${cardText(view, id)}</p>`)}
        </details>`
    : html`<p class="pile">${title}</p>`;
}
