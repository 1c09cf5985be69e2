// What this browser has found of each player's signatures, and their keys' fingerprints.

import { isSound } from "web/battle/audit/verdict.js";
import { playerLine } from "web/battle/model/proof-words.js";
import { fingerprint } from "web/proof/signing.js";
import { icon } from "web/ui/icons.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {History} from "web/battle/model/history.js" */

/** @param {History} history */
export function playerLines(history) {
  const { checker, latest } = history;
  if (!isSound(checker)) return nothing;
  if (checker.backlog.size) return html`<p class="soft">Checking the players' signatures…</p>`;
  const lines = latest.seats.map((_, seat) => playerLine(history, seat));
  return html`
    <ul class="checks players" aria-label="Signatures and witnesses">
      ${lines.map(
        ({ text, isWhole, isExpected }) =>
          html`<li class=${isWhole ? "good" : "later"}><span>${isExpected ? nothing : icon(isWhole ? "check" : "alert")}</span><span>${text}</span></li>`,
      )}
    </ul>`;
}

/** @param {History} history @param {string | undefined} own this browser's key */
export function fingerprints({ checker, latest }, own) {
  const rows = latest.seats.flatMap(({ name }, seat) => {
    const { key } = checker.pledges.of(seat);
    const whose = key === own ? html` <small>this browser's</small>` : nothing;
    return key
      ? html`<dt><bdi>${name}</bdi></dt><dd><code>${fingerprint(key)}</code>${whose}</dd>`
      : [];
  });
  if (rows.length === 0) return nothing;
  return html`
    <h3>Fingerprints of the players' keys</h3>
    <dl class="facts">${rows}</dl>
    <p class="soft">A key is a person's only if they say so. Read yours aloud, and ask for theirs.</p>`;
}
