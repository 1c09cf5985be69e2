// The files with which a dispute is settled away from this page.
import { randomHex } from "web/proof/bytes.js";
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

/** The page that `warlog replay --html` writes, with the code that this one runs.
 * @param {Battle} battle */
export function pageButton({ live }) {
  if (!live) return nothing;
  const save = async () => {
    const blank = await fetch(import.meta.resolve("web/blank-page.txt"));
    if (!blank.ok) throw new Error("The server is busy. Try again in a moment.");
    const nonce = randomHex(32);
    const page = (await blank.text()).replaceAll("{{nonce}}", nonce);
    const [before, after] = page.split("{{archive}}");
    const archive = await new Blob(await live.file("replay.json")).text();
    // With no `<` left in it, nothing in it can end its element.
    saveFile(`${live.log}.html`, [before, archive.replaceAll("<", "\\u003c"), after]);
  };
  return html`<button @click=${() => attempt(save())}>${icon("download")} Save the replay page</button>`;
}
