// Strength and luck over time. Each line has its own dashes and a label, as well as a colour.

import { histogram } from "web/ui/figures.js";
import { redraw } from "web/ui/render.js";
import { NEUTRAL, SIDES, sideMark, sideOf } from "web/ui/sides.js";
import { counted } from "web/ui/words.js";
import { guard, html, nothing, svg } from "web/vendor/libraries.js";

/** @import {History} from "web/battle/model/history.js" */
/** @typedef {{name: string, side: number, values: number[]}} Series */

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [360, 150, 34, 48, 8, 20];
const MOST_POINTS = 300;
/** A die with more has no room for a label on each. */
const MOST_LABELLED = 12;

export class Charts {
  /** @type {{record: number, luck: Luck[]} | undefined} */
  #report;
  #isAsking = false;
  #audit;

  /** @param {(record: number) => Promise<Findings>} audit */
  constructor(audit) {
    this.#audit = audit;
  }

  /** @param {number} record */
  async refresh(record) {
    if (this.#isAsking || this.#report?.record === record) return;
    this.#isAsking = true;
    try {
      this.#report = { record, luck: (await this.#audit(record)).luck };
    } finally {
      this.#isAsking = false;
      redraw();
    }
  }

  /** @param {History} history @param {number} at @param {(record: number) => void} seek */
  draw(history, at, seek) {
    const { number: last, latest } = history;
    /** @param {MouseEvent} event */
    const click = (event) => {
      const { left, width } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
      seek(
        Math.round(
          (last * (((event.clientX - left) * WIDTH) / width - LEFT)) / (WIDTH - LEFT - RIGHT),
        ),
      );
    };
    /** @param {string} label @param {() => unknown} plotted */
    const chart = (label, plotted) => html`
      <svg class="chart" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label=${label} @click=${click}>
        ${guard([history, last], plotted)}
        <path class="now" d="M${across(at, last)} ${TOP}V${HEIGHT - BOTTOM}" />
      </svg>`;
    const strengths = history.chapters[at].strength.map(
      (health, side) => `${SIDES[side]} ${health}`,
    );
    return html`
      <h3>Strength <small>Health left: ${strengths.join(", ")}</small></h3>
      ${chart("Each side's Health, record by record", () => strengthPlot(history))}
      <h3>Luck <small>above the line, high faces</small></h3>
      ${chart("How far each side's dice are from average, record by record", () => luckPlot(history))}
      <p class="soft">In standard deviations from the average, over all open dice so far. At any one
        moment, fair dice are inside the band 19 times in 20.</p>
      ${this.#report?.luck.map((luck) => luckTable(latest, luck))}
      ${
        this.#report && this.#report.record < last
          ? html`<button class="small" @click=${() => this.refresh(last)}>Counted to record ${this.#report.record}: update</button>`
          : nothing
      }`;
  }
}

/** @param {number} record @param {number} last */
const across = (record, last) => LEFT + ((WIDTH - LEFT - RIGHT) * record) / Math.max(1, last);

/** @param {History} history */
function strengthPlot({ chapters }) {
  const series = chapters[0].strength.map((_, side) => ({
    name: SIDES[side],
    side,
    values: chapters.map(({ strength }) => strength[side]),
  }));
  const top = chapters.reduce((most, { strength }) => Math.max(most, ...strength), 2);
  return plot(series, [0, Math.round(top / 2), top]);
}

/** @param {History} history */
function luckPlot({ chapters, latest, checker }) {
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
    return { name: SIDES[side], side, values };
  });
  const most = series.flatMap((one) => one.values).reduce((a, b) => Math.max(a, Math.abs(b)), 3);
  return plot(series, [-Math.ceil(most), 0, Math.ceil(most)], 1.96);
}

/** @param {Series[]} series @param {number[]} ticks @param {number} [band] */
function plot(series, ticks, band) {
  const last = series[0].values.length - 1;
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  /** @param {number} value */
  const down = (value) => TOP + ((HEIGHT - TOP - BOTTOM) * (high - value)) / (high - low);
  const stride = Math.ceil((last + 1) / MOST_POINTS);
  let labelled = Number.NEGATIVE_INFINITY;
  const lines = series
    .toSorted((one, other) => other.values[last] - one.values[last])
    .map(({ name, side, values }) => {
      const points = values.flatMap((value, record) =>
        record % stride === 0 || record === last ? [`${across(record, last)},${down(value)}`] : [],
      );
      labelled = Math.max(labelled + 12, down(values[last]));
      return svg`
        <g class="series side-${side}">
          <path d="M${points.join(" ")}" /><text x=${WIDTH - RIGHT + 5} y=${labelled}>${name}</text>
        </g>`;
    });
  return svg`
    ${band ? svg`<path class="band" d="M${LEFT} ${down(band)}H${WIDTH - RIGHT}V${down(-band)}H${LEFT}z" />` : nothing}
    ${ticks.map(
      (tick) => svg`
        <path class="rule" d="M${LEFT} ${down(tick)}H${WIDTH - RIGHT}" />
        <text class="end" x=${LEFT - 5} y=${down(tick)}>${tick}</text>`,
    )}
    <text x=${LEFT} y=${HEIGHT - 7}>record 0</text>
    <text class="end" x=${WIDTH - RIGHT} y=${HEIGHT - 7}>${last}</text>
    ${lines}`;
}

/** @param {View} view @param {Luck} luck */
function luckTable(view, luck) {
  const { name = "The table", side = NEUTRAL } = view.seats[luck.seat] ?? {};
  const bars = luck.counts.map((count, face) => ({ label: face + 1, size: count, caption: count }));
  return html`
    <section class="odds side-${side}">
      <h3>${sideMark(side)} <bdi>${name}</bdi> <small>${counted(luck.dice, "die", "dice")} of ${luck.sides} sides</small></h3>
      ${histogram(bars, luck.sides > MOST_LABELLED ? "dense" : "")}
      <p class="soft">Expected ${luck.expected.toFixed(1)} of each: p = ${luck.p_value.toFixed(3)}.
        Mean ${luck.mean.toFixed(2)} against ${luck.expected_mean}: p = ${luck.mean_p_value.toFixed(3)}.
        ${luck.rough ? "Too few dice for these to mean much." : ""}</p>
    </section>`;
}
