// What the players may agree among themselves: a draw, or a pause.

import { attempt, confirmed } from "web/ui/dialogs.js";
import { isOut, SIDES, sideOf } from "web/ui/sides.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {LiveBattle} from "web/battle/model/live.js" */

/** @param {LiveBattle} battle @param {Offer["what"]} what */
const propose = (battle, what) => attempt(battle.send({ type: "offer", what }));

/** @param {LiveBattle} battle */
export const isAskedToAgree = ({ history: { latest }, seat, isContending }) =>
  isContending && !!latest.offer && !latest.offer.sides.includes(sideOf(latest, seat));

/** Those that stand a chance. @param {LiveBattle} battle a player's */
export function offerButtons(battle) {
  const { status, offer, seats, holds, terms = {} } = battle.history.latest;
  if (status !== "running" || offer) return [];
  const left = seats.filter((_, seat) => !isOut(battle.history.latest, seat));
  // House bots agree to no draw.
  const mayDraw = left.every(({ side }) => left.some((one) => one.side === side && one.guest));
  const isTimed = Object.values(terms.clock ?? {}).some(Boolean);
  const mayPause = isTimed && !holds?.length && !(terms.tournament && terms.clock?.limit);
  return [
    mayDraw &&
      html`<button class="small" @click=${() => propose(battle, "draw")}>Offer a draw</button>`,
    mayPause &&
      html`<button class="small" @click=${() => propose(battle, "pause")}>Ask for a pause</button>`,
  ].filter(Boolean);
}

/** @param {LiveBattle} battle */
export function standingOffer(battle) {
  const { latest } = battle.history;
  if (!latest.offer) return nothing;
  const { what, sides } = latest.offer;
  const accept = async () => {
    const warning = "Once every side agrees, the battle ends. This cannot be undone.";
    if (what === "pause" || (await confirmed("Agree to a draw?", warning, "Agree", "Not yet"))) {
      attempt(battle.send({ type: "accept", what }));
    }
  };
  const isAsked = isAskedToAgree(battle);
  const decline = () => attempt(battle.send({ type: "decline" }));
  const who = sides.map((side) => SIDES[side]).join(" and ");
  return html`
    <div class="standing-offer row">
      <span class="grow" role="status"><b>${who} ${sides.length > 1 ? "offer" : "offers"} a ${what}</b>
        ${isAsked ? html`<small>Playing on declines it</small>` : nothing}</span>
      ${isAsked ? html`<button class="small primary" @click=${accept}>Accept</button>` : nothing}
      ${battle.isContending ? html`<button class="small" @click=${decline}>${isAsked ? "Decline" : "Take it back"}</button>` : nothing}
    </div>`;
}
