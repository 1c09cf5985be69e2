// Missing one round. An entrant's own word is enough, but only the organiser gives points for it.

import { askWhy, reasonField } from "web/hosted/reason.js";
import { settingsOf } from "web/tournament/settings.js";
import { isKnockout, isOut, roundsBegun } from "web/tournament/view.js";
import { attempt } from "web/ui/dialogs.js";
import { bound, numberField, tick } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @typedef {"organiser" | "entrant"} Sender */

/** @param {Leave} leave */
export const terms = ({ as_draw: asDraw, asks_draw: asksDraw }) =>
  asDraw
    ? "for a draw's points"
    : `for no points${asksDraw ? " unless the organiser grants a draw's" : ""}`;

/** With none, it is not yet known. @param {TournamentView} view */
const lastRound = (view) => view.planned_rounds || view.settings.rounds || undefined;

/** @param {TournamentView} view @param {Entrant} entrant @param {Sender} role */
export const maySitOut = (view, entrant, role) =>
  !isKnockout(settingsOf(view)) &&
  !isOut(entrant) &&
  (role === "organiser" || roundsBegun(view) < (lastRound(view) ?? Infinity));

/** @param {TournamentUser} user @param {Entrant} entrant @param {Sender} role */
export function sitOut(user, { number, name }, role) {
  const { view } = user.live;
  const [isOwn, most] = [role === "entrant", lastRound(view)];
  const value = Math.min(roundsBegun(view) + 1, most ?? Infinity);
  const forfeit = settingsOf(view).format === "round_robin" ? "The opponent wins by forfeit." : "";
  const command = { type: "sit_out", entrant: number, as_draw: false };
  return ask({
    title: isOwn ? "Sit out a round" : `Let ${name} sit out a round`,
    body: () => html`
      <p>${isOwn ? "You miss" : "They miss"} that round alone, and stay in the tournament. ${forfeit}</p>
      ${numberField("round", "Round", { least: isOwn ? value : 1, most, value, isFirst: true })}
      ${tick(`${isOwn ? "Ask the organiser for" : "Give"} a draw's points`, ...bound(command, "as_draw"))}
      ${isOwn ? nothing : reasonField()}`,
    yes: "Sit it out",
    act: ({ round, reason }) =>
      user[isOwn ? "asEntrant" : "asOfficial"]({ ...command, round: Number(round), reason }),
  });
}

/** @param {TournamentUser} user @param {Entrant} entrant @param {Sender} role @param {number} round */
function cancel(user, { number, name }, role, round) {
  const command = { type: "cancel_sit_out", entrant: number, round };
  if (role === "entrant") return user.asEntrant(command);
  const title = `Put ${name} back in round ${round}`;
  return askWhy(user, command, { title, yes: "Put them back" });
}

/** Of the round under way and those to come. @param {TournamentUser} user @param {Entrant} entrant @param {Sender} role */
export function plans(user, entrant, role) {
  const { view } = user.live;
  const begun = roundsBegun(view);
  const fixed = role === "entrant" ? Object.keys(view.rounds).length : begun;
  return entrant.sit_outs
    .filter(({ round }) => round >= begun)
    .map(
      (leave) => html`
        <p class="row wrap">Sitting out round ${leave.round}, ${terms(leave)}.
          ${leave.round > fixed ? html`<button class="small" @click=${() => attempt(cancel(user, entrant, role, leave.round))}>Play after all</button>` : nothing}
        </p>`,
    );
}

/** Those that the organiser has yet to answer. @param {TournamentUser} user */
export function requests(user) {
  /** @param {Entrant} entrant @param {Leave} leave */
  const request = ({ number, name }, { round }) => {
    /** @param {boolean} asDraw @param {string} label @param {string} reason */
    const answer = (asDraw, label, reason) => {
      const command = { type: "sit_out", entrant: number, round, as_draw: asDraw, reason };
      return html`<button class="small" @click=${() => attempt(user.asOfficial(command))}>${label}</button>`;
    };
    return html`
      <p class="row wrap"><span><bdi>${name}</bdi> asks for a draw's points for sitting out round ${round}.</span>
        ${answer(true, "Grant", "The request is granted")}
        ${answer(false, "Decline", "The request is declined")}
      </p>`;
  };
  return Object.values(user.live.view.entrants).flatMap((entrant) =>
    entrant.sit_outs.filter((leave) => leave.asks_draw).map((leave) => request(entrant, leave)),
  );
}
