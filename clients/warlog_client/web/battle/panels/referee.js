// What a referee may do: rule on a dispute, pause, give time and award the battle.

import { askForReason, explained, ReasonForm } from "web/battle/panels/reasons.js";
import { durationField } from "web/ui/duration-field.js";
import { select, typed } from "web/ui/fields.js";
import { pieceChoices, SIDES } from "web/ui/sides.js";
import { html, keyed, nothing } from "web/vendor/libraries.js";

/** @import {LiveBattle} from "web/battle/model/live.js" */
/** @import {Details} from "web/battle/panels/reasons.js" */

/** @param {LiveBattle} battle @param {number | null} seat @returns {Details} */
function timeGiven(battle, seat) {
  let seconds = 0;
  /** @type {[number | null, string][]} */
  const clocks = battle.history.latest.seats.flatMap(({ name, side, bot }, index) =>
    bot ? [] : [[index, `${name} (${SIDES[side]})`]],
  );
  return {
    draw: () => html`
      <div class="fields">
        ${select("For", [[null, "Every clock"], ...clocks], seat, (chosen) => {
          seat = chosen;
        })}
        ${durationField("Time to give", seconds, (chosen) => {
          seconds = chosen;
        })}
      </div>`,
    read: () => (seconds ? { seat, seconds } : lacking("Say how much time to give.")),
  };
}

/** @param {LiveBattle} battle @returns {Details} */
function award(battle) {
  const { seats } = battle.history.latest;
  /** @type {number | string | undefined} */
  let winner;
  /** @type {[typeof winner, string][]} */
  const results = [...new Set(seats.map(({ side }) => side))].map((side) => {
    const names = seats
      .filter((seat) => seat.side === side)
      .map(({ name }) => name || "nobody yet");
    return [side, `${SIDES[side]} wins: ${names.join(" and ")}`];
  });
  results.unshift([undefined, "Choose…"]);
  results.push(["draw", "A draw"], ["nobody", "No winner"]);
  return {
    draw: () => html`
      ${select("Result", results, winner, (chosen) => {
        winner = chosen;
      })}
      <p class="soft">This ends the battle, and cannot be undone.</p>`,
    read: () => (winner === undefined ? lacking("Choose the result.") : { winner }),
  };
}

/** @param {LiveBattle} battle @returns {Details} */
function healthChanged(battle) {
  let [piece, health] = ["", 0];
  const pieces = pieceChoices(battle.history.latest);
  const limits = () => {
    const { health: has = 1000, max_health: most = 2000 } =
      battle.history.latest.pieces[piece] ?? {};
    return [1 - has, most - has];
  };
  /** @param {Event} event */
  const change = (event) => {
    health = Number(typed(event));
  };
  return {
    draw: () => html`
      <div class="fields">
        ${select("Piece", [["", "Choose…"], ...pieces], piece, (chosen) => {
          piece = chosen;
        })}
        <label class="field"><span>Change in Health</span>
          <input type="number" min=${limits()[0]} max=${limits()[1]} placeholder="2, or -1" required
            .value=${String(health || "")} @change=${change}></label>
      </div>`,
    read: () => (piece && health ? { piece, health } : lacking("Choose a piece, and its change.")),
  };
}

/** @param {string} message @returns {never} */
function lacking(message) {
  throw new Error(message);
}

/** @param {Json} fields @param {Details} details @returns {Details} */
const including = (fields, { draw, read }) => ({ draw, read: () => ({ ...fields, ...read() }) });

/** @param {LiveBattle} battle */
export function rulingForm(battle) {
  const { clocks, disputes } = battle.history.latest;
  const adjusted = { verdict: "adjusted" };
  /** @type {[Details, string][]} */
  const verdicts = [
    [{ draw: () => nothing, read: () => ({ verdict: "stands" }) }, "It stands"],
    [including(adjusted, healthChanged(battle)), "Adjust a piece's Health"],
    [including({ verdict: "awarded" }, award(battle)), "Award the battle"],
  ];
  const time = including(adjusted, timeGiven(battle, disputes?.at(-1)?.seat ?? null));
  if (clocks) verdicts.splice(2, 0, [time, "Give time"]);
  let [[verdict]] = verdicts;
  /** @param {Details} chosen */
  const choose = (chosen) => {
    verdict = chosen;
  };
  return new ReasonForm(battle, {
    draw: () => [select("Ruling", verdicts, verdict, choose), keyed(verdict, verdict.draw())],
    read: () => ({ type: "rule", ...verdict.read() }),
  });
}

/** @param {LiveBattle} battle */
export function refereeButtons(battle) {
  const { holds, clocks } = battle.history.latest;
  /** @param {string} label @param {string} type @param {() => Details} details */
  const button = (label, type, details) => {
    const ask = () => askForReason(battle, label, "Confirm", including({ type }, details()));
    return html`<button class="small" @click=${ask}>${label}</button>`;
  };
  return [
    holds?.includes("referee")
      ? button("Resume play", "hold", () =>
          explained({ on: false }, "This ends a referee's pause."),
        )
      : button("Pause play", "hold", () => explained({ on: true }, "Play and every clock stop.")),
    clocks ? button("Give time", "give_time", () => timeGiven(battle, null)) : nothing,
    button("Award the battle", "award", () => award(battle)),
  ];
}
