// Everyone's sheets, with the user's own first.

import { player } from "web/campaign/owners.js";
import { cellList, openSheet, sheetCard } from "web/campaign/sheet.js";
import { filledCells, sheetsOf } from "web/campaign/view.js";
import { capitalised } from "web/ui/words.js";
import { guard, html, nothing, repeat } from "web/vendor/libraries.js";

/** @param {CampaignUser} user @param {Sheet[]} sheets */
export const cards = (user, sheets) => html`
  <ul class="sheets">
    ${repeat(
      sheets,
      ({ id }) => id,
      (sheet) => guard([sheet], () => sheetCard(user, sheet)),
    )}
  </ul>`;

/** @param {CampaignUser} user @param {number} owner */
function holding(user, owner) {
  const { view } = user.live;
  const sheets = sheetsOf(view, owner);
  const [gone, present] = [true, false].map((is) => sheets.filter((one) => one.is_gone === is));
  const kinds = [...new Set(present.map(({ kind }) => kind))];
  const isOwn = owner === user.entrant?.number;
  return html`
    <section class="holding" aria-label=${isOwn ? "Your sheets" : `The sheets of ${view.entrants[owner].name}`}>
      <h3>${player(view, owner)} ${isOwn ? html`<small>you</small>` : nothing}</h3>
      ${sheets.length ? nothing : html`<p class="soft">No sheets yet.</p>`}
      ${kinds.map((kind) =>
        cards(
          user,
          present.filter((sheet) => sheet.kind === kind),
        ),
      )}
      ${gone.length ? html`<details ?open=${!present.length}><summary>Gone: ${gone.length}</summary>${cards(user, gone)}</details>` : nothing}
    </section>`;
}

/** @param {CampaignUser} user */
export function allSheets(user) {
  const isOwn = (/** @type {number} */ number) => Number(number === user.entrant?.number);
  const owners = Object.values(user.live.view.entrants)
    .map(({ number }) => number)
    .sort((one, other) => isOwn(other) - isOwn(one));
  if (!owners.length) return html`<p class="nothing-yet">Nobody has joined yet.</p>`;
  return repeat(owners, String, (owner) => holding(user, owner));
}

/** Those that are nobody's, and so concern everyone. @param {CampaignUser} user */
export const commonSheets = (user) =>
  sheetsOf(user.live.view, 0).map(
    (sheet) => html`
      <section class="event-card common" aria-label=${capitalised(sheet.kind)}>
        <div class="row wrap grow"><h2><bdi>${sheet.name}</bdi></h2>${cellList(filledCells(sheet))}</div>
        <button class="small" aria-label="Open ${sheet.name}"
          @click=${() => openSheet(user, sheet.id)}>Open</button>
      </section>`,
  );
