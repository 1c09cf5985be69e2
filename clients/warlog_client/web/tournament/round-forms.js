// The officials' acts on rounds and time.

import { askWhy, reasonField } from "web/hosted/reason.js";
import { settingsOf } from "web/tournament/settings.js";
import {
  byName,
  entrantsWho,
  latestRound,
  matchesIn,
  named,
  playersIn,
  roundsBegun,
} from "web/tournament/view.js";
import { durationField } from "web/ui/duration-field.js";
import { bound, numberField, select } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

const SOME_TIME = 300;

/** @param {TournamentUser} user */
export function start(user) {
  const { live } = user;
  const body = () => {
    const [ready, missing] = [entrantsWho(live.view, "ready"), entrantsWho(live.view, "entered")];
    const locks = settingsOf(live.view).lists ? ", and lists are locked" : "";
    return html`
      <p><b>${counted(ready.length, "entrant")}</b> will be paired. Sign-up closes${locks}.</p>
      ${live.view.starts_at ? html`<p>This is before the start that was set.</p>` : nothing}
      ${missing.length ? html`<p><b>Not checked in, and so left out: ${missing.length}.</b></p>` : nothing}`;
  };
  const act = () => user.asOfficial({ type: "pair" });
  return ask({ title: "Start the tournament?", body, yes: "Start", act });
}

/** What finishing would declare. @param {TournamentView} view */
export function forecast(view) {
  const { leader, standings, entrants } = view;
  if (leader) {
    const hasLeft = entrants[leader].status === "withdrawn";
    return html`<b>The winner will be ${named(view, leader)}</b>${hasLeft ? ", who has withdrawn" : ""}.`;
  }
  const firsts = standings.filter(({ rank }) => rank === 1);
  if (!firsts.length) return html`<b>There will be no champion.</b>`;
  const names = firsts.map(({ entrant }, at) => html`${at ? ", " : ""}${named(view, entrant)}`);
  return html`<b>First place will be shared</b> by ${names}.`;
}

/** @param {TournamentUser} user */
export function finish(user) {
  const { live } = user;
  const { next, status } = live.view;
  const isEarly = next !== "finish";
  const yes = status === "open" ? "Call it off" : isEarly ? "Finish early" : "Finish";
  const effect = status === "open" ? "No round will be played" : "The standings become final";
  return ask({
    title: `${yes}?`,
    body: () => html`
      ${roundsBegun(live.view) ? html`<p role="status">${forecast(live.view)}</p>` : nothing}
      ${live.view.entrants[live.view.leader ?? 0]?.status === "withdrawn" ? html`<p>Whoever withdraws keeps their rank. To take it away, disqualify them first, under <b>Entrants</b>.</p>` : nothing}
      <p>${effect}, and nothing can be changed or disputed afterwards.</p>
      ${isEarly ? reasonField({ isFirst: true }) : nothing}`,
    yes,
    isGrave: isEarly,
    act: ({ reason }) => user.asOfficial({ type: "finish", winner: live.view.leader ?? 0, reason }),
  });
}

/** @param {TournamentUser} user */
export function unpair(user) {
  const effect = "The next draw rolls new lots.";
  return askWhy(user, { type: "unpair" }, { title: "Unpair the round", effect, yes: "Unpair" });
}

/** @param {TournamentUser} user */
export function pause(user) {
  const effect = "All play and every clock stop.";
  return askWhy(user, { type: "pause" }, { title: "Pause every table", effect, yes: "Pause" });
}

/** @param {TournamentUser} user */
export function changeRounds(user) {
  const { view } = user.live;
  const least = latestRound(view)?.number ?? 1;
  const value = view.planned_rounds || view.settings.rounds;
  return ask({
    title: "Change the number of rounds",
    body: () => [
      numberField("rounds", "Swiss rounds", { least, most: 30, value, isFirst: true }),
      reasonField(),
    ],
    yes: "Change",
    act: ({ rounds, reason }) =>
      user.asOfficial({ type: "rounds", rounds: Number(rounds), reason }),
  });
}

/** @param {TournamentUser} user @param {TournamentMatch} [match] every table, if none */
export function giveTime(user, match) {
  const command = { type: "give_time", seconds: SOME_TIME, match: match?.number };
  return ask({
    title: `Give time to ${match ? `table ${match.table}` : "every table"}`,
    body: () => [
      durationField("Time to give", ...bound(command, "seconds")),
      reasonField({ isFirst: true }),
    ],
    yes: "Give time",
    act: ({ reason }) => user.asOfficial({ ...command, reason }),
  });
}

/** Those who are ready, and have yet to play in the latest round. @param {TournamentView} view */
export function pairable(view) {
  const round = latestRound(view);
  const tables = new Map(
    matchesIn(view, round).flatMap((match) => playersIn(match).map((one) => [one, match])),
  );
  return entrantsWho(view, "ready")
    .sort(byName)
    .map((entrant) => ({ entrant, match: tables.get(entrant.number) }))
    .filter(({ match }) =>
      match ? !match.follows && !match.result?.is_played : round?.format === "swiss",
    );
}

/** @param {TournamentUser} user @param {(number | null | undefined)[]} [seats] null is a bye
 * @param {string} [why] */
export function pairByHand(user, seats = [undefined, undefined], why = undefined) {
  const { view, trials } = user.live;
  /** @type {[number | null, string][]} */
  const people = pairable(view).map(({ entrant: { number, name }, match }) => {
    const where = match ? (match.second ? `table ${match.table}` : "has the bye") : "not paired";
    return [number, `${name} (${where})`];
  });
  /** @type {typeof people} */
  const anyone = [[null, "Nobody: a bye"], ...people];
  const command = (second = seats[1]) => ({ type: "pair_by_hand", first: seats[0], second });
  const opponents = () => (seats[0] ? anyone.filter(([one]) => trials.allows(command(one))) : []);
  const closes = latestRound(view)?.phase === "playing" ? " Their battles are closed." : "";
  return ask({
    title: "Pair by hand",
    body: () => html`
      <p class="soft">Whoever these two were to play then play each other.${closes}</p>
      ${select("First seat", [[undefined, "Choose…"], ...people], seats[0], (one) => seats.splice(0, 2, one, undefined))}
      ${select("Second seat", [[undefined, "Choose…"], ...opponents()], ...bound(seats, 1))}
      ${reasonField({ value: why })}`,
    yes: "Pair them",
    act: async ({ reason }) => {
      if (seats.includes(undefined)) throw new Error("Choose who takes each seat.");
      await user.asOfficial({ ...command(), reason });
    },
  });
}
