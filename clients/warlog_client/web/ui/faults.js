import { icon } from "web/ui/icons.js";
import { counted, faultText } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @typedef {{file: string, faults: {place: string, problem: string}[]}} RefusedFile */

/** All that is wrong with a file. @param {RefusedFile | undefined} refused */
export function faultList(refused) {
  if (!refused) return nothing;
  const { file, faults } = refused;
  return html`
    <div class="problem faults" role="alert">
      ${icon("alert")}
      <div>
        <b><bdi>${file}</bdi> has ${counted(faults.length, "fault")}</b>
        <ul>${faults.map((fault) => html`<li>${faultText(fault)}</li>`)}</ul>
      </div>
    </div>`;
}
