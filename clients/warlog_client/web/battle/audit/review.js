// The review of a finished battle: the lead, its turning points, and luck apart from play.

import { chart, plot } from "web/battle/audit/plot.js";
import { SIDES, sideMark } from "web/ui/sides.js";
import { chance, signed } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Place} from "web/battle/audit/plot.js" */

/** @param {number} amount */
const tenths = (amount) => Number(amount.toFixed(1));

/** @param {Review} review @param {Place} place */
export function reviewPanel(review, place) {
  const { verdict, standings, turning_points: points, measure } = review;
  const now = standings.findLast(({ record }) => record <= place.at) ?? standings[0];
  const shares = now.lead.map((share, side) => `${SIDES[side]} ${Math.round(share)}`);
  const marks = points.map(({ record, after }) => /** @type {Cell} */ ([record, after]));
  const leadPlot = () => plot(series(review, "lead", place.last), [0, 50, 100], { marks });
  const luckPlot = () => {
    const most = standings.reduce((top, { luck }) => Math.max(top, ...luck.map(Math.abs)), 1);
    return plot(series(review, "luck", place.last), [-Math.ceil(most), 0, Math.ceil(most)]);
  };
  return html`
    ${verdict ? html`<p><b>${verdict}</b></p>` : nothing}
    <h3>The lead <small>out of 100: ${shares.join(", ")}</small></h3>
    ${chart("Each side's share of the lead, record by record", place, review, leadPlot)}
    <p class="soft">${review.lead_note}</p>
    <h3>Turning points <small>pick one to see it</small></h3>
    <ol class="turning-points stack">${points.map((point, index) => turningPoint(point, index, place))}</ol>
    <h3>Luck and play</h3>
    ${accounts(review)}
    ${measure === "damage" ? html`<p class="soft">Luck is what the dice added to a side's damage and took off the damage to it. Play is what it dealt less what it took, with the luck taken out.</p>` : nothing}
    ${chart("Each side's luck so far, record by record", place, review, luckPlot)}
    <p class="soft">Each side's luck so far. ${review.luck_note}</p>`;
}

/** @param {Review} review @param {"lead" | "luck"} what @param {number} last */
function series({ standings, sides }, what, last) {
  return sides.map((_, side) => {
    const values = Array(last + 1);
    for (const [index, one] of standings.entries()) {
      values.fill(one[what][side], one.record, standings[index + 1]?.record);
    }
    return { side, values };
  });
}

/** @param {TurningPoint} point @param {number} index @param {Place} place */
function turningPoint({ record, side, before, after, title, text }, index, { at, last, seek }) {
  const open = () => {
    seek(record);
    document.querySelector(".board")?.scrollIntoView({ block: "center" });
  };
  const swing = record < last ? `from ${Math.round(before)} to ${Math.round(after)}, ` : "";
  return html`
    <li class="side-${side}">
      <button aria-current=${record === at} @click=${open}>
        <span><b>${index + 1}. ${title}</b> <small>${swing}record ${record}</small></span>
        <bdi>${text}</bdi>
      </button>
    </li>`;
}

/** @param {Review} review */
function accounts({ sides, measure }) {
  /** @param {string} label @param {(own: Account) => unknown} cell @param {string} [kind] */
  const row = (label, cell, kind = "") =>
    html`<tr class=${kind}><th scope="row">${label}</th>${sides.map((own) => html`<td>${cell(own)}</td>`)}</tr>`;
  /** @param {string} exact */
  const change = (exact) => signed(tenths(chance(exact)));
  /** @param {string} label @param {"dealt" | "taken"} way */
  const total = (label, way) => {
    /** @param {Account} own */
    const rest = ({ [way]: one }) => tenths(one.amount - chance(one.expected) - chance(one.luck));
    return [
      row(label, (own) => own[way].amount, "sum"),
      row("expected", (own) => tenths(chance(own[way].expected))),
      row("from the dice", (own) => change(own[way].luck)),
      sides.some(rest) ? row("from reactions", (own) => signed(rest(own))) : nothing,
    ];
  };
  const rows =
    measure === "rolls"
      ? total("Rolled", "dealt")
      : [
          row("Luck", (own) => change(own.luck), "sum"),
          row("Play", (own) => change(own.play), "sum"),
          total("Damage dealt", "dealt"),
          total("Damage taken", "taken"),
        ];
  return html`
    <table class="accounts">
      <thead><tr><td></td>${sides.map((_, side) => html`<th scope="col">${sideMark(side)} ${SIDES[side]}</th>`)}</tr></thead>
      <tbody>${rows}</tbody>
    </table>`;
}
