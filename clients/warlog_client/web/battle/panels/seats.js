// Who is playing; and before that, inviting and joining.

import { objectiveOf } from "web/battle/panels/mission.js";
import { nameField } from "web/site/identity.js";
import { attempt } from "web/ui/dialogs.js";
import { select } from "web/ui/fields.js";
import { submitting } from "web/ui/forms.js";
import { playerName } from "web/ui/names.js";
import { isLocal, linkField, ONLY_HERE, qrCode } from "web/ui/sharing.js";
import { isFree, isOut, partOf, SIDES, seatName, sideMark } from "web/ui/sides.js";
import { hostOf, termsList } from "web/ui/terms.js";
import { listed } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {ClockFaces} from "web/battle/panels/clocks.js" */
/** @import {LiveBattle} from "web/battle/model/live.js" */
/** @import {Battle} from "web/battle/model/battle.js" */

/** On a phone, more seats than this are one row that scrolls. */
const MOST_ABREAST = 4;

/** @param {View} view @param {number | null} own @param {ClockFaces} faces
 * @param {number | null} [winner] a side @param {number[]} [absent] seats */
export const seatList = (view, own, faces, winner, absent = []) => html`
  <ul class="seats ${view.seats.some(({ role }) => role) ? "cast" : ""}"
    tabindex=${view.seats.length > MOST_ABREAST ? 0 : nothing}>
    ${view.seats.map((seat, index) => {
      const owes = view.prompts.some((prompt) => prompt.seat === index);
      const turn = seat.role ? "▶" : "▶ to play";
      const duty = view.status === "open" && hostOf(view.terms) ? "not here" : turn;
      const note = winner === seat.side ? "★ won" : owes ? duty : "";
      const hasLeft = isOut(view, index);
      const name = seatName(view.seats, index);
      const place = name === SIDES[seat.side] ? "" : name;
      const shown = html`<bdi class=${index === own ? "own" : ""} title=${seat.name}>${isFree(seat) ? "Free seat" : seat.name}</bdi>`;
      return html`
        <li class="side-${seat.side} ${note ? "owes" : ""}">
          ${sideMark(seat.side)}
          ${playerName(seat, { shown })}
          <small>${[place, index === own ? "you" : "", hasLeft ? "out" : note].filter(Boolean).join(" · ")}</small>
          ${absent.includes(index) && !hasLeft ? html`<small class="absent" role="status">not connected</small>` : nothing}
          ${hasLeft ? nothing : faces.ofSeat(index)}
        </li>`;
    })}
  </ul>`;

/** @param {LiveBattle} battle */
export function invitations(battle) {
  const { seats, outcome } = battle.history.latest;
  const open = outcome ? [] : battle.invitations.filter(({ seat }) => isFree(seats[seat]));
  if (open.length === 0) return nothing;
  const { ruleset } = battle.history.latest;
  const bot = battle.session.welcome.rulesets.find(({ id }) => id === ruleset)?.bots.at(-1);
  // House bots give no entropy, so one seat must be left to a guest.
  const botsAllowed =
    bot && battle.isCreator ? open.length - Number(!seats.some(({ guest }) => guest)) : 0;
  /** @param {string} label @param {number} [seat] with none, all that are free */
  const botButton = (label, seat) => html`
    <button class="small" @click=${() => attempt(battle.send({ type: "seat_bot", bot, seat }))}>${label}</button>`;
  return html`
    <div class="orders invitations">
      <h2>${open.length > 1 ? "Send each friend a link" : "Send a friend this link"}</h2>
      ${botsAllowed > 1 && botsAllowed === open.length ? botButton("Give every free seat to a bot") : nothing}
      ${open.map(({ seat, code }) => {
        const link = battle.linkTo(new URLSearchParams(), code);
        return html`
          <div class="row">
            <p class="soft grow">Whoever opens it first plays ${sideMark(seats[seat].side)} <bdi>${seatName(seats, seat)}</bdi>.</p>
            ${botsAllowed ? botButton("Seat a bot", seat) : nothing}
          </div>
          ${linkField(`Invitation to seat ${seat + 1}`, link)}
          ${open.length === 1 ? qrCode(link) : nothing}`;
      })}
      ${open.length > 1 && isLocal(battle.session.address) ? ONLY_HERE : nothing}
      ${termsList(battle.history.latest)}
    </div>`;
}

/** @param {LiveBattle} battle */
export function joining(battle) {
  const [{ latest }, { vacancy }] = [battle.history, battle];
  if (vacancy === null) return seatTaken(battle);
  const { side } = latest.seats[vacancy];
  const allies = latest.seats.filter((one) => one.side === side && !isFree(one));
  const [seat, objective] = [latest.seats[vacancy], objectiveOf(latest, vacancy)];
  return html`
    <form class="orders" @submit=${submitting(({ name }) => attempt(battle.join(name)))}>
      <h2>There is a seat for you, as ${sideMark(seat.side)} <bdi>${partOf(seat)}</bdi></h2>
      ${allies.length ? html`<p>You will fight beside <bdi>${listed(allies.map(({ name }) => name))}</bdi>.</p>` : nothing}
      ${objective ? html`<p>${objective}</p>` : nothing}
      ${termsList(latest)}
      ${nameField(battle.session)}
      <button class="primary">Take the seat</button>
    </form>`;
}

/** @param {LiveBattle} battle */
function seatTaken({ history, invited, seat, isReferee, session }) {
  const sitter = history.latest.seats[invited ?? -1];
  const isOwn = sitter?.guest === session.welcome.guest;
  if (!sitter || isFree(sitter) || isOwn || seat !== null || isReferee) return nothing;
  return html`
    <div class="orders way-back" role="status">
      <h2>That seat has been taken, by ${playerName(sitter)}</h2>
      <p class="soft">So you are only watching. If the seat is yours, open the battle in the browser
        where you took it.</p>
      <a class="button" href="/">Start a battle of your own</a>
    </div>`;
}

/** For a battle that is over. @param {Battle} battle @param {(viewer: Viewer) => void} pick */
export function viewerPicker({ history, viewer }, pick) {
  /** @type {[Viewer, string][]} */
  const viewers = history.latest.seats.map((sitter, seat) => [
    seat,
    `${sitter.name || "Free seat"} (${partOf(sitter)})`,
  ]);
  viewers.unshift(["all", "Everything"], ["spectator", "A spectator"]);
  return html`<div class="orders viewer">${select("View as", viewers, viewer, pick)}</div>`;
}
