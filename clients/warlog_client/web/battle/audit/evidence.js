// The files with which a dispute is settled away from this page.
import { attempt } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { fileName, saveFile } from "web/ui/sharing.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Battle} from "web/battle/model/battle.js" */

/** @param {Battle} battle */
export const logFileName = ({ history }) => fileName(`${history.checker.log}.warlog`);

/** @param {Battle} battle */
export function logButton(battle) {
  const save = async () => saveFile(logFileName(battle), await battle.file());
  return html`<button @click=${() => attempt(save())}>${icon("download")} Save the log</button>`;
}

/** @param {Battle} battle */
export function receiptButton({ live }) {
  if (!live) return nothing;
  const save = async () =>
    saveFile(`${live.log}.receipt.json`, [`${JSON.stringify(await live.receipt(), null, 2)}\n`]);
  return html`<button @click=${() => attempt(save())}>${icon("download")} Save a receipt</button>`;
}
