// The knockout as a tree, or as two in double elimination.

import { doubleTrees, singleTree } from "web/tournament/trees.js";
import {
  afterDraw,
  figureOf,
  gamesAt,
  isByHand,
  isKnockout,
  isOut,
  named,
  resultOf,
  STATUSES,
} from "web/tournament/view.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Box, Column} from "web/tournament/trees.js" */

/** @param {TournamentUser} user */
export function bracket(user) {
  const { view } = user.live;
  const rounds = Object.values(view.rounds).filter(isKnockout);
  if (!rounds.length) return html`<p class="nothing-yet">The knockout has not been drawn yet.</p>`;
  const [upper, lower] = rounds[0].step ? doubleTrees(view, rounds) : [singleTree(view, rounds)];
  // The standings decide, since a finalist may have left or been disqualified.
  const isOver = view.outcome || view.next === "finish" || upper.at(-1)?.boxes[0].match?.result;
  const champion = isOver && view.leader;
  const isShared = view.standings.some(({ rank }) => rank === 1);
  const none = isOver ? html`<i class="soft">${isShared ? "Shared" : "No champion"}</i>` : nothing;
  const winner = html`
    <section aria-label="Winner">
      <h3>Winner</h3>
      <ol><li><div class="tie ${champion ? "champion" : ""}">
        <div class="player">${champion ? html`★ ${named(view, champion)}` : none}</div>
      </div></li></ol>
    </section>`;
  return html`
    ${tree(user, lower ? "The winners' bracket" : "The knockout", upper, winner)}
    ${lower?.length ? tree(user, "The losers' bracket", lower, nothing) : nothing}`;
}

/** @param {TournamentUser} user @param {string} label @param {Column[]} columns @param {unknown} end */
const tree = (user, label, columns, end) => html`
  <div class="scroller" tabindex="0" role="region" aria-label=${label}>
    <div class="bracket">
      ${columns.map(
        ({ name, boxes }, at) => html`
          <section aria-label=${name} class=${columns[at + 1]?.boxes.length === boxes.length ? "straight" : ""}>
            <h3>${name}</h3>
            <ol>${boxes.map((box) => html`<li>${tieBox(user, box)}</li>`)}</ol>
          </section>`,
      )}
      ${end}
    </div>
  </div>`;

/** @param {TournamentUser} user @param {Box} box */
function tieBox({ live: { view }, entrant: own }, { places, match }) {
  const [result, games] = match ? [resultOf(match), gamesAt(view, match)] : [undefined, []];
  const lines = places.map((entrant) => {
    if (typeof entrant === "string") {
      return html`<div class="player"><i class="soft">${entrant}</i></div>`;
    }
    const isThrough = result?.through === entrant;
    const figure = match && figureOf(view, match, entrant);
    return html`
      <div class="player ${isThrough ? "winner" : ""} ${entrant === own?.number ? "mine" : ""}">
        <span class="grow" title=${view.entrants[entrant].name}>${named(view, entrant)}</span>
        ${isOut(view.entrants[entrant]) ? html`<small>${STATUSES[view.entrants[entrant].status]}</small>` : nothing}
        ${isThrough ? html`<span class="star" role="img" aria-label="through">★</span>` : nothing}
        ${figure === undefined ? nothing : html`<span class="figure">${figure}</span>`}
      </div>`;
  });
  const byHand = games.map((game) => game.result).findLast((one) => one && isByHand(one));
  const why = match && afterDraw(view, match);
  const all = [
    lines,
    why ? html`<small class="drawn">Drawn. <bdi>${why}</bdi></small>` : nothing,
    byHand ? html`<span class="pill by-hand" title=${byHand.reason}>by hand</span>` : nothing,
  ];
  return match?.battle
    ? html`<a class="tie" href="/battles/${match.battle}">${all}</a>`
    : html`<div class="tie">${all}</div>`;
}
