// Who is in the campaign. The organiser hands out their links here, and acts for them.

import { deedButton, playersDeeds } from "web/campaign/deeds.js";
import { player } from "web/campaign/owners.js";
import { nameOf } from "web/campaign/view.js";
import { listOf } from "web/hosted/cards.js";
import { personalLink } from "web/hosted/links.js";
import { attempt, openDialog } from "web/ui/dialogs.js";
import { counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {CampaignUser} user @param {number} number */
async function showLink(user, number) {
  const link = await personalLink(user, number);
  openDialog(
    `The link of ${nameOf(user.live.view, number)}`,
    () => html`
      <p>Anyone who has it can play as them.</p>
      ${link.draw()}
      <button @click=${() => attempt(link.replace())}>Reissue…</button>`,
  );
}

/** @param {CampaignUser} user @param {number} number */
const actFor = (user, number) =>
  openDialog(
    `Act for ${nameOf(user.live.view, number)}`,
    () => html`
      <p class="soft">It needs a reason, and is marked in the history as by hand.</p>
      <div class="row wrap">
        ${playersDeeds(user.live.view, number).map((intent) => deedButton(user, intent, ""))}
      </div>`,
  );

/** @param {CampaignUser} user @param {HostEntrant} entrant */
function row(user, { number, guest }) {
  const { view } = user.live;
  const isOwn = number === user.entrant?.number;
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
      <button class="small" @click=${() => attempt(showLink(user, number))}>Link…</button>
      ${isOwn ? nothing : html`<button class="small" @click=${() => actFor(user, number)}>Act for…</button>`}
    </div>`;
  return html`
    <li class="entrant ${isOwn ? "mine" : ""}">
      <b>${player(view, number)}</b>
      <span class="soft">${notes.filter(Boolean).join(" · ")}</span>
      ${user.isOrganiser && !view.outcome ? buttons : nothing}
    </li>`;
}

/** @param {CampaignUser} user */
export function allPlayers(user) {
  const rows = Object.values(user.live.view.entrants).map((one) => row(user, one));
  return listOf("entrants", rows, "Nobody has joined yet.");
}
