// One sheet: as a card, and opened with its deeds and its history.

import { closedDeeds, deedButton, deedsOn } from "web/campaign/deeds.js";
import { ChangeHistory } from "web/campaign/history.js";
import { player } from "web/campaign/owners.js";
import { filledCells, nameOf } from "web/campaign/view.js";
import { openDialog } from "web/ui/dialogs.js";
import { factList, statList } from "web/ui/figures.js";
import { capitalised } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** Numbers go side by side, and words under them. @param {Sheet["cells"]} cells */
export function cellList(cells) {
  const figures = cells.filter(([, value]) => typeof value === "number");
  const words = cells.filter(([, value]) => typeof value !== "number");
  const facts = words.map(([label, value]) => [label, html`<bdi>${value || "—"}</bdi>`]);
  return [statList(figures), factList(facts)];
}

/** @param {CampaignView} view @param {Sheet} sheet */
const standing = (view, { absence, is_gone: isGone, match, lent_to: lentTo }) => html`
  ${absence || isGone ? html`<span class="pill ${isGone ? "urgent" : ""}">${capitalised(absence || "gone")}</span>` : nothing}
  ${match ? html`<span class="pill engaged">In match ${match}</span>` : nothing}
  ${lentTo ? html`<span class="pill">Lent to <bdi>${nameOf(view, lentTo)}</bdi></span>` : nothing}`;

/** @param {CampaignUser} user @param {number} id */
export function openSheet(user, id) {
  const { live } = user;
  const changes = new ChangeHistory();
  const draw = () => {
    const { view } = live;
    const sheet = view.sheets[id];
    const intents = deedsOn(user, sheet);
    return html`
      <p class="row wrap">
        <span class="soft">${capitalised(sheet.kind)}</span>
        ${sheet.owner ? player(view, sheet.owner) : nothing}${standing(view, sheet)}
      </p>
      ${cellList(sheet.cells)}
      ${intents.length ? html`<div class="row wrap">${intents.map((one) => deedButton(user, one))}</div>` : nothing}
      ${closedDeeds(user, intents)}
      <h3>History</h3>
      ${changes.ofSheet(live, id)}`;
  };
  openDialog(live.view.sheets[id].name, draw, "wide opened-sheet");
}

/** @param {CampaignUser} user @param {Sheet} sheet */
export function sheetCard(user, sheet) {
  const { view } = user.live;
  const holder = sheet.owner ? player(view, sheet.owner) : html`<span class="soft">Free</span>`;
  return html`
    <li class="sheet ${sheet.is_gone ? "gone" : ""}" aria-label=${sheet.name}>
      <div class="row">
        <div class="row wrap grow">
          <h4><bdi>${sheet.name}</bdi></h4>${sheet.place ? holder : nothing}${standing(view, sheet)}
        </div>
        <button class="small unprinted" aria-label="Open ${sheet.name}"
          @click=${() => openSheet(user, sheet.id)}>Open</button>
      </div>
      ${cellList(filledCells(sheet))}
    </li>`;
}
