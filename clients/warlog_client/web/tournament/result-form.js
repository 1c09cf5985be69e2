// Entering or correcting a result by hand.

import { reasonField } from "web/hosted/reason.js";
import { settingsOf } from "web/tournament/settings.js";
import { named, placeOf, playersIn } from "web/tournament/view.js";
import { bound, numberField, radios, select, tick } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { problem } from "web/ui/problem.js";
import { redraw } from "web/ui/render.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {TournamentView} view @param {TournamentMatch} match */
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

/** The games won in a whole best-of-three, with the winner's first. */
const TALLIES = ["2–0", "2–1", "1–0", "1–1", "0–0"];

/** Why the server would want it confirmed.
 * @param {string} winner @param {number[]} scores @param {Result | null | undefined} before */
function misfit(winner, [first, second], before) {
  if ({ first: first < second, second: second < first }[winner]) {
    return "The winner has the lower score.";
  }
  const isLeftOver = before?.winner !== winner && `${before?.scores}` === `${[first, second]}`;
  const isUndecided = ["draw", "neither"].includes(winner) && first !== second;
  return isLeftOver && isUndecided ? "These are still the scores of the old result." : "";
}

/** Or corrects it, if it has one. @param {TournamentUser} user @param {TournamentMatch} match */
export function enterResult(user, match) {
  const { view } = user.live;
  const { result } = match;
  const ticked = { no_show: false, despite_scores: false };
  const covers = { tally: match.games_entered?.toSorted().reverse().join("–") ?? "" };
  /** @type {[string, string][]} */
  const extents = TALLIES.map((tally) => [tally, `The whole match, ${tally} in games`]);
  const extent = () =>
    select(
      "It is the result of",
      [["", `Game ${match.game} alone`], ...extents],
      ...bound(covers, "tally"),
    );
  /** @param {string} winner */
  const games = (winner) => {
    const wins = covers.tally.split("–").map(Number);
    if (!covers.tally || ticked.no_show) return undefined;
    return winner === "second" ? wins.reverse() : wins;
  };
  let warning = "";
  let isDrawn = result?.winner === "draw";
  const scores = playersIn(match).map((entrant, seat) =>
    numberField(`score${seat}`, html`Score of ${named(view, entrant)}`, {
      least: -1_000_000,
      most: 1_000_000,
      value: result?.scores[seat] || null,
      hint: "0",
      isOptional: true,
    }),
  );
  /** @param {Event} event */
  const review = ({ target }) => {
    const form = new FormData(/** @type {HTMLInputElement} */ (target).form ?? undefined);
    const typedIn = ["score0", "score1"].map((name) => Number(form.get(name)));
    [warning, ticked.despite_scores] = [misfit(String(form.get("winner")), typedIn, result), false];
    isDrawn = form.get("winner") === "draw";
    ticked.no_show &&= !isDrawn;
    redraw();
  };
  if (result) warning = misfit(result.winner, result.scores, result);
  const confirmation = () => html`
    ${problem(warning)}
    ${tick("The result stands despite the scores", ...bound(ticked, "despite_scores"))}`;
  const usualReason = result || settingsOf(view).online ? undefined : "Played on a real table";
  return ask({
    title: `${result ? "Correct" : "The result of"} ${placeOf(match)}`,
    body: () => html`
      ${match.battle && !match.hash ? html`<p class="soft">This closes their battle.</p>` : nothing}
      ${result && !result.is_played ? html`<p class="soft">It stands as unplayed. Unless you mark a no-show, it becomes a played game.</p>` : nothing}
      ${match.game && !ticked.no_show ? extent() : nothing}
      ${match.game && ticked.no_show ? html`<p class="soft">A no-show forfeits the whole match.</p>` : nothing}
      <div class="stack" @input=${review}>
        ${winnerField(view, match)}
        <div class="fields">${scores}</div>
      </div>
      ${warning ? confirmation() : nothing}
      ${isDrawn ? nothing : tick("A no-show: whoever did not win did not come", ...bound(ticked, "no_show"))}
      ${reasonField({ value: usualReason })}`,
    yes: result ? "Correct the result" : "Enter the result",
    act: ({ winner, score0, score1, reason }) =>
      user.asOfficial({
        type: result ? "correct" : "result",
        match: match.number,
        winner,
        scores: [Number(score0), Number(score1)],
        games: games(winner),
        ...ticked,
        reason,
      }),
  });
}
