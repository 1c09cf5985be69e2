// Entering or correcting a result by hand.

import { reasonField } from "web/hosted/reason.js";
import { named, placeOf, playersIn } from "web/tournament/facts.js";
import { settingsOf } from "web/tournament/settings.js";
import { numberField, radios, tick } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { problem } from "web/ui/problem.js";
import { redraw } from "web/ui/render.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Match, Result, TournamentView, Visitor} from "web/tournament/types.js" */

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

/** Or corrects it, if it has one. @param {Visitor} visitor @param {Match} match */
export function enterResult(visitor, match) {
  const { view } = visitor.live;
  const { result } = match;
  let [isNoShow, isConfirmed, doubt] = [false, false, ""];
  const scores = playersIn(match).map((entrant, seat) =>
    numberField(`score${seat}`, html`Score of ${named(view, entrant)}`, {
      least: -1_000_000,
      value: result?.scores[seat] || null,
      hint: "0",
      isOptional: true,
    }),
  );
  /** @param {Event} event */
  const review = ({ target }) => {
    const form = new FormData(/** @type {HTMLInputElement} */ (target).form ?? undefined);
    const typedIn = ["score0", "score1"].map((name) => Number(form.get(name)));
    [doubt, isConfirmed] = [misfit(String(form.get("winner")), typedIn, result), false];
    redraw();
  };
  if (result) doubt = misfit(result.winner, result.scores, result);
  const confirmation = () => html`
    ${problem(doubt)}
    ${tick("The result stands despite the scores", isConfirmed, (isOn) => {
      isConfirmed = isOn;
    })}`;
  const usualReason = result || settingsOf(view).online ? undefined : "Played on a real table";
  return ask({
    title: `${result ? "Correct" : "The result of"} ${placeOf(match)}`,
    body: () => html`
      ${match.battle && !match.hash ? html`<p class="soft">This closes their battle.</p>` : nothing}
      ${result && !result.is_played ? html`<p class="soft">It stands as unplayed. Unless you mark a no-show, it becomes a played game.</p>` : nothing}
      <div class="stack" @input=${review}>
        ${winnerField(view, match)}
        <div class="fields">${scores}</div>
      </div>
      ${doubt ? confirmation() : nothing}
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
        despite_scores: isConfirmed,
        reason,
      }),
  });
}
