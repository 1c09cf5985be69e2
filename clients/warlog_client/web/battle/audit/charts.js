// How a battle has gone: its review once it is over, or else Health; and how the dice have fallen.

import { chart, plot } from "web/battle/audit/plot.js";
import { reviewPanel } from "web/battle/audit/review.js";
import { attempt } from "web/ui/dialogs.js";
import { histogram } from "web/ui/figures.js";
import { redraw } from "web/ui/render.js";
import { NEUTRAL, SIDES, sideMark, sideOf } from "web/ui/sides.js";
import { counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Place} from "web/battle/audit/plot.js" */
/** @import {Battle} from "web/battle/model/battle.js" */
/** @import {History} from "web/battle/model/history.js" */

/** A die with more has no room for a label on each. */
const MOST_LABELLED = 12;

export class Charts {
  /** @type {{record: number, luck: Luck[], review?: Review, edition?: number} | undefined} */
  #report;
  #isAsking = false;
  #battle;

  /** @param {Battle} battle */
  constructor(battle) {
    this.#battle = battle;
  }

  async refresh() {
    const battle = this.#battle;
    const { number: record, latest } = battle.history;
    if (this.#isAsking || this.#report?.record === record) return;
    const edition = battle.live?.edition;
    this.#isAsking = true;
    try {
      const review = latest.outcome ? await battle.review() : undefined;
      this.#report = { record, review, edition, luck: (await battle.audit(record)).luck };
    } finally {
      this.#isAsking = false;
      redraw();
    }
  }

  /** @param {number} at @param {(record: number) => void} seek */
  draw(at, seek) {
    const { history, live } = this.#battle;
    if (this.#report && this.#report.edition !== live?.edition) {
      // It may quote a name that has been removed.
      this.#report = undefined;
      attempt(this.refresh());
    }
    const { number: last, latest } = history;
    const [place, review] = [{ at, last, seek }, this.#report?.review];
    if (latest.outcome && this.#isAsking) return html`<p role="status">Reviewing the battle…</p>`;
    return html`
      ${review ? reviewPanel(review, place) : strength(history, place)}
      <h3>The dice</h3>
      <p>A line above the middle has rolled high so far, and one below it has rolled low. Inside the
        shaded band is ordinary luck: at any one moment, fair dice are there 19 times in 20.</p>
      ${chart("How far each side's dice are from average, record by record", place, history, () => facesPlot(history))}
      <p class="soft">The scale is in standard deviations, over all open dice so far.</p>
      ${this.#report?.luck.map((luck) => luckTable(latest, luck))}
      ${
        this.#report && this.#report.record < last
          ? html`<button class="small" @click=${() => this.refresh()}>Counted to record ${this.#report.record}: update</button>`
          : nothing
      }`;
  }
}

/** @param {History} history @param {Place} place */
function strength(history, place) {
  const left = history.chapters[place.at].strength.map(
    (health, side) => `${SIDES[side]} ${health}`,
  );
  return html`
    <h3>Strength <small>Health left: ${left.join(", ")}</small></h3>
    ${chart("Each side's Health, record by record", place, history, () => strengthPlot(history))}`;
}

/** @param {History} history */
function strengthPlot({ chapters }) {
  const series = chapters[0].strength.map((_, side) => ({
    side,
    values: chapters.map(({ strength }) => strength[side]),
  }));
  const top = chapters.reduce((most, { strength }) => Math.max(most, ...strength), 2);
  return plot(series, [0, Math.round(top / 2), top]);
}

/** @param {History} history */
function facesPlot({ chapters, latest, checker }) {
  const sides = [...chapters[0].strength.keys()];
  if (checker.rolls.some(({ roll }) => sideOf(latest, roll.seat) === NEUTRAL)) sides.push(NEUTRAL);
  const series = sides.map((side) => {
    let [surplus, variance] = [0, 0];
    const values = chapters.map(({ rolls }) => {
      for (const { roll, isSecret } of rolls) {
        if (isSecret || sideOf(latest, roll.seat) !== side) continue;
        surplus += roll.faces.reduce((sum, face) => sum + face - (roll.sides + 1) / 2, 0);
        variance += (roll.faces.length * (roll.sides ** 2 - 1)) / 12;
      }
      return variance ? surplus / Math.sqrt(variance) : 0;
    });
    return { side, values };
  });
  const most = series.flatMap((one) => one.values).reduce((a, b) => Math.max(a, Math.abs(b)), 3);
  return plot(series, [-Math.ceil(most), 0, Math.ceil(most)], { band: 1.96 });
}

/** @param {View} view @param {Luck} luck */
function luckTable(view, luck) {
  const { name = "The table", side = NEUTRAL } = view.seats[luck.seat] ?? {};
  const bars = luck.counts.map((count, face) => ({ label: face + 1, size: count, caption: count }));
  return html`
    <section class="odds side-${side}">
      <h3>${sideMark(side)} <bdi>${name}</bdi> <small>${counted(luck.dice, "die", "dice")} of ${luck.sides} sides</small></h3>
      ${histogram(bars, luck.sides > MOST_LABELLED ? "dense" : "")}
      <p>They averaged ${luck.mean.toFixed(2)}, where fair dice average ${luck.expected_mean}.
        ${luck.rough ? "That is too few dice to mean much." : ""}</p>
      <details>
        <summary>Tests of fairness</summary>
        <p class="soft">Against ${luck.expected.toFixed(1)} of each face, p = ${luck.p_value.toFixed(3)}.
          For the average, p = ${luck.mean_p_value.toFixed(3)}. Each is the chance that fair dice stray at least as far.</p>
      </details>
    </section>`;
}
