import { factList, histogram } from "web/ui/figures.js";
import { ruleLink } from "web/ui/rules.js";
import { chance, percent, signed } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** With more results, there is no room for a decimal and a sign over each. */
const MOST_IN_FULL = 8;

/** Where each die comes from. @param {[string, number][]} sources @param {string[]} [rules] */
export const sourceList = (sources, rules) => html`
  <ul class="sources">
    ${sources.map(([name, amount], n) => html`<li><b>${signed(amount)}</b> ${ruleLink(rules?.[n], name)}</li>`)}
  </ul>`;

/** @param {Pool} pool */
const pool = ({ label, dice, sources, rules }) => html`
  <div class="pool"><span>${label} <b>${dice}</b></span>${sourceList(sources, rules)}</div>`;

/** @param {Odds} odds */
export function oddsCard({ label, pools, chances, summary }) {
  const results = Object.entries(chances).map(([result, ratio]) => ({
    result,
    ratio,
    share: chance(ratio),
  }));
  const bars = results.map(({ result, ratio, share }) => ({
    label: result,
    size: share,
    caption: results.length > MOST_IN_FULL ? Math.round(100 * share) || "" : percent(share),
    title: `${result}: exactly ${ratio}`,
  }));
  return html`
    <section class="odds" aria-label=${label}>
      <h3>${label}</h3>
      <p>${summary}</p>
      ${pools.length ? html`<div class="pools">${pools.map(pool)}</div>` : nothing}
      ${histogram(bars)}
      <details>
        <summary>Exact chances</summary>
        ${factList(results.map(({ result, ratio, share }) => [result, `${ratio} (${percent(share)})`]))}
      </details>
    </section>`;
}
