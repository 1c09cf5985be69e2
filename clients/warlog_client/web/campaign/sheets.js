// Everyone's sheets, with the visitor's own first.

import { filledCells, sheetsOf } from "web/campaign/facts.js";
import { player } from "web/campaign/owners.js";
import { cellList, openSheet, sheetCard } from "web/campaign/sheet.js";
import { capitalised } from "web/ui/words.js";
import { guard, html, nothing, repeat } from "web/vendor/libraries.js";

/** @import {Sheet, Visitor} from "web/campaign/types.js" */

/** @param {Visitor} visitor @param {Sheet[]} sheets */
export const cards = (visitor, sheets) => html`
  <ul class="sheets">
    ${repeat(
      sheets,
      ({ id }) => id,
      (sheet) => guard([sheet], () => sheetCard(visitor, sheet)),
    )}
  </ul>`;

/** @param {Visitor} visitor @param {number} owner */
function holding(visitor, owner) {
  const { view } = visitor.live;
  const sheets = sheetsOf(view, owner);
  const [gone, present] = [true, false].map((is) => sheets.filter((one) => one.is_gone === is));
  const kinds = [...new Set(present.map(({ kind }) => kind))];
  const isOwn = owner === visitor.entrant?.number;
  return html`
    <section class="holding" aria-label=${isOwn ? "Your sheets" : `The sheets of ${view.entrants[owner].name}`}>
      <h3>${player(view, owner)} ${isOwn ? html`<small>you</small>` : nothing}</h3>
      ${sheets.length ? nothing : html`<p class="soft">No sheets yet.</p>`}
      ${kinds.map((kind) =>
        cards(
          visitor,
          present.filter((sheet) => sheet.kind === kind),
        ),
      )}
      ${gone.length ? html`<details ?open=${!present.length}><summary>Gone: ${gone.length}</summary>${cards(visitor, gone)}</details>` : nothing}
    </section>`;
}

/** @param {Visitor} visitor */
export function allSheets(visitor) {
  const isOwn = (/** @type {number} */ number) => Number(number === visitor.entrant?.number);
  const owners = Object.values(visitor.live.view.entrants)
    .map(({ number }) => number)
    .sort((one, other) => isOwn(other) - isOwn(one));
  if (!owners.length) return html`<p class="nothing-yet">Nobody has joined yet.</p>`;
  return repeat(owners, String, (owner) => holding(visitor, owner));
}

/** Those that are nobody's, and so concern everyone. @param {Visitor} visitor */
export const commonSheets = (visitor) =>
  sheetsOf(visitor.live.view, 0).map(
    (sheet) => html`
      <section class="event-card common" aria-label=${capitalised(sheet.kind)}>
        <div class="row wrap grow"><h2><bdi>${sheet.name}</bdi></h2>${cellList(filledCells(sheet))}</div>
        <button class="small" aria-label="Open ${sheet.name}"
          @click=${() => openSheet(visitor, sheet.id)}>Open</button>
      </section>`,
  );
