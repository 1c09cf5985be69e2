import { actionButtons } from "web/hosted/cards.js";
import { mayDispute, raiseDispute } from "web/tournament/disputes.js";
import { enterResult } from "web/tournament/result-form.js";
import { giveTime } from "web/tournament/round-forms.js";
import { hasClocks, settingsOf } from "web/tournament/settings.js";
import { terms } from "web/tournament/sitting-out.js";
import {
  afterDraw,
  isByHand,
  latestRound,
  matchesIn,
  openCases,
  playersIn,
  roundName,
  sitsOut,
  winnerOf,
} from "web/tournament/view.js";
import { bound, searchField, select, tick } from "web/ui/fields.js";
import { icon } from "web/ui/icons.js";
import { playerName } from "web/ui/names.js";
import { capitalised, matches } from "web/ui/words.js";
import { html, nothing, repeat } from "web/vendor/libraries.js";

const MOST_IN_A_PAGE = 500;

export class Pairings {
  /** With none, it keeps to the latest. @type {number | undefined} */
  round;
  #filter = { search: "", isUnfinishedOnly: false };

  /** @param {TournamentUser} user */
  draw(user) {
    const { view } = user.live;
    const latest = latestRound(view);
    if (!latest) return html`<p class="nothing-yet">No round has been paired yet.</p>`;
    const round = view.rounds[this.round ?? 0] ?? latest;
    if (round.number < latest.number - 1) {
      const pages = user.live.history({ round: round.number, limit: MOST_IN_A_PAGE });
      if (Number.isFinite(pages.from)) pages.fetchEarlier();
    }
    const all = matchesIn(view, round);
    const finished = all.filter(({ result }) => result).length;
    const isUnderWay = round.phase === "playing" && finished < all.length;
    const shown = all.filter(
      (match) =>
        !(isUnderWay && this.#filter.isUnfinishedOnly && match.result) && this.#finds(view, match),
    );
    /** @type {[number, string][]} */
    const rounds = Object.values(view.rounds).map((one) => [one.number, roundName(one)]);
    const progress =
      all.length < round.tables.filter(Boolean).length
        ? "Loading…"
        : {
            pairing: "Being paired…",
            draft: "A draft: it may yet change",
            playing: `${finished} of ${all.length} results are in`,
          }[round.phase];
    const disputed = openCases(view).map(([, { match }]) => match);
    return html`
      <div class="filters">
        ${select("Round", rounds, round.number, (number) => {
          this.round = number === latest.number ? undefined : number;
        })}
        ${searchField("Find a player or table", ...bound(this.#filter, "search"))}
        ${isUnderWay ? tick("Unfinished only", ...bound(this.#filter, "isUnfinishedOnly")) : nothing}
        <span class="soft tally">${progress}</span>
      </div>
      <ol class="pairings">
        ${repeat(
          shown,
          ({ number }) => number,
          (match) => pairing(user, match, disputed.includes(match.number)),
        )}
      </ol>
      ${Object.values(view.entrants).map((entrant) => {
        const leave = sitsOut(entrant, round.number);
        return leave
          ? html`<p class="soft"><bdi>${entrant.name}</bdi> sits this round out, ${terms(leave)}.</p>`
          : nothing;
      })}
      ${all.length && !shown.length ? html`<p class="nothing-yet">No table matches that.</p>` : nothing}`;
  }

  /** @param {TournamentView} view @param {TournamentMatch} match */
  #finds(view, match) {
    const search = this.#filter.search.trim();
    if (/^\d+$/.test(search)) return match.table === Number(search);
    const people = playersIn(match).map((number) => view.entrants[number]);
    return matches(people.map(({ name, club }) => `${name} ${club}`).join(" "), search);
  }
}

/** @param {TournamentUser} user @param {TournamentMatch} match @param {boolean} isDisputed */
function pairing(user, match, isDisputed) {
  const { view } = user.live;
  const isOwn = playersIn(match).includes(user.entrant?.number ?? 0);
  return html`
    <li class="pairing ${isOwn ? "mine" : ""}" aria-label="Table ${match.table}">
      <b class="table-number">${match.table}</b>
      ${player(view, match, 0)}${player(view, match, 1)}
      <div class="remarks">
        ${isDisputed ? html`<span class="pill urgent">${icon("flag")} Disputed</span>` : nothing}
        ${remark(view, match)}
      </div>
      <div class="row end unprinted">${buttons(user, match)}</div>
    </li>`;
}

/** @param {TournamentView} view @param {TournamentMatch} match @param {number} seat */
function player(view, match, seat) {
  const entrant = view.entrants[playersIn(match)[seat]];
  if (!entrant) return html`<div class="player"><i class="soft">a bye</i></div>`;
  const { result, battle, arrived } = match;
  const isWinner = winnerOf(match) === entrant.number;
  const isAwaited = battle && !result && !arrived.includes(entrant.number);
  return html`
    <div class="player ${isWinner ? "winner" : ""}">
      <span class="grow" title=${entrant.name}>${playerName(entrant, { isInLink: true })} <small><bdi>${entrant.club}</bdi></small></span>
      ${isAwaited ? html`<small class="awaited">not arrived</small>` : nothing}
      ${isWinner ? html`<span class="star" role="img" aria-label=${match.through_by ? "through" : "won"}>★</span>` : nothing}
      ${result?.scores.some(Boolean) ? html`<span class="figure">${result.scores[seat]}</span>` : nothing}
    </div>`;
}

/** @param {TournamentView} view @param {TournamentMatch} match */
function remark(view, match) {
  const { result, battle, arrived } = match;
  if (!result) return battle && arrived.length === 2 ? html`<small>Playing</small>` : nothing;
  if (result.source === "bye") return nothing;
  const words = [
    { first: "", second: "", draw: "Drawn", neither: "No winner" }[result.winner],
    result.is_played ? "" : "Unplayed",
    result.reason,
    afterDraw(view, match),
  ];
  return html`
    ${isByHand(result) ? html`<span class="pill by-hand">${capitalised(result.source)} by hand</span>` : nothing}
    <small><bdi>${words.filter(Boolean).join(" · ")}</bdi></small>`;
}

/** @param {TournamentUser} user @param {TournamentMatch} match */
function buttons(user, match) {
  const { view } = user.live;
  const { battle, hash, result, second } = match;
  const round = view.rounds[match.round];
  const isOpenToResults =
    user.official &&
    !view.outcome &&
    second &&
    round.phase === "playing" &&
    round.tables.includes(match.number);
  const isTimed = isOpenToResults && battle && !hash && hasClocks(settingsOf(view));
  const mayEnter = isOpenToResults && (!result || user.isOrganiser);
  const actions = actionButtons([
    [mayDispute(user, match), "Dispute…", () => raiseDispute(user, match)],
    [isTimed, "Time…", () => giveTime(user, match)],
    [mayEnter, result ? "Correct…" : "Result…", () => enterResult(user, match)],
  ]);
  return html`${actions}
    ${battle ? html`<a class="button small" href="/battles/${battle}">${hash ? "Replay" : "Watch"}</a>` : nothing}`;
}
