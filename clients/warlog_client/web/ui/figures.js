// Labelled values, in three layouts.
import { html, nothing } from "web/vendor/libraries.js";

/** @typedef {[label: unknown, value: unknown] | unknown[]} Labelled */

const BAR_PIXELS = 30;

/** One to a row, less any that has no value. @param {Labelled[]} facts */
export function factList(facts, look = "") {
  const rows = facts.flatMap(([label, text]) =>
    text ? [html`<dt>${label}</dt><dd>${text}</dd>`] : [],
  );
  return rows.length ? html`<dl class="facts ${look}">${rows}</dl>` : nothing;
}

/** Numbers, side by side. @param {Labelled[]} stats */
export function statList(stats) {
  const items = stats.map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`);
  return items.length ? html`<dl class="stats">${items}</dl>` : nothing;
}

/** @param {{label: unknown, size: number, caption: unknown, title?: string}[]} bars */
export function histogram(bars, look = "") {
  const tallest = Math.max(...bars.map(({ size }) => size));
  return html`
    <div class="histogram ${look}" role="list">
      ${bars.map(
        ({ label, size, caption, title }) => html`
          <div role="listitem" title=${title ?? nothing}>
            <small>${caption}</small>
            <i .style=${`height: ${1 + (BAR_PIXELS * size) / tallest}px`}></i>
            <b>${label}</b>
          </div>`,
      )}
    </div>`;
}
