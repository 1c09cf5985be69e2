// One roll: the server's explanation of it, and this browser's own proof.

import { logButton, logFileName } from "web/battle/audit/evidence.js";
import { checklist, isSound } from "web/battle/audit/verdict.js";
import { witnessLine } from "web/battle/model/proof-words.js";
import { dice, result, rollName } from "web/battle/panels/dice.js";
import { mayDispute, raiseDispute } from "web/battle/panels/disputes.js";
import { sourceList } from "web/battle/panels/odds.js";
import { reading } from "web/proof/dice.js";
import { openDialog } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { problem } from "web/ui/problem.js";
import { redraw } from "web/ui/render.js";
import { copy } from "web/ui/sharing.js";
import { sideOf } from "web/ui/sides.js";
import { capitalised, chance, percent, spaced } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Battle} from "web/battle/model/battle.js" */
/** @import {CheckedRoll, Checker} from "web/proof/checker.js" */
/** @import {Check} from "web/battle/audit/verdict.js" */

/** @param {Battle} battle @param {CheckedRoll} checked @param {string} link */
export function explainRoll(battle, checked, link) {
  const { checker, latest } = battle.history;
  const { roll, record, number, isSecret } = checked;
  /** @type {Explanation | undefined} */
  let told;
  let trouble = "";
  const ask = async () => {
    const findings = await battle.audit(record);
    told = (isSecret ? findings.secret_rolls : findings.rolls).find((one) => one.number === number);
    if (String(told?.faces) !== String(roll.faces)) {
      trouble = `The explanation is of other faces (${told?.faces.join(" ") ?? "none"}) than this browser was sent.`;
    }
  };
  // Until the secret is out, the server's audit leaves such a roll out, for everyone.
  if (isSecret && !checker.secret) {
    told = outline(latest, checked);
  } else {
    ask()
      .catch((error) => {
        trouble = error.message;
      })
      .finally(redraw);
  }
  return openDialog(
    `${rollName(checked)}, in record ${record}`,
    (close) => html`
      <div class="big-roll row wrap side-${sideOf(latest, roll.seat)}">${dice(roll, latest)}<b>${result(roll)}</b></div>
      ${problem(trouble)}
      ${told ? explanation(told, checked) : trouble ? nothing : html`<p class="soft">Asking why…</p>`}
      <h3>Worked out again in this browser</h3>
      ${proof(checker, checked)}
      ${checker.hasFault(record) ? nothing : witnesses(latest, checked)}
      ${recourse(battle, checked)}
      <div class="row end wrap">
        ${disputeButton(battle, checked, close)}${logButton(battle)}
        <button @click=${() => copy(link)}>${icon("link")} Copy a link to this roll</button>
      </div>`,
    "wide",
  );
}

/** @param {View} view @param {CheckedRoll} checked */
function witnesses(view, checked) {
  if (checked.isSecret) return html`<p>A secret roll has no witnesses.</p>`;
  const meaning =
    checked.answered.length && !checked.missing.length
      ? "Nobody could foresee or choose it without every witness's help."
      : "Whoever runs the server may have foreseen it.";
  return html`<p>${witnessLine(view, checked)} <span class="soft">${meaning}</span></p>`;
}

/** What the record itself says of a roll. @param {View} view @param {CheckedRoll} checked
 * @returns {Explanation} */
const outline = (view, { roll, number, record }) => ({
  number,
  record,
  faces: roll.faces,
  who: roll.piece || view.seats[roll.seat]?.name || "Nobody's roll",
  why: "",
  pool: roll.pool.map(([rule, amount]) => ({ rule, name: rule, amount })),
  chance: null,
  chance_at_least: null,
  consequences: [],
});

/** For whoever is still in doubt. @param {Battle} battle @param {CheckedRoll} checked */
function recourse(battle, { number, isSecret }) {
  const { terms, outcome } = battle.history.latest;
  const lacksReferee = typeof battle.live?.seat === "number" && !outcome && !terms?.referee;
  const file = logFileName(battle);
  const command = isSecret ? `warlog verify ${file}` : `warlog audit ${file} --roll ${number}`;
  return html`<p class="soft">${lacksReferee ? "This battle has no referee to call." : nothing}
    To check it without this page, ${isSecret && !outcome ? "wait for the end, " : ""}save the log and run <code>${command}</code></p>`;
}

/** @param {Battle} battle @param {CheckedRoll} checked @param {() => void} done */
function disputeButton({ live }, { number, isSecret }, done) {
  if (!live || isSecret || !mayDispute(live)) return nothing;
  const dispute = async () => (await raiseDispute(live, { roll: number })) && done();
  return html`<button @click=${dispute}>${icon("alert")} Dispute this roll</button>`;
}

/** @param {string} ratio */
const odds = (ratio) => html`<b>${percent(chance(ratio))}</b> <span class="soft">(${ratio})</span>`;

/** @param {Explanation} told @param {CheckedRoll} checked */
const explanation = (told, { roll }) => html`
  <dl class="facts">
    <dt>Who</dt><dd>${told.who}</dd>
    <dt>Why</dt><dd>${capitalised(told.why || spaced(roll.purpose))}${roll.need ? `; each ${roll.need} or more succeeds` : ""}</dd>
    <dt>Pool</dt><dd>${sourceList(
      told.pool.map(({ name, amount }) => [name, amount]),
      told.pool.map(({ rule }) => rule),
    )}</dd>
    ${
      told.chance && told.chance_at_least
        ? html`<dt>Chance</dt><dd>${odds(told.chance)} of exactly that, and ${odds(told.chance_at_least)} of that or more</dd>`
        : nothing
    }
    ${told.consequences.map(
      (one) =>
        html`<dt>Outcome</dt><dd>${one.text}. Before any die fell, its chance was ${odds(one.chance)}</dd>`,
    )}
  </dl>`;

/** @param {Checker} checker @param {CheckedRoll} checked */
function proof(checker, { roll, record, proof, keyIndex, isSecret, answered }) {
  const faults = checker.faults.filter((fault) => fault.record === record);
  /** @type {Check[]} */
  const checks = faults.map(({ reason }) => [false, `Record ${record}: ${reason}.`]);
  const lacking =
    isSecret && !checker.secret
      ? "A secret roll is checked when the battle ends, and its key is out."
      : "There is no key to work it out from.";
  if (!proof) return checklist([...checks, [null, lacking]]);
  if (faults.length === 0) {
    checks.push([true, "These faces are the ones in the log."]);
    if (!isSecret) checks.push([true, "The key was promised before the command was sent."]);
    if (!isSound(checker))
      checks.push([false, "Something else in this log fails its check: see the audit."]);
    else if (checker.secret)
      checks.push([true, "The key comes from the secret that record 0 committed to."]);
    else
      checks.push([
        null,
        "Provisional: the secret that the key must come from is revealed at the end.",
      ]);
  }
  const { width, fair } = reading(roll.sides);
  const faces = [...proof.faces];
  const draws = Array.from({ length: proof.bytes.length / width }, (_, n) => {
    const value = proof.bytes
      .slice(n * width, (n + 1) * width)
      .reduce((sum, byte) => sum * 256 + byte, 0);
    const face = value < fair ? faces.shift() : undefined;
    const score =
      face && roll.scores ? html`<small>counts ${roll.scores[face - 1]}</small>` : nothing;
    return html`<li><code>${value}</code>${face ? html`<b>${face}</b>` : "skip"}${score}</li>`;
  });
  return html`
    <p>Dice come from a key that the server promises beforehand, so anyone can work a roll out again.</p>
    ${checklist(checks)}
    <details><summary>The working, step by step</summary><dl class="facts">
      <dt>${isSecret ? "Hidden key" : "Key"} ${keyIndex}</dt><dd><code>${proof.key}</code></dd>
      <dt>Salt</dt><dd><code>${proof.salt}</code>${answered.length ? ", with the witnesses' values mixed in" : ""}</dd>
      <dt>Stream</dt>
      <dd>HMAC-SHA256(key, salt + counter), from byte ${proof.offset}. Each value under ${fair} gives
        a face: value mod ${roll.sides}, plus 1.
        <ol class="draws">${draws}</ol></dd>
    </dl></details>`;
}
