// The officials' acts on rounds, results and time.

import { reasonField } from "../hosted/reason.js";
import { durationField } from "../ui/duration-field.js";
import { numberField, radios, select, tick } from "../ui/fields.js";
import { ask } from "../ui/forms.js";
import { capitalised, counted } from "../ui/words.js";
import { html, nothing } from "../vendor/libraries.js";
import { byName, entrantsWho, latestRound, matchOf, named, placeOf, playersIn } from "./facts.js";
import { settingsOf } from "./settings.js";

/** @import {Match, TournamentView, Visitor} from "./types.js" */

const SOME_TIME = 300;

/** @param {Visitor} visitor */
export function start(visitor) {
  const { live } = visitor;
  const body = () => {
    const [ready, missing] = [entrantsWho(live.view, "ready"), entrantsWho(live.view, "entered")];
    const locks = settingsOf(live.view).lists ? ", and lists are locked" : "";
    return html`
      <p><b>${counted(ready.length, "entrant")}</b> will be paired. Sign-up closes${locks}.</p>
      ${missing.length ? html`<p><b>Not checked in, and so left out: ${missing.length}.</b></p>` : nothing}`;
  };
  const act = () => visitor.order({ type: "pair" });
  return ask({ title: "Start the tournament?", body, yes: "Start", act });
}

/** @param {Visitor} visitor */
export function finish(visitor) {
  const { next, status } = visitor.live.view;
  const isEarly = next !== "finish";
  const yes = status === "open" ? "Call it off" : isEarly ? "Finish early" : "Finish";
  const effect = status === "open" ? "No round will be played" : "The standings become final";
  return ask({
    title: `${yes}?`,
    body: () => html`
      <p>${effect}, and nothing can be changed or disputed afterwards.</p>
      ${isEarly ? reasonField({ isFirst: true }) : nothing}`,
    yes,
    isGrave: isEarly,
    act: ({ reason }) => visitor.order({ type: "finish", reason }),
  });
}

/** @param {Visitor} visitor @param {string} type @param {string} title @param {string} effect */
const withReason = (visitor, type, title, effect) =>
  ask({
    title,
    body: () => html`<p>${effect}</p>${reasonField({ isFirst: true })}`,
    yes: capitalised(type),
    act: ({ reason }) => visitor.order({ type, reason }),
  });

/** @param {Visitor} visitor */
export const unpair = (visitor) =>
  withReason(visitor, "unpair", "Unpair the round", "The next draw rolls new lots.");

/** @param {Visitor} visitor */
export const pause = (visitor) =>
  withReason(visitor, "pause", "Pause every table", "All play and every clock stop.");

/** @param {Visitor} visitor */
export function changeRounds(visitor) {
  const { view } = visitor.live;
  const least = latestRound(view)?.number ?? 1;
  const value = view.planned_rounds || view.settings.rounds;
  return ask({
    title: "Change the number of rounds",
    body: () => [
      numberField("rounds", "Swiss rounds", { least, most: 30, value, isFirst: true }),
      reasonField(),
    ],
    yes: "Change",
    act: ({ rounds, reason }) => visitor.order({ type: "rounds", rounds: Number(rounds), reason }),
  });
}

/** @param {Visitor} visitor @param {Match} [match] every table, if none */
export function giveTime(visitor, match) {
  let seconds = SOME_TIME;
  const set = (/** @type {number} */ given) => {
    seconds = given;
  };
  return ask({
    title: `Give time to ${match ? `table ${match.table}` : "every table"}`,
    body: () => [durationField("Time to give", seconds, set), reasonField({ isFirst: true })],
    yes: "Give time",
    act: ({ reason }) =>
      visitor.order({ type: "give_time", seconds, match: match?.number, reason }),
  });
}

/** @param {Visitor} visitor */
export function pairByHand(visitor) {
  const { view } = visitor.live;
  /** @type {[number, string][]} */
  const people = entrantsWho(view, "ready")
    .sort(byName)
    .map(({ number, name }) => {
      const table = matchOf(view, number)?.table;
      return [number, `${name} (${table ? `table ${table}` : "not paired"})`];
    });
  /** Null is a bye. @type {(number | null | undefined)[]} */
  const seats = [undefined, undefined];
  /** @param {number} seat @param {string} label @param {[number | null, string][]} choices */
  const field = (seat, label, choices) =>
    select(label, [[undefined, "Choose…"], ...choices], seats[seat], (entrant) => {
      seats[seat] = entrant;
    });
  const closes = latestRound(view)?.phase === "playing" ? " Their battles are closed." : "";
  return ask({
    title: "Pair by hand",
    body: () => html`
      <p class="soft">Whoever these two were to play then play each other.${closes}</p>
      ${field(0, "First seat", people)}
      ${field(1, "Second seat", [[null, "Nobody: a bye"], ...people])}${reasonField()}`,
    yes: "Pair them",
    act: async ({ reason }) => {
      if (seats.includes(undefined)) throw new Error("Choose who takes each seat.");
      await visitor.order({ type: "pair_by_hand", first: seats[0], second: seats[1], reason });
    },
  });
}

/** @param {TournamentView} view @param {Match} match */
export const winnerField = (view, match) =>
  radios(
    "winner",
    "Result",
    [
      ["first", html`${named(view, match.first)} wins`],
      ["second", html`${named(view, match.second ?? match.first)} wins`],
      ["draw", "A draw"],
      ["neither", "Neither wins"],
    ],
    match.result?.winner,
  );

/** Or corrects it, if it has one. @param {Visitor} visitor @param {Match} match */
export function enterResult(visitor, match) {
  const { view } = visitor.live;
  const { result } = match;
  let isNoShow = !!result && !result.is_played && result.source !== "withdrawal";
  const scores = playersIn(match).map((entrant, seat) =>
    numberField(`score${seat}`, html`Score of ${named(view, entrant)}`, {
      least: -1_000_000,
      value: result?.scores[seat] || null,
      hint: "0",
      isOptional: true,
    }),
  );
  const usualReason = result || settingsOf(view).online ? undefined : "Played on a real table";
  return ask({
    title: `${result ? "Correct" : "The result of"} ${placeOf(match)}`,
    body: () => html`
      ${match.battle && !match.hash ? html`<p class="soft">This closes their battle.</p>` : nothing}
      ${winnerField(view, match)}
      <div class="fields">${scores}</div>
      ${tick("A no-show: whoever did not win did not come", isNoShow, (isOn) => {
        isNoShow = isOn;
      })}
      ${reasonField({ value: usualReason })}`,
    yes: result ? "Correct the result" : "Enter the result",
    act: ({ winner, score0, score1, reason }) =>
      visitor.order({
        type: result ? "correct" : "result",
        match: match.number,
        winner,
        scores: [Number(score0), Number(score1)],
        no_show: isNoShow,
        reason,
      }),
  });
}
