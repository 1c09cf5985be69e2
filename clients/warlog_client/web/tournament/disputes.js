// Disputes. One in a running battle is ruled on there, and one about a sealed battle here.

import { reasonField } from "web/hosted/reason.js";
import { pointsField } from "web/tournament/entry-forms.js";
import { named, openCases, placeOf, playersIn } from "web/tournament/facts.js";
import { winnerField } from "web/tournament/result-form.js";
import { numberField, select, textField } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { icon } from "web/ui/icons.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Case, Match, Visitor} from "web/tournament/types.js" */

/** @type {Record<Ruling["verdict"], string>} */
const VERDICTS = { stands: "It stands", adjusted: "An adjustment", awarded: "An awarded result" };

/** @param {Dispute} dispute */
const subjectOf = ({ roll, record }) => (roll ? ["roll", roll] : ["record", record]);

/** @param {Visitor} visitor @param {Match} match */
export const mayDispute = ({ live, entrant }, match) =>
  !live.view.outcome && !!match.hash && playersIn(match).includes(entrant?.number ?? 0);

/** @param {Visitor} visitor @param {Match} match */
export function raiseDispute(visitor, match) {
  let subject = "roll";
  /** @type {[string, string][]} */
  const subjects = [
    ["roll", "A roll"],
    ["record", "A record"],
  ];
  return ask({
    title: `Dispute ${placeOf(match)}`,
    body: () => html`
      <p>Find its number in <a class="plain-link" href="/battles/${match.battle}" target="_blank">the
        replay</a>. The next round waits for the ruling.</p>
      <div class="fields">
        ${select("About", subjects, subject, (chosen) => {
          subject = chosen;
        })}
        ${numberField("number", "Its number", { least: subject === "roll" ? 1 : 0, isFirst: true })}
      </div>
      ${textField("reason", "What is wrong")}`,
    yes: "Call the referee",
    act: ({ number, reason }) =>
      visitor.request({ type: "dispute", match: match.number, [subject]: Number(number), reason }),
  });
}

/** @param {Visitor} visitor @param {number} number */
function rule(visitor, number) {
  const { view } = visitor.live;
  const { dispute, match: matchNumber } = view.cases[number];
  const match = view.matches[matchNumber];
  const raiser = named(view, playersIn(match)[dispute.seat]);
  let verdict = "stands";
  return ask({
    title: `Rule on dispute ${number}`,
    body: () => html`
      <p>${raiser}: <q><bdi>${dispute.reason}</bdi></q></p>
      ${select("Verdict", Object.entries(VERDICTS), verdict, (chosen) => {
        verdict = chosen;
      })}
      ${verdict === "adjusted" ? html`${pointsField()}<p class="soft">They go to ${raiser}.</p>` : nothing}
      ${verdict === "awarded" ? winnerField(view, match) : nothing}
      ${reasonField()}`,
    yes: "Give the ruling",
    act: ({ points = "0", winner, reason }) =>
      visitor.order({
        type: "rule",
        case: number,
        verdict,
        winner,
        points: Number(points),
        reason,
      }),
  });
}

/** @param {Visitor} visitor @param {[string, Case]} numbered */
function disputeCard(visitor, [number, { dispute, match: matchNumber }]) {
  const { view } = visitor.live;
  const [match, { ruling }] = [view.matches[matchNumber], dispute];
  const [subject, which] = subjectOf(dispute);
  const isToRule = visitor.official && !ruling && !view.outcome;
  const isRuledThere = isToRule && !!match.battle && !match.hash;
  return html`
    <li class="case ${ruling ? "" : "unruled"}">
      ${icon(ruling ? "check" : "flag")}
      <div class="grow">
        <h3>Dispute ${number}: ${subject} ${which} at ${placeOf(match)}</h3>
        <p>${named(view, playersIn(match)[dispute.seat])}: <q><bdi>${dispute.reason}</bdi></q></p>
        ${
          ruling
            ? html`<p><b>${VERDICTS[ruling.verdict]}:</b> <q><bdi>${ruling.reason}</bdi></q>
                <small>ruled by <bdi>${ruling.by}</bdi></small></p>`
            : html`<small>${match.hash ? "It waits" : "The battle is paused"} for a ruling.</small>`
        }
      </div>
      <div class="row">
        <a class="button ${isRuledThere ? "primary" : ""}" href="/battles/${match.battle}?${subject}=${which}">
          ${isRuledThere ? "Rule at the table" : "See the audit"}
        </a>
        ${isToRule && !isRuledThere ? html`<button class="primary" @click=${() => rule(visitor, Number(number))}>Rule…</button>` : nothing}
      </div>
    </li>`;
}

/** Above everything else, since a table or a whole round is waiting. @param {Visitor} visitor */
export function callsForReferee(visitor) {
  const open = visitor.official ? openCases(visitor.live.view) : [];
  if (!open.length) return nothing;
  return html`
    <section role="alert" aria-label="Open disputes">
      <ul class="cases">${open.map((one) => disputeCard(visitor, one))}</ul>
    </section>`;
}

/** @param {Visitor} visitor */
export function disputes(visitor) {
  const cases = Object.entries(visitor.live.view.cases).reverse();
  const how = "Dispute a running battle at its table, and a finished one from its pairing.";
  return html`
    ${
      cases.length
        ? html`<ul class="cases">${cases.map((one) => disputeCard(visitor, one))}</ul>`
        : html`<p class="nothing-yet">Nothing has been disputed.</p>`
    }
    ${visitor.entrant ? html`<p class="soft footnote">${how}</p>` : nothing}`;
}
