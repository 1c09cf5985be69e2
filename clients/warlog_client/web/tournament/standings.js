import { scoring, settingsOf } from "web/tournament/settings.js";
import { TIEBREAKS } from "web/tournament/tiebreaks.js";
import { BRACKETS, isKnockout, STATUSES } from "web/tournament/view.js";
import { playerName } from "web/ui/names.js";
import { capitalised, signed } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {TournamentUser} user */
export function standings({ live: { view }, entrant: own }) {
  if (view.rounds[1]?.phase !== "playing") {
    return html`<p class="nothing-yet">The standings come with the first round.</p>`;
  }
  const settings = settingsOf(view);
  const tiebreaks = isKnockout(settings) ? [] : settings.tiebreaks;
  const isCutAhead = !Object.values(view.rounds).some(isKnockout);
  const contenders = view.standings.filter(
    (one) => one.rank && view.entrants[one.entrant].status === "ready",
  );
  const lastIn = isCutAhead && !view.outcome ? contenders[settings.cut - 1] : undefined;
  const isOver = view.outcome || view.next === "finish";
  /** @param {Standing} standing */
  const row = (standing) => {
    const { rank, entrant, points, wins, draws, losses, byes, mu, sigma, side } = standing;
    const { club, status, adjustment, sit_outs: sitOuts } = view.entrants[entrant];
    return html`
      <tr class="${entrant === own?.number ? "mine" : ""} ${standing === lastIn ? "cut" : ""}">
        <td class="figure">${rank ?? "–"}</td>
        <th scope="row">${playerName(view.entrants[entrant])} <small><bdi>${club}</bdi></small>
          ${status === "ready" ? nothing : html`<span class="pill presence ${status}">${STATUSES[status]}</span>`}
          ${side && side !== "out" && !isOver ? html`<span class="pill">${capitalised(BRACKETS[side])}</span>` : nothing}
          ${adjustment ? html`<span class="pill by-hand">${signed(adjustment)} by hand</span>` : nothing}
          ${sitOuts.map(({ round, as_draw: asDraw }) => html`<span class="pill">Sits out round ${round}${asDraw ? ", as a draw" : ""}</span>`)}
        </th>
        <td class="figure"><b>${points}</b></td>
        <td class="figure">${wins}–${draws}–${losses}</td>
        <td class="figure">${byes || ""}</td>
        ${tiebreaks.map((one) => html`<td class="figure">${standing.tiebreaks[one]}</td>`)}
        <td class="figure">${mu.toFixed(1)} <small>± ${sigma.toFixed(1)}</small></td>
      </tr>`;
  };
  const figures = ["Points", "W–D–L", "Byes", ...tiebreaks.map((one) => TIEBREAKS[one]), "Rating"];
  return html`
    <div class="scroller" tabindex="0" role="region" aria-label="Table of standings">
      <table class="ledger standings">
        <thead><tr>
          <th class="figure">Rank</th><th>Entrant</th>
          ${figures.map((label) => html`<th class="figure">${label}</th>`)}
        </tr></thead>
        <tbody>${view.standings.map(row)}</tbody>
      </table>
    </div>
    <p class="soft footnote">
      ${scoring(settings)}.
      ${tiebreaks.length ? "Tie-breaks count from left to right." : nothing}
      ${lastIn ? `The line is the cut to ${settings.cut}.` : nothing}
      ${isCutAhead ? nothing : "Going further in the knockout outranks points."}
      ${view.standings.some(({ rank }) => !rank) ? "Whoever is disqualified, or has been in no round, has no rank." : nothing}
      Ratings decide nothing.
    </p>`;
}
