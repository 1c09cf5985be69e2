// Disputes. One in a running battle is ruled on there, and one about a sealed battle here.

import { listOf, openDisputes, rulingNote, VERDICTS } from "web/hosted/cards.js";
import { reasonField } from "web/hosted/reason.js";
import { pointsField } from "web/tournament/entry-forms.js";
import { winnerField } from "web/tournament/result-form.js";
import { named, openCases, placeOf, playersIn } from "web/tournament/view.js";
import { bound, numberField, select, textField } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { icon } from "web/ui/icons.js";
import { counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {Dispute} dispute */
const subjectOf = ({ roll, record }) => (roll ? ["roll", roll] : ["record", record]);

/** @param {TournamentUser} user @param {TournamentMatch} match */
export const mayDispute = ({ live, entrant }, match) =>
  !live.view.outcome &&
  !!match.hash &&
  playersIn(match).includes(entrant?.number ?? 0) &&
  !openCases(live.view).some(
    ([, one]) =>
      one.match === match.number && playersIn(match)[one.dispute.seat] === entrant?.number,
  );

/** @param {TournamentUser} user @param {TournamentMatch} match */
export function raiseDispute(user, match) {
  const picked = { subject: "roll" };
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
        ${select("About", subjects, ...bound(picked, "subject"))}
        ${numberField("number", "Its number", { least: picked.subject === "roll" ? 1 : 0, isFirst: true })}
      </div>
      ${textField("reason", "What is wrong")}`,
    yes: "Call the referee",
    act: ({ number, reason }) =>
      user.asEntrant({
        type: "dispute",
        match: match.number,
        [picked.subject]: Number(number),
        reason,
      }),
  });
}

/** @param {TournamentUser} user @param {number} number */
function rule(user, number) {
  const { view } = user.live;
  const { dispute, match: matchNumber } = view.cases[number];
  const match = view.matches[matchNumber];
  const raiser = named(view, playersIn(match)[dispute.seat]);
  const picked = { verdict: "stands" };
  return ask({
    title: `Rule on dispute ${number}`,
    body: () => html`
      <p>${raiser}: <q><bdi>${dispute.reason}</bdi></q></p>
      ${select("Verdict", Object.entries(VERDICTS), ...bound(picked, "verdict"))}
      ${picked.verdict === "adjusted" ? html`${pointsField()}<p class="soft">They go to ${raiser}.</p>` : nothing}
      ${picked.verdict === "awarded" ? winnerField(view, match) : nothing}
      ${reasonField()}`,
    yes: "Give the ruling",
    act: ({ points = "0", winner, reason }) =>
      user.asOfficial({ type: "rule", case: number, ...picked, winner, points: +points, reason }),
  });
}

/** What its ruling changed. @param {TournamentView} view @param {Case} ruled */
function effectOf(view, { dispute, match, winner, points }) {
  const players = playersIn(view.matches[match]).map((entrant) => named(view, entrant));
  if (points) {
    const change = `${points > 0 ? "gains" : "loses"} ${counted(Math.abs(points), "point")}`;
    return html`${players[dispute.seat]} ${change}.`;
  }
  if (!winner)
    return dispute.ruling?.verdict === "adjusted" ? "It was made in the battle." : nothing;
  const [first, second] = players.map((name) => html`${name} wins.`);
  return { first, second, draw: "It is a draw.", neither: "Neither wins." }[winner];
}

/** @param {TournamentUser} user @param {[string, Case]} numbered */
function disputeCard(user, [number, { dispute, match: matchNumber }]) {
  const { view } = user.live;
  const [match, { ruling }] = [view.matches[matchNumber], dispute];
  const [subject, which] = subjectOf(dispute);
  const isToRule = user.official && !ruling && !view.outcome;
  const isRuledThere = isToRule && !!match.battle && !match.hash;
  return html`
    <li class="case ${ruling ? "" : "unruled"}">
      ${icon(ruling ? "check" : "flag")}
      <div class="grow">
        <h3>Dispute ${number}: ${subject} ${which} at ${placeOf(match)}</h3>
        <p>${named(view, playersIn(match)[dispute.seat])}: <q><bdi>${dispute.reason}</bdi></q></p>
        ${
          ruling
            ? rulingNote(ruling, effectOf(view, view.cases[number]))
            : html`<small>${match.hash ? "It waits" : "The battle is paused"} for a ruling.</small>`
        }
      </div>
      <div class="row">
        <a class="button ${isRuledThere ? "primary" : ""}" href="/battles/${match.battle}?${subject}=${which}">
          ${isRuledThere ? "Rule at the table" : "See the audit"}
        </a>
        ${isToRule && !isRuledThere ? html`<button class="primary" @click=${() => rule(user, Number(number))}>Rule…</button>` : nothing}
      </div>
    </li>`;
}

/** @param {TournamentUser} user */
export function callsForReferee(user) {
  const cards = openCases(user.live.view).map((one) => disputeCard(user, one));
  return openDisputes(user, cards);
}

/** @param {TournamentUser} user */
export function disputes(user) {
  const cards = Object.entries(user.live.view.cases).map((one) => disputeCard(user, one));
  const how = "Dispute a running battle at its table, and a finished one from its pairing.";
  return html`
    ${listOf("cases", cards.reverse(), "Nothing has been disputed.")}
    ${user.entrant ? html`<p class="soft footnote">${how}</p>` : nothing}`;
}
