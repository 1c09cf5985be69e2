import { mayDispute, raiseDispute } from "web/tournament/disputes.js";
import {
  isByHand,
  latestRound,
  matchesIn,
  openCases,
  playersIn,
  roundName,
  sitsOut,
  winnerOf,
} from "web/tournament/facts.js";
import { enterResult } from "web/tournament/result-form.js";
import { giveTime } from "web/tournament/round-forms.js";
import { hasClocks, settingsOf } from "web/tournament/settings.js";
import { terms } from "web/tournament/sitting-out.js";
import { searchField, select, tick } from "web/ui/fields.js";
import { icon } from "web/ui/icons.js";
import { capitalised, matches } from "web/ui/words.js";
import { html, nothing, repeat } from "web/vendor/libraries.js";

/** @import {Match, TournamentView, Visitor} from "web/tournament/types.js" */

const MOST_IN_A_PAGE = 500;

export class Pairings {
  /** With none, it keeps to the latest. @type {number | undefined} */
  round;
  #search = "";
  #isUnfinishedOnly = false;

  /** @param {Visitor} visitor */
  draw(visitor) {
    const { view } = visitor.live;
    const latest = latestRound(view);
    if (!latest) return html`<p class="nothing-yet">No round has been paired yet.</p>`;
    const round = view.rounds[this.round ?? 0] ?? latest;
    if (round.number < latest.number - 1) {
      const pages = visitor.live.history({ round: round.number, limit: MOST_IN_A_PAGE });
      if (Number.isFinite(pages.from)) pages.fetchEarlier();
    }
    const all = matchesIn(view, round);
    const finished = all.filter(({ result }) => result).length;
    const isUnderWay = round.phase === "playing" && finished < all.length;
    const shown = all.filter(
      (match) =>
        !(isUnderWay && this.#isUnfinishedOnly && match.result) && this.#finds(view, match),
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
        ${searchField("Find a player or table", this.#search, (text) => {
          this.#search = text;
        })}
        ${
          isUnderWay
            ? tick("Unfinished only", this.#isUnfinishedOnly, (isOn) => {
                this.#isUnfinishedOnly = isOn;
              })
            : nothing
        }
        <span class="soft tally">${progress}</span>
      </div>
      <ol class="pairings">
        ${repeat(
          shown,
          ({ number }) => number,
          (match) => pairing(visitor, match, disputed.includes(match.number)),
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

  /** @param {TournamentView} view @param {Match} match */
  #finds(view, match) {
    const search = this.#search.trim();
    if (/^\d+$/.test(search)) return match.table === Number(search);
    const people = playersIn(match).map((number) => view.entrants[number]);
    return matches(people.map(({ name, club }) => `${name} ${club}`).join(" "), search);
  }
}

/** @param {Visitor} visitor @param {Match} match @param {boolean} isDisputed */
function pairing(visitor, match, isDisputed) {
  const { view } = visitor.live;
  const isOwn = playersIn(match).includes(visitor.entrant?.number ?? 0);
  return html`
    <li class="pairing ${isOwn ? "mine" : ""}" aria-label="Table ${match.table}">
      <b class="table-number">${match.table}</b>
      ${player(view, match, 0)}${player(view, match, 1)}
      <div class="remarks">
        ${isDisputed ? html`<span class="pill urgent">${icon("flag")} Disputed</span>` : nothing}
        ${remark(match)}
      </div>
      <div class="row end unprinted">${buttons(visitor, match)}</div>
    </li>`;
}

/** @param {TournamentView} view @param {Match} match @param {number} seat */
function player(view, match, seat) {
  const entrant = view.entrants[playersIn(match)[seat]];
  if (!entrant) return html`<div class="player"><i class="soft">a bye</i></div>`;
  const { result, battle, arrived } = match;
  const isWinner = winnerOf(match) === entrant.number;
  const isAwaited = battle && !result && !arrived.includes(entrant.number);
  return html`
    <div class="player ${isWinner ? "winner" : ""}">
      <span class="grow" title=${entrant.name}><bdi>${entrant.name}</bdi> <small><bdi>${entrant.club}</bdi></small></span>
      ${isAwaited ? html`<small class="awaited">not arrived</small>` : nothing}
      ${isWinner ? html`<span class="star" role="img" aria-label="won">★</span>` : nothing}
      ${result?.scores.some(Boolean) ? html`<span class="figure">${result.scores[seat]}</span>` : nothing}
    </div>`;
}

/** @param {Match} match */
function remark({ result, battle, arrived }) {
  if (!result) return battle && arrived.length === 2 ? html`<small>Playing</small>` : nothing;
  if (result.source === "bye") return nothing;
  const words = [
    { first: "", second: "", draw: "Drawn", neither: "No winner" }[result.winner],
    result.is_played ? "" : "Unplayed",
    result.reason,
  ];
  return html`
    ${isByHand(result) ? html`<span class="pill by-hand">${capitalised(result.source)} by hand</span>` : nothing}
    <small><bdi>${words.filter(Boolean).join(" · ")}</bdi></small>`;
}

/** @param {Visitor} visitor @param {Match} match */
function buttons(visitor, match) {
  const { view } = visitor.live;
  const { battle, hash, result, second } = match;
  const round = view.rounds[match.round];
  const isOpenToResults =
    visitor.official &&
    !view.outcome &&
    second &&
    round.phase === "playing" &&
    round.tables.includes(match.number);
  const isTimed = isOpenToResults && battle && !hash && hasClocks(settingsOf(view));
  /** @param {unknown} isOffered @param {string} label @param {(visitor: Visitor, match: Match) => unknown} act */
  const button = (isOffered, label, act) =>
    isOffered
      ? html`<button class="small" @click=${() => act(visitor, match)}>${label}</button>`
      : nothing;
  return html`
    ${button(mayDispute(visitor, match), "Dispute…", raiseDispute)}
    ${button(isTimed, "Time…", giveTime)}
    ${button(isOpenToResults && !result, "Result…", enterResult)}
    ${button(isOpenToResults && result && visitor.isOrganiser, "Correct…", enterResult)}
    ${battle ? html`<a class="button small" href="/battles/${battle}">${hash ? "Replay" : "Watch"}</a>` : nothing}`;
}
