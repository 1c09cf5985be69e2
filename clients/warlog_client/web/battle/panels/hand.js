import { cardFace } from "web/battle/panels/inspector.js";
import { ruleMark } from "web/ui/rules.js";
import { counted } from "web/ui/words.js";
import { html, keyed, nothing } from "web/vendor/libraries.js";

/** @import {Orders} from "web/battle/model/orders.js" */

/** Every hand that this viewer may see. The cards that can be played now are buttons.
 * @param {View} view @param {Orders | undefined} orders */
export function hands(view, orders) {
  const seen = Object.entries(view.zones).filter(([, zone]) => zone.is_hand && zone.cards.length);
  if (seen.length === 0) return nothing;
  const acting = orders?.prompt?.piece;
  /** @param {[string, Zone]} entry */
  const isActing = ([, zone]) => (zone.piece ?? null) === (acting ?? null);
  seen.sort((one, other) => Number(isActing(other)) - Number(isActing(one)));
  // Drawn afresh for each piece, so that it is scrolled to that piece's hand.
  return keyed(
    acting,
    html`
    <div class="hands" role="group" aria-label="Cards in hand" tabindex="0">
      ${seen.map((entry) => hand(view, entry[1], isActing(entry) ? orders : undefined))}
    </div>`,
  );
}

/** With no board, the other zones lie on the table. @param {View} view */
export function piles(view) {
  const rest = Object.values(view.zones).filter((zone) => !(zone.is_hand && zone.cards.length));
  /** @param {Zone} zone */
  const pile = (zone) => html`
    <li><b>${zone.label}</b> ${counted(zone.count, "card")}
      ${zone.cards.length ? hand(view, zone, undefined) : nothing}</li>`;
  return html`<ul class="piles" tabindex="0" aria-label="Cards on the table">${rest.map(pile)}</ul>`;
}

/** @param {View} view @param {Zone} zone @param {Orders | undefined} orders */
function hand(view, zone, orders) {
  const side = view.pieces[zone.piece ?? ""]?.side ?? "none";
  const cards = zone.cards.map((id) => {
    const { name, text } = cardFace(view, id);
    const why = orders?.choice?.unplayable?.[id];
    const face = html`<b>${name}</b>${why ? html`<em>${why}</em>` : nothing}<span>${text}</span>`;
    const option = orders?.choice?.options.find((one) => one.card === id);
    const card = option
      ? html`<button class="card playable ${option === orders?.suggested ? "suggested" : ""}" @click=${() => orders?.pick(option)}>${face}</button>`
      : html`<div class="card">${face}</div>`;
    return html`<div class="held">${card}${ruleMark(id)}</div>`;
  });
  return html`<div class="hand side-${side}"><span class="hand-name">${zone.label}</span>${cards}</div>`;
}
