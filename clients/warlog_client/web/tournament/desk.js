// The officials' panel: the next step, and the acts that concern the whole event.

import {
  entrantsWho,
  knockoutName,
  latestRound,
  matchesIn,
  obstacle,
  roundName,
} from "web/tournament/facts.js";
import * as forms from "web/tournament/round-forms.js";
import { hasClocks, settingsOf } from "web/tournament/settings.js";
import { requests } from "web/tournament/sitting-out.js";
import { attempt } from "web/ui/dialogs.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {TournamentView, Visitor} from "web/tournament/types.js" */

/** @param {string} name */
const inSentence = (name) => `${name.startsWith("Round") ? "" : "the "}${name.toLowerCase()}`;

/** The button's words, and what to know before pressing it. @param {TournamentView} view */
function nextStep(view) {
  const [round, { cut, online }] = [latestRound(view), settingsOf(view)];
  if (!round) {
    const [ready, all] = [entrantsWho(view, "ready"), Object.keys(view.entrants)];
    const label = view.status === "open" ? "Start the tournament" : "Pair round 1";
    if (view.next === "finish") return ["Finish the tournament", "Too few are left to pair."];
    return [label, `${ready.length} of ${all.length} are checked in.`];
  }
  if (round.phase !== "playing") {
    const effect = online ? "opens a battle at each table" : "lets results be entered";
    return [
      `Begin ${inSentence(roundName(round))}`,
      `Look over the pairings. They are drawn again if the players or results change. Beginning ${effect}.`,
    ];
  }
  const isKnockout = round.format === "knockout";
  const isLast = isKnockout ? round.tables.length === 1 : round.number >= view.planned_rounds;
  const advice = "Every result is in.";
  if (view.next === "finish" || (isLast && (isKnockout || !cut))) {
    return ["Finish the tournament", advice];
  }
  if (isKnockout) return [`Pair ${inSentence(knockoutName(round.tables.length / 2))}`, advice];
  return [isLast ? `Pair the top ${cut}` : `Pair round ${round.number + 1}`, advice];
}

/** @param {Visitor} visitor @param {() => void} onPaired */
async function takeStep(visitor, onPaired) {
  const { next, status } = visitor.live.view;
  if (next === "finish") return forms.finish(visitor);
  if (await (status === "open" ? forms.start(visitor) : visitor.order({ type: next }))) onPaired();
}

/** @param {Visitor} visitor @returns {[unknown, string, () => Promise<unknown>][]} */
function otherActs(visitor) {
  const { isOrganiser } = visitor;
  const { view } = visitor.live;
  const [round, settings] = [latestRound(view), settingsOf(view)];
  const isUnderWay = matchesIn(view, round).some(({ result }) => !result);
  const isPlaying = round?.phase === "playing" && isUnderWay;
  const isSwiss = (round ?? settings).format === "swiss";
  const mayPair = round && round.phase !== "pairing";
  const early = view.status === "open" ? "Call it off…" : "Finish early…";
  return [
    [isOrganiser && view.is_paused, "Resume all", () => visitor.order({ type: "resume" })],
    [isOrganiser && round && !view.is_paused, "Pause all…", () => forms.pause(visitor)],
    [isPlaying && hasClocks(settings), "Give all time…", () => forms.giveTime(visitor)],
    [isOrganiser && mayPair, "Pair by hand…", () => forms.pairByHand(visitor)],
    [isOrganiser && round && round.phase !== "playing", "Unpair…", () => forms.unpair(visitor)],
    [isOrganiser && isSwiss, "Number of rounds…", () => forms.changeRounds(visitor)],
    [isOrganiser && !isPlaying && view.next !== "finish", early, () => forms.finish(visitor)],
  ];
}

/** @param {Visitor} visitor @param {() => void} onPaired */
export function desk(visitor, onPaired) {
  const { view } = visitor.live;
  if (!visitor.official || view.outcome) return nothing;
  const [label, advice] = nextStep(view);
  const acts = otherActs(visitor).filter(([isOffered]) => isOffered);
  // The second half of a double click would land on the step after.
  const step = (/** @type {MouseEvent} */ { detail }) =>
    detail > 1 || attempt(takeStep(visitor, onPaired));
  const next = html`
    <div class="next-step">
      <button class="large ${view.next ? "primary" : ""}" ?disabled=${!view.next} @click=${step}>
        ${label}
      </button>
      <p role="status">${view.next ? advice : obstacle(view)}</p>
    </div>
    ${requests(visitor)}`;
  return html`
    <section class="event-card official" aria-label=${visitor.isOrganiser ? "Organiser's desk" : "Referee's desk"}>
      ${
        visitor.isOrganiser
          ? next
          : html`<p><b>You are a referee.</b> You can enter results, give time and rule on disputes.</p>`
      }
      <div class="row wrap">
        ${acts.map(
          ([, text, act]) =>
            html`<button class="small ${text === "Resume all" ? "primary" : ""}" @click=${() => attempt(act())}>${text}</button>`,
        )}
      </div>
    </section>`;
}
