import { logButton, pageButton, receiptButton } from "web/battle/audit/evidence.js";
import { fingerprints, playerLines } from "web/battle/audit/players.js";
import { keysAndHashes, verdict } from "web/battle/audit/verdict.js";
import { rollButton } from "web/battle/panels/dice.js";
import { subjectButton } from "web/battle/panels/disputed.js";
import { interventionList } from "web/battle/panels/interventions.js";
import { chatLine } from "web/battle/panels/story.js";
import { toast } from "web/ui/dialogs.js";
import { submitting } from "web/ui/forms.js";
import { termsList } from "web/ui/terms.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Battle} from "web/battle/model/battle.js" */
/** @import {History} from "web/battle/model/history.js" */
/** @import {Context} from "web/battle/panels/story.js" */

const ROLLS_SHOWN = 12;

/** @param {Battle} battle @param {number} at @param {Context} context */
export function auditPanel(battle, at, context) {
  const { history, live } = battle;
  const { checker } = history;
  const find = submitting(({ number }) => {
    const roll = checker.rolls[Number(number) - 1];
    if (!roll) return toast(`There is no roll ${number}.`);
    context.seek(roll.record);
    context.open(roll);
  });
  const recent = checker.rolls.filter(({ record }) => record <= at).slice(-ROLLS_SHOWN);
  const secret = checker.secretRolls.filter(({ record }) => record <= at);
  return html`
    ${history.latest.outcome ? nothing : playerLines(history)}
    ${fingerprints(history, live?.session.key?.public)}
    ${verdict(checker, { gaveEntropy: !!live?.safeguards.gaveEntropy, warnings: [...warnings(history), ...(live?.witness.warnings ?? [])] })}
    <div class="row wrap">${logButton(battle)}${receiptButton(battle)}${pageButton(battle)}</div>
    ${termsList(history.latest)}
    ${disputeList(history, context)}
    ${interventionList(history, context.seek)}
    ${keysAndHashes(checker, history.latest)}
    <h3>Rolls <small>pick one for its proof</small></h3>
    <form class="row" @submit=${find}>
      <input name="number" type="number" min="1" aria-label="Roll number" placeholder="1 to ${checker.rolls.length}" required>
      <button>Explain</button>
    </form>
    <div class="rolls">${recent.toReversed().map((roll) => rollButton(roll, context))}</div>
    ${secret.length ? html`<h3>Secret rolls</h3><div class="rolls secret">${secret.toReversed().map((roll) => rollButton(roll, context))}</div>` : nothing}`;
}

/** @param {History} history @param {Context} context */
function disputeList(history, context) {
  const { disputes = [] } = history.latest;
  const rows = disputes.map(
    (one) => html`
      <li class="row wrap">${chatLine(history.latest, { seat: one.seat, text: one.reason })}${subjectButton(history, one, context)}</li>`,
  );
  return rows.length
    ? html`<h3>Disputes</h3><ol class="stack" aria-label="Disputes">${rows}</ol>`
    : nothing;
}

/** @param {History} history */
const warnings = ({ chapters }) =>
  chapters.flatMap(({ number, record }) => {
    if (record.fault)
      return [`Record ${number}: the server used up a dice key without showing a roll.`];
    if (record.restored)
      return [
        `Record ${number} marks a restore from a backup: the dice after it may have been seen.`,
      ];
    return [];
  });
