// Missing one round. An entrant's own word is enough, but only the organiser gives points for it.

import { reasonField } from "web/hosted/reason.js";
import { isOut, roundsBegun } from "web/tournament/facts.js";
import { settingsOf } from "web/tournament/settings.js";
import { attempt } from "web/ui/dialogs.js";
import { numberField, tick } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Entrant, Leave, TournamentView, Visitor} from "web/tournament/types.js" */
/** @typedef {"organiser" | "entrant"} Role */

/** @param {Leave} leave */
export const terms = ({ as_draw: asDraw, asks_draw: asksDraw }) =>
  asDraw
    ? "for a draw's points"
    : `for no points${asksDraw ? " unless the organiser grants a draw's" : ""}`;

/** With none, it is not yet known. @param {TournamentView} view */
const lastRound = (view) => view.planned_rounds || view.settings.rounds || undefined;

/** @param {TournamentView} view @param {Entrant} entrant @param {Role} role */
export const maySitOut = (view, entrant, role) =>
  settingsOf(view).format !== "knockout" &&
  !isOut(entrant) &&
  (role === "organiser" || roundsBegun(view) < (lastRound(view) ?? Infinity));

/** @param {Visitor} visitor @param {Entrant} entrant @param {Role} role */
export function sitOut(visitor, { number, name }, role) {
  const { view } = visitor.live;
  const [isOwn, most] = [role === "entrant", lastRound(view)];
  const value = Math.min(roundsBegun(view) + 1, most ?? Infinity);
  const forfeit = settingsOf(view).format === "round_robin" ? "The opponent wins by forfeit." : "";
  let asDraw = false;
  return ask({
    title: isOwn ? "Sit out a round" : `Let ${name} sit out a round`,
    body: () => html`
      <p>${isOwn ? "You miss" : "They miss"} that round alone, and stay in the tournament. ${forfeit}</p>
      ${numberField("round", "Round", { least: isOwn ? value : 1, most, value, isFirst: true })}
      ${tick(`${isOwn ? "Ask the organiser for" : "Give"} a draw's points`, asDraw, (isOn) => {
        asDraw = isOn;
      })}
      ${isOwn ? nothing : reasonField()}`,
    yes: "Sit it out",
    act: ({ round, reason }) => {
      const fields = { entrant: number, round: Number(round), as_draw: asDraw, reason };
      return visitor[isOwn ? "request" : "order"]({ type: "sit_out", ...fields });
    },
  });
}

/** @param {Visitor} visitor @param {Entrant} entrant @param {Role} role @param {number} round */
function cancel(visitor, { number, name }, role, round) {
  const command = { type: "cancel_sit_out", entrant: number, round };
  if (role === "entrant") return visitor.request(command);
  return ask({
    title: `Put ${name} back in round ${round}`,
    body: () => reasonField({ isFirst: true }),
    yes: "Put them back",
    act: ({ reason }) => visitor.order({ ...command, reason }),
  });
}

/** Of the round under way and those to come. @param {Visitor} visitor @param {Entrant} entrant @param {Role} role */
export function plans(visitor, entrant, role) {
  const { view } = visitor.live;
  const begun = roundsBegun(view);
  const fixed = role === "entrant" ? Object.keys(view.rounds).length : begun;
  return entrant.sit_outs
    .filter(({ round }) => round >= begun)
    .map(
      (leave) => html`
        <p class="row wrap">Sitting out round ${leave.round}, ${terms(leave)}.
          ${leave.round > fixed ? html`<button class="small" @click=${() => attempt(cancel(visitor, entrant, role, leave.round))}>Play after all</button>` : nothing}
        </p>`,
    );
}

/** Those that the organiser has yet to answer. @param {Visitor} visitor */
export function requests(visitor) {
  /** @param {Entrant} entrant @param {Leave} leave */
  const request = ({ number, name }, { round }) => {
    /** @param {boolean} asDraw @param {string} label @param {string} reason */
    const answer = (asDraw, label, reason) => {
      const command = { type: "sit_out", entrant: number, round, as_draw: asDraw, reason };
      return html`<button class="small" @click=${() => attempt(visitor.order(command))}>${label}</button>`;
    };
    return html`
      <p class="row wrap"><span><bdi>${name}</bdi> asks for a draw's points for sitting out round ${round}.</span>
        ${answer(true, "Grant", "The request is granted")}
        ${answer(false, "Decline", "The request is declined")}
      </p>`;
  };
  return Object.values(visitor.live.view.entrants).flatMap((entrant) =>
    entrant.sit_outs.filter((leave) => leave.asks_draw).map((leave) => request(entrant, leave)),
  );
}
