// The knockout as a tree. Rounds that are not drawn yet show whoever is already through to them.

import {
  afterDraw,
  isByHand,
  isOut,
  knockoutName,
  named,
  PRESENCE,
  playersIn,
} from "web/tournament/view.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @typedef {{players: (number | null | undefined)[], match?: TournamentMatch, isDrawn: boolean}} Tie */

/** @param {TournamentView} view @param {Round[]} rounds @returns {Tie[][]} */
function columnsOf(view, rounds) {
  const columns = rounds.map(({ tables, field }) =>
    tables.map((number, index) => {
      const match = number ? view.matches[number] : undefined;
      const players = match ? playersIn(match) : [];
      // Each is shown on the side that their line comes from, whatever their seat.
      if (players[1] === field[2 * index]) players.reverse();
      return /** @type {Tie} */ ({ players, match, isDrawn: true });
    }),
  );
  for (let last = columns.at(-1) ?? []; last.length > 1; columns.push(last)) {
    const through = last.map(({ match }) => match?.result?.through);
    last = Array.from({ length: last.length / 2 }, (_, index) => ({
      players: through.slice(2 * index, 2 * index + 2),
      isDrawn: false,
    }));
  }
  return columns;
}

/** @param {TournamentUser} user */
export function bracket(user) {
  const { view } = user.live;
  const rounds = Object.values(view.rounds).filter(({ format }) => format === "knockout");
  if (!rounds.length) return html`<p class="nothing-yet">The knockout has not been drawn yet.</p>`;
  const columns = columnsOf(view, rounds);
  // The standings decide, since a finalist may have left or been disqualified.
  const isOver = view.outcome || view.next === "finish" || columns.at(-1)?.[0].match?.result;
  const champion = isOver && view.leader;
  const isShared = view.standings.some(({ rank }) => rank === 1);
  const none = isOver ? html`<i class="soft">${isShared ? "Shared" : "No champion"}</i>` : nothing;
  return html`
    <div class="scroller" tabindex="0" role="region" aria-label="The knockout">
      <div class="bracket">
        ${columns.map(
          (ties) => html`
            <section aria-label=${knockoutName(ties.length)}>
              <h3>${knockoutName(ties.length)}</h3>
              <ol>${ties.map((tie) => html`<li>${tieBox(user, tie)}</li>`)}</ol>
            </section>`,
        )}
        <section aria-label="Winner">
          <h3>Winner</h3>
          <ol><li><div class="tie ${champion ? "champion" : ""}">
            <div class="player">${champion ? html`★ ${named(view, champion)}` : none}</div>
          </div></li></ol>
        </section>
      </div>
    </div>`;
}

/** @param {TournamentUser} user @param {Tie} tie */
function tieBox({ live: { view }, entrant: own }, { players, match, isDrawn }) {
  const result = match?.result;
  const lines = [0, 1].map((seat) => {
    const entrant = players[seat];
    if (!entrant)
      return html`<div class="player"><i class="soft">${isDrawn ? "a bye" : ""}</i></div>`;
    const isThrough = result?.through === entrant;
    return html`
      <div class="player ${isThrough ? "winner" : ""} ${entrant === own?.number ? "mine" : ""}">
        <span class="grow" title=${view.entrants[entrant].name}>${named(view, entrant)}</span>
        ${isOut(view.entrants[entrant]) ? html`<small>${PRESENCE[view.entrants[entrant].status]}</small>` : nothing}
        ${isThrough ? html`<span class="star" role="img" aria-label="through">★</span>` : nothing}
        ${result?.scores.some(Boolean) ? html`<span class="figure">${result.scores[Number(entrant !== match?.first)]}</span>` : nothing}
      </div>`;
  });
  const mark =
    result && isByHand(result)
      ? html`<span class="pill by-hand" title=${result.reason}>by hand</span>`
      : nothing;
  const why = match && afterDraw(view, match);
  const all = [
    lines,
    why ? html`<small class="drawn">Drawn. <bdi>${why}</bdi></small>` : nothing,
    mark,
  ];
  return match?.battle
    ? html`<a class="tie" href="/battles/${match.battle}">${all}</a>`
    : html`<div class="tie">${all}</div>`;
}
