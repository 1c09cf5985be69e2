// Who is in the campaign. The organiser hands out their links here, and acts for them.

import { deedButton, playersDeeds } from "web/campaign/deeds.js";
import { nameOf } from "web/campaign/facts.js";
import { player } from "web/campaign/owners.js";
import { personalLink } from "web/hosted/links.js";
import { attempt, openDialog } from "web/ui/dialogs.js";
import { counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Entrant, Visitor} from "web/campaign/types.js" */

/** @param {Visitor} visitor @param {number} number */
async function showLink(visitor, number) {
  const link = await personalLink(visitor, number);
  openDialog(
    `The link of ${nameOf(visitor.live.view, number)}`,
    () => html`
      <p>Anyone who has it can play as them.</p>
      ${link.draw()}
      <button @click=${() => attempt(link.replace())}>Reissue…</button>`,
  );
}

/** @param {Visitor} visitor @param {number} number */
const actFor = (visitor, number) =>
  openDialog(
    `Act for ${nameOf(visitor.live.view, number)}`,
    () => html`
      <p class="soft">It needs a reason, and is marked in the history as by hand.</p>
      <div class="row wrap">
        ${playersDeeds(visitor.live.view, number).map((intent) => deedButton(visitor, intent, ""))}
      </div>`,
  );

/** @param {Visitor} visitor @param {Entrant} entrant */
function row(visitor, { number, guest }) {
  const { view } = visitor.live;
  const isOwn = number === visitor.entrant?.number;
  const fought = Object.values(view.matches).filter(
    ({ status, players }) => status === "fought" && players.includes(number),
  );
  const notes = [
    `Player ${number}`,
    counted(fought.length, "battle"),
    !guest && !view.outcome && "has yet to open their link",
    view.outcome?.winner === number && "★ won the campaign",
  ];
  const buttons = html`
    <div class="row end">
      <button class="small" @click=${() => attempt(showLink(visitor, number))}>Link…</button>
      ${isOwn ? nothing : html`<button class="small" @click=${() => actFor(visitor, number)}>Act for…</button>`}
    </div>`;
  return html`
    <li class="entrant ${isOwn ? "mine" : ""}">
      <b>${player(view, number)}</b>
      <span class="soft">${notes.filter(Boolean).join(" · ")}</span>
      ${visitor.isOrganiser && !view.outcome ? buttons : nothing}
    </li>`;
}

/** @param {Visitor} visitor */
export function allPlayers(visitor) {
  const entrants = Object.values(visitor.live.view.entrants);
  return entrants.length
    ? html`<ul class="entrants">${entrants.map((one) => row(visitor, one))}</ul>`
    : html`<p class="nothing-yet">Nobody has joined yet.</p>`;
}
