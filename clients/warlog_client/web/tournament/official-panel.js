// The officials' panel: the next step, and the acts that concern the whole event.

import { actionButtons, officialCard } from "web/hosted/cards.js";
import * as forms from "web/tournament/round-forms.js";
import { hasClocks, settingsOf } from "web/tournament/settings.js";
import { requests } from "web/tournament/sitting-out.js";
import { setStart } from "web/tournament/start.js";
import {
  entrantsWho,
  knockoutName,
  latestRound,
  matchesIn,
  obstacle,
  openCases,
  tieOf,
  unpaired,
} from "web/tournament/view.js";
import { attempt } from "web/ui/dialogs.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {number} tables */
const theKnockout = (tables) => `the ${knockoutName(tables).toLowerCase()}`;

/** The button's words, and what to know before pressing it. @param {TournamentView} view */
function nextStep(view) {
  const [round, { cut, online }] = [latestRound(view), settingsOf(view)];
  if (!round) {
    const [ready, all] = [entrantsWho(view, "ready"), Object.keys(view.entrants)];
    const label = view.status === "open" ? "Start the tournament" : "Pair round 1";
    if (view.next === "finish") return ["Finish the tournament", "Too few are left to pair."];
    return [
      view.starts_at ? "Start it now" : label,
      `${ready.length} of ${all.length} are checked in.`,
    ];
  }
  const isSingle = round.format === "knockout";
  if (round.phase !== "playing") {
    const effect = online ? "opens a battle at each table" : "lets results be entered";
    return [
      `Begin ${isSingle ? theKnockout(round.tables.length) : `round ${round.number}`}`,
      `Look over the pairings. They are drawn again if the players or results change. Beginning ${effect}.`,
    ];
  }
  const advice = "Every result is in.";
  if (round.step) {
    const isFinal = matchesIn(view, round).some((match) => tieOf(view, match)?.side === "final");
    const isOver = view.next ? view.next === "finish" : isFinal;
    return [
      isOver
        ? "Finish the tournament"
        : `Pair ${isFinal ? "the reset" : `round ${round.number + 1}`}`,
      advice,
    ];
  }
  const isLast = isSingle ? round.tables.length === 1 : round.number >= view.planned_rounds;
  if (view.next === "finish" || (isLast && (isSingle || !cut))) {
    return ["Finish the tournament", advice];
  }
  if (isSingle) return [`Pair ${theKnockout(round.tables.length / 2)}`, advice];
  if (!isLast) return [`Pair round ${round.number + 1}`, advice];
  const { length } = view.standings.filter(
    ({ rank, entrant }) => rank && view.entrants[entrant].status === "ready",
  );
  return length < cut
    ? [`Pair the top ${length}`, `${advice} The cut is to ${cut}, so all who are left go through.`]
    : [`Pair the top ${cut}`, advice];
}

/** Someone who came late can still play this round: whoever has the bye, or another such.
 * @param {TournamentUser} user */
function latecomers(user) {
  const { view } = user.live;
  const [late, other] = unpaired(view);
  if (!late) return nothing;
  const bye = matchesIn(view, latestRound(view)).find(
    ({ first, second }) => !second && view.entrants[first].status === "ready",
  );
  const rival = bye ? view.entrants[bye.first] : other;
  if (!rival) return html`<p><bdi>${late.name}</bdi> has no opponent in this round.</p>`;
  const pair = () => forms.pairByHand(user, [rival.number, late.number], "A late entry");
  return html`
    <p class="row wrap"><span><bdi>${late.name}</bdi> has no opponent in this round, and
      <bdi>${rival.name}</bdi> ${bye ? "has the bye" : "has none either"}.</span>
      <button class="small primary" @click=${pair}>Pair them…</button></p>`;
}

/** @param {TournamentUser} user @param {() => void} onPaired */
async function takeStep(user, onPaired) {
  const { next, status } = user.live.view;
  if (next === "finish") return forms.finish(user);
  if (await (status === "open" ? forms.start(user) : user.asOfficial({ type: next }))) onPaired();
}

/** @param {TournamentUser} user @returns {Action[]} */
function otherActs(user) {
  const { isOrganiser } = user;
  const { view } = user.live;
  const [round, settings] = [latestRound(view), settingsOf(view)];
  const isUnderWay = matchesIn(view, round).some(({ result }) => !result);
  const isPlaying = round?.phase === "playing" && isUnderWay;
  const isSwiss = (round ?? settings).format === "swiss";
  const mayPair = round && round.phase !== "pairing" && forms.pairable(view).length > 0;
  const early = view.status === "open" ? "Call it off…" : "Finish early…";
  return [
    [
      isOrganiser && view.is_paused,
      "Resume all",
      () => user.asOfficial({ type: "resume" }),
      "small primary",
    ],
    [
      isOrganiser && view.status === "open",
      view.starts_at ? "Move or cancel the start…" : "Set a start…",
      () => setStart(user),
    ],
    [isOrganiser && round && !view.is_paused, "Pause all…", () => forms.pause(user)],
    [isPlaying && hasClocks(settings), "Give all time…", () => forms.giveTime(user)],
    [isOrganiser && mayPair, "Pair by hand…", () => forms.pairByHand(user)],
    [isOrganiser && round && round.phase !== "playing", "Unpair…", () => forms.unpair(user)],
    [isOrganiser && isSwiss, "Number of rounds…", () => forms.changeRounds(user)],
    [
      isOrganiser && !isPlaying && !openCases(view).length && view.next !== "finish",
      early,
      () => forms.finish(user),
    ],
  ];
}

/** @param {TournamentUser} user @param {() => void} onPaired */
export function officialPanel(user, onPaired) {
  const { view } = user.live;
  const [label, advice] = nextStep(view);
  // The second half of a double click would land on the step after.
  const step = (/** @type {MouseEvent} */ { detail }) =>
    detail > 1 || attempt(takeStep(user, onPaired));
  const next = () => html`
    <div class="next-step">
      <button class="large ${view.next ? "primary" : ""}" ?disabled=${!view.next} @click=${step}>
        ${label}
      </button>
      <p role="status">${view.next ? advice : obstacle(view)}</p>
    </div>
    ${latecomers(user)}${requests(user)}`;
  const body = () => html`
    ${user.isOrganiser ? next() : nothing}<div class="row wrap">${actionButtons(otherActs(user))}</div>`;
  return officialCard(user, "You can enter results, give time and rule on disputes.", body);
}
