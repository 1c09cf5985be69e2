// Who is playing and whose turn it is; and before that, inviting and joining.
import { nameField } from "../lobby/identity.js";
import { sideMark, submitting } from "../ui/controls.js";
import { attempt } from "../ui/dialogs.js";
import { linkField, qrCode } from "../ui/sharing.js";
import { isFree, SIDES } from "../ui/words.js";
import { html, nothing } from "../vendor/libraries.js";

/** @import {View} from "../types.js" */
/** @import {LiveBattle} from "./live.js" */

/** @param {View} view @param {number | null} own */
export const seatList = (view, own) => html`
  <ul class="seats">
    ${view.seats.map((seat, index) => {
      const owes = view.prompts.some((prompt) => prompt.seat === index);
      const note = view.outcome?.winner === seat.side ? "★ won" : owes ? "▶ to play" : "";
      const team = view.seats.filter(({ side }) => side === seat.side);
      const place = team.length > 1 ? `${SIDES[seat.side]} ${team.indexOf(seat) + 1}` : "";
      return html`
        <li class="side-${seat.side} ${note ? "owes" : ""}">
          ${sideMark(seat.side)}
          <bdi class=${index === own ? "own" : ""}>${isFree(seat) ? "Free seat" : seat.name}</bdi>
          <small>${[place, index === own ? "you" : "", note].filter(Boolean).join(" · ")}</small>
        </li>`;
    })}
  </ul>`;

/** @param {View} view @param {number | null} own */
export function situation({ outcome, prompts, seats }, own) {
  const others = prompts.filter((prompt) => prompt.kind !== "entropy");
  if (outcome) return outcome.text;
  if (others.some((prompt) => prompt.seat === own)) return "Your turn";
  if (seats.some(isFree)) return "Waiting for players";
  if (others.length === 0) return "Fixing the dice…";
  return `Waiting for ${others.map((prompt) => seats[prompt.seat].name).join(" and ")}`;
}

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
      ${nameField(battle.session)}
      <button class="primary">Take the seat</button>
    </form>`;
}
