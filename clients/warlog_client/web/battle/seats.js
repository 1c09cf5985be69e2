// Who is playing; and before that, inviting and joining.
import { nameField } from "../lobby/identity.js";
import { select, sideMark, submitting } from "../ui/controls.js";
import { attempt } from "../ui/dialogs.js";
import { linkField, qrCode } from "../ui/sharing.js";
import { isFree, SIDES } from "../ui/words.js";
import { html, nothing } from "../vendor/libraries.js";
import { termsList } from "./terms.js";

/** @import {View, Viewer} from "../types.js" */
/** @import {ClockFaces} from "./clocks.js" */
/** @import {LiveBattle} from "./live.js" */
/** @import {Battle} from "./screen.js" */

/** @param {View} view @param {number | null} own @param {ClockFaces} faces */
export const seatList = (view, own, faces) => html`
  <ul class="seats">
    ${view.seats.map((seat, index) => {
      const owes = view.prompts.some((prompt) => prompt.seat === index);
      const duty = view.status === "open" && view.terms?.tournament ? "not here" : "▶ to play";
      const note = view.outcome?.winner === seat.side ? "★ won" : owes ? duty : "";
      const team = view.seats.filter(({ side }) => side === seat.side);
      const place = team.length > 1 ? `${SIDES[seat.side]} ${team.indexOf(seat) + 1}` : "";
      return html`
        <li class="side-${seat.side} ${note ? "owes" : ""}">
          ${sideMark(seat.side)}
          <bdi class=${index === own ? "own" : ""}>${isFree(seat) ? "Free seat" : seat.name}</bdi>
          <small>${[place, index === own ? "you" : "", note].filter(Boolean).join(" · ")}</small>
          ${faces.ofSeat(index)}
        </li>`;
    })}
  </ul>`;

/** @param {LiveBattle} battle */
export function invitations(battle) {
  const { seats, outcome } = battle.history.latest;
  const open = outcome ? [] : battle.invitations.filter(({ seat }) => isFree(seats[seat]));
  if (open.length === 0) return nothing;
  const isLocal = /^(localhost|127\.|\[::1\])/.test(new URL(battle.session.address).host);
  return html`
    <div class="orders invitations">
      <h2>${open.length > 1 ? "Send each friend a link" : "Send a friend this link"}</h2>
      ${open.map(({ seat, code }) => {
        const link = battle.linkTo(new URLSearchParams(), code);
        return html`
          <p class="soft">Whoever opens it first plays ${sideMark(seats[seat].side)} ${SIDES[seats[seat].side]}.</p>
          ${linkField(`Invitation to seat ${seat + 1}`, link)}
          ${open.length === 1 && !isLocal ? qrCode(link) : nothing}`;
      })}
      ${
        isLocal
          ? html`<p class="soft">This address works only on this computer. For other devices, start
              the server with <code>warlog serve --lan</code>.</p>`
          : nothing
      }
      ${termsList(battle.history.latest)}
    </div>`;
}

/** @param {LiveBattle} battle */
export function joining(battle) {
  const { seats } = battle.history.latest;
  if (battle.vacancy === null) return nothing;
  const { side } = seats[battle.vacancy];
  return html`
    <form class="orders" @submit=${submitting(({ name }) => attempt(battle.join(name)))}>
      <h2>There is a seat for you, as ${sideMark(side)} ${SIDES[side]}</h2>
      ${termsList(battle.history.latest)}
      ${nameField(battle.session)}
      <button class="primary">Take the seat</button>
    </form>`;
}

/** For a battle that is over. @param {Battle} battle @param {(viewer: Viewer) => void} pick */
export function viewerPicker({ history, viewer }, pick) {
  /** @type {[Viewer, string][]} */
  const viewers = history.latest.seats.map(({ name, side }, seat) => [
    seat,
    `${name || "Free seat"} (${SIDES[side]})`,
  ]);
  viewers.unshift(["all", "Everything"], ["spectator", "A spectator"]);
  return html`<div class="orders viewer">${select("View as", viewers, viewer, pick)}</div>`;
}
