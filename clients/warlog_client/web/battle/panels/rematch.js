// Another battle after this one: the rematch, its offer, and the form for other terms.

import { attempt } from "web/ui/dialogs.js";
import { hostOf } from "web/ui/terms.js";
import { listed } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {LiveBattle} from "web/battle/model/live.js" */
/** @import {Postgame, PostgameView} from "web/battle/model/postgame.js" */

/** For those who set a battle up themselves, once it is over. @param {LiveBattle} live */
export function rematchButtons({ history, seat, log, isGameMaster, postgame }) {
  const [{ ruleset, terms }, { view }] = [history.latest, postgame];
  if ((seat === null && !isGameMaster) || hostOf(terms)) return nothing;
  const isPossible = view && !view.no_rematch && view.agreed.length === 0;
  const offer = () => attempt(postgame.answer("offer"));
  const [look, label] = terms?.rated ? ["", "Unrated rematch"] : ["primary", "Rematch"];
  const another = terms?.rated
    ? html`<a class="button primary grow" href="/ladder/${ruleset}">Ladder</a>`
    : html`<a class="button grow" href="/?${new URLSearchParams({ play: ruleset, again: log })}">Set up another</a>`;
  return html`
    <div class="orders way-back">
      <div class="row">
        ${isPossible ? html`<button class="${look} grow" @click=${offer}>${label}</button>` : nothing}
        ${another}
      </div>
    </div>`;
}

/** How the offer stands, where it is always in sight. @param {Postgame} postgame */
export function rematchOffer(postgame) {
  const { view, seat, path, isAsked } = postgame;
  const text = view && (path || seat !== null) && situation(view, seat);
  if (!text) return nothing;
  /** @param {string} label @param {"accept" | "decline"} answer */
  const button = (label, answer) =>
    html`<button class="small ${answer === "accept" ? "primary" : ""}" @click=${() => attempt(postgame.answer(answer))}>${label}</button>`;
  const isWaiting = !isAsked && view.agreed.length > 0 && view.awaited.length > 0;
  return html`
    <div class="standing-offer row">
      <span class="grow" role="status"><b>${text}</b></span>
      ${path ? html`<a class="button small primary" href=${path}>${seat === null ? "Watch the rematch" : "Go to the rematch"}</a>` : nothing}
      ${isAsked ? [button("Accept", "accept"), button("Decline", "decline")] : nothing}
      ${isWaiting ? button("Take it back", "decline") : nothing}
    </div>`;
}

/** @param {PostgameView} view @param {number | null} own */
function situation({ members, agreed, awaited, declined_by: declinedBy, problem, rematch }, own) {
  /** Each is set apart, since it may be written from right to left. @param {number[]} seats */
  const names = (seats) => listed(seats.map((seat) => `\u2068${members[seat].name}\u2069`));
  if (rematch) return "There is a rematch";
  if (problem) return `The rematch could not be opened. ${problem.message}`;
  if (typeof declinedBy === "number") {
    return declinedBy === own ? "" : `${names([declinedBy])} declined the rematch`;
  }
  if (agreed.length === 0) return "";
  if (awaited.length === 0) return "Opening the rematch…";
  if (agreed.some((seat) => seat === own)) return `Rematch offered. Waiting for ${names(awaited)}`;
  return `${names(agreed)} ${agreed.length > 1 ? "offer" : "offers"} a rematch`;
}
