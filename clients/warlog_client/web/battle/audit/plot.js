// A line for each side, record by record. Each has its own dashes and a label, as well as a colour.

import { SIDES } from "web/ui/sides.js";
import { guard, html, nothing, svg } from "web/vendor/libraries.js";

/** @typedef {{side: number, values: number[]}} Series */
/** @typedef {{at: number, last: number, seek: (record: number) => void}} Place */

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [360, 150, 34, 48, 10, 20];
const MOST_POINTS = 300;

/** @param {number} record @param {number} last */
const across = (record, last) => LEFT + ((WIDTH - LEFT - RIGHT) * record) / Math.max(1, last);

/** A click on it goes to that record. It is plotted again only if `source` or `last` changes.
 * @param {string} label @param {Place} place @param {unknown} source @param {() => unknown} plotted */
export function chart(label, { at, last, seek }, source, plotted) {
  /** @param {MouseEvent} event */
  const click = (event) => {
    const { left, width } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const x = ((event.clientX - left) * WIDTH) / width;
    seek(Math.round((last * (x - LEFT)) / (WIDTH - LEFT - RIGHT)));
  };
  return html`
    <svg class="chart" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label=${label} @click=${click}>
      ${guard([source, last], plotted)}
      <path class="now" d="M${across(at, last)} ${TOP}V${HEIGHT - BOTTOM}" />
    </svg>`;
}

/** `band` is shaded on both sides of 0. `marks` are numbered, and each is a record and a value.
 * @param {Series[]} series @param {number[]} ticks
 * @param {{band?: number, marks?: [number, number][]}} [more] */
export function plot(series, ticks, { band, marks = [] } = {}) {
  const last = series[0].values.length - 1;
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  /** @param {number} value */
  const down = (value) => TOP + ((HEIGHT - TOP - BOTTOM) * (high - value)) / (high - low);
  const stride = Math.ceil((last + 1) / MOST_POINTS);
  let labelled = Number.NEGATIVE_INFINITY;
  const lines = series
    .toSorted((one, other) => other.values[last] - one.values[last])
    .map(({ side, values }) => {
      const points = values.flatMap((value, record) =>
        record % stride === 0 || record === last ? [`${across(record, last)},${down(value)}`] : [],
      );
      labelled = Math.max(labelled + 12, down(values[last]));
      return svg`
        <g class="series side-${side}">
          <path d="M${points.join(" ")}" /><text x=${WIDTH - RIGHT + 9} y=${labelled}>${SIDES[side]}</text>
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
    ${lines}
    ${marks.map(
      ([record, value], index) => svg`
        <g class="numbered" transform="translate(${across(record, last)} ${down(value)})">
          <circle r="7" /><text>${index + 1}</text>
        </g>`,
    )}`;
}
