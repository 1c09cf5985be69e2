import { chance, percent, signed } from "../ui/words.js";
import { html, nothing } from "../vendor/libraries.js";

/** @import {Odds, Pool} from "../types.js" */

/** Where each die comes from. @param {[string, number][]} sources */
export const sourceList = (sources) => html`
  <ul class="sources">
    ${sources.map(([name, amount]) => html`<li><b>${signed(amount)}</b> ${name}</li>`)}
  </ul>`;

/** @param {Pool} pool */
const pool = ({ label, dice, sources }) => html`
  <div class="pool"><span>${label} <b>${dice}</b></span>${sourceList(sources)}</div>`;

/** @param {Odds} odds */
export function oddsCard({ label, pools, chances, summary }) {
  const results = Object.entries(chances).map(([result, ratio]) => ({
    result,
    ratio,
    share: chance(ratio),
  }));
  const tallest = Math.max(...results.map(({ share }) => share));
  return html`
    <section class="odds" aria-label=${label}>
      <h3>${label}</h3>
      <p>${summary}</p>
      ${pools.length ? html`<div class="pools">${pools.map(pool)}</div>` : nothing}
      <div class="histogram" role="list">
        ${results.map(
          ({ result, ratio, share }) => html`
            <div role="listitem" title="${result}: exactly ${ratio}">
              <small>${results.length > 8 ? Math.round(100 * share) || "" : percent(share)}</small>
              <i .style=${`height: ${1 + (30 * share) / tallest}px`}></i>
              <b>${result}</b>
            </div>`,
        )}
      </div>
      <details>
        <summary>Exact chances</summary>
        <dl class="facts">
          ${results.map(({ result, ratio, share }) => html`<dt>${result}</dt><dd>${ratio} (${percent(share)})</dd>`)}
        </dl>
      </details>
    </section>`;
}
