import { actionButtons } from "web/hosted/cards.js";
import { mayDispute, raiseDispute } from "web/tournament/disputes.js";
import { enterResult } from "web/tournament/result-form.js";
import { giveTime } from "web/tournament/round-forms.js";
import { hasClocks, settingsOf } from "web/tournament/settings.js";
import { terms } from "web/tournament/sitting-out.js";
import {
  afterDraw,
  figureOf,
  gamesAt,
  isByHand,
  latestRound,
  matchesIn,
  named,
  openCases,
  playersIn,
  resultOf,
  roundName,
  sitsOut,
  tieOf,
  winnerOf,
} from "web/tournament/view.js";
import { bound, searchField, select, tick } from "web/ui/fields.js";
import { icon } from "web/ui/icons.js";
import { capitalised, matches } from "web/ui/words.js";
import { html, nothing, repeat } from "web/vendor/libraries.js";

const MOST_IN_A_PAGE = 500;
const UNWON = { first: "", second: "", draw: "Drawn", neither: "No winner" };
const CUT_SHORT = { games: "", hand: "", time: "No time for another game", forfeit: "By forfeit" };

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
    // A best-of-three is drawn once, from its latest game.
    const all = matchesIn(view, round).filter(
      (one) => !one.game || round.tables.includes(one.number),
    );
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
          (match) => gamesAt(view, match)[0].number,
          (match, at) => [stage(view, match, shown[at - 1]), pairing(user, match, disputed)],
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

/** In double elimination, the heading above a bracket's first table.
 * @param {TournamentView} view @param {TournamentMatch} match @param {TournamentMatch} [above] */
function stage(view, match, above) {
  const name = tieOf(view, match)?.name;
  const isFirst = name && name !== (above && tieOf(view, above)?.name);
  return isFirst ? html`<li class="bracket-stage"><h3>${name}</h3></li>` : nothing;
}

/** @param {TournamentUser} user @param {TournamentMatch} match @param {number[]} disputed */
function pairing(user, match, disputed) {
  const { view } = user.live;
  const isOwn = playersIn(match).includes(user.entrant?.number ?? 0);
  // The names stay where they are, though the seats alternate.
  const games = gamesAt(view, match);
  /** @param {TournamentMatch} game */
  const details = (game) => html`
    <div class="remarks">
      ${disputed.includes(game.number) ? html`<span class="pill urgent">${icon("flag")} Disputed</span>` : nothing}
      ${remark(view, game)}
    </div>
    <div class="row end unprinted">${buttons(user, game)}</div>`;
  const series = () => html`
    <div class="remarks"><small><bdi>${overallWords(view, match)}</bdi></small></div>
    <ol class="match-games">
      ${games.map((game) => html`<li aria-label="Game ${game.game}"><span>${gameWords(view, game)}</span>${details(game)}</li>`)}
    </ol>`;
  return html`
    <li class="pairing ${isOwn ? "mine" : ""}" aria-label="Table ${match.table}">
      <b class="table-number">${match.table}</b>
      ${player(view, match, games[0].first)}${player(view, match, games[0].second)}
      ${match.game ? series() : details(match)}
    </li>`;
}

/** @param {TournamentView} view @param {TournamentMatch} match @param {number | null} [number] */
function player(view, match, number) {
  if (!number) return html`<div class="player"><i class="soft">a bye</i></div>`;
  const { name, club } = view.entrants[number];
  const { result, battle, arrived } = match;
  const isWinner = winnerOf(match, resultOf(match) ?? null) === number;
  const isAwaited = battle && !result && !arrived.includes(number);
  const figure = figureOf(view, match, number);
  return html`
    <div class="player ${isWinner ? "winner" : ""}">
      <span class="grow" title=${name}>${named(view, number)} <small><bdi>${club}</bdi></small></span>
      ${isAwaited ? html`<small class="awaited">not arrived</small>` : nothing}
      ${isWinner ? html`<span class="star" role="img" aria-label=${match.through_by ? "through" : "won"}>★</span>` : nothing}
      ${figure === undefined ? nothing : html`<span class="figure">${figure}</span>`}
    </div>`;
}

/** @param {TournamentView} view @param {TournamentMatch} match */
function overallWords(view, match) {
  const { overall } = match;
  const words = overall ? [UNWON[overall.winner], CUT_SHORT[overall.ended_by]] : [];
  return ["Best of three", ...words, afterDraw(view, match)].filter(Boolean).join(" · ");
}

/** @param {TournamentView} view @param {TournamentMatch} game */
function gameWords(view, game) {
  const [{ result, first }, winner] = [game, winnerOf(game)];
  const label = game.games_entered ? "The whole match" : `Game ${game.game}`;
  if (!result) return html`${label}: ${named(view, first)} has the first seat`;
  const scores = winner === game.second ? result.scores.toReversed() : result.scores;
  return html`${label}${winner ? html`: ${named(view, winner)} won` : nothing}${scores.some(Boolean) ? `, ${scores.join("–")}` : ""}`;
}

/** @param {TournamentView} view @param {TournamentMatch} match */
function remark(view, match) {
  const { result, battle, arrived } = match;
  if (!result) return battle && arrived.length === 2 ? html`<small>Playing</small>` : nothing;
  if (result.source === "bye") return nothing;
  const words = [
    UNWON[result.winner],
    result.is_played ? "" : "Unplayed",
    result.reason,
    match.game ? "" : afterDraw(view, match),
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
    (match.game || round.tables.includes(match.number));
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
