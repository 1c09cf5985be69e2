// A referee's acts, with who and why: from the record's own bytes, like dice.
import { icon } from "web/ui/icons.js";
import { counted } from "web/ui/words.js";
import { guard, html, nothing } from "web/vendor/libraries.js";

/** @import {Chapter, History, Intervention} from "web/battle/model/history.js" */

/** @param {Intervention} intervention */
export const signature = ({ by, reason, isRuling }) =>
  html`<span class="signature">${icon("gavel")} <b>${isRuling ? "Ruling" : "Referee's act"}, by <bdi>${by}</bdi>:</b> <bdi>${reason}</bdi></span>`;

/** @param {Intervention} intervention */
export const narration = ({ narration: text }) =>
  text ? html`<span class="narration"><bdi>${text}</bdi></span>` : nothing;

/** The server's lines, less those that say the same as these two. @param {Chapter} chapter */
export const consequences = ({ story }) =>
  story.filter(({ kind }) => kind !== "intervened" && kind !== "narrated");

/** All of them, latest first. @param {History} history @param {(record: number) => void} seek */
export function interventionList(history, seek) {
  const { interventions, chapters, latest } = history;
  if (!latest.terms?.referee) return nothing;
  /** @param {Intervention} one */
  const row = (one) => html`
    <li><button class="by-referee" @click=${() => seek(one.record)}>
      ${signature(one)}${narration(one)}
      <small>Record ${one.record}. ${consequences(chapters[one.record])[0]?.text}</small>
    </button></li>`;
  return html`
    <h3>The referee <small>${counted(interventions.length, "act")}</small></h3>
    <ol class="interventions">${guard([history, interventions.length], () => interventions.toReversed().map(row))}</ol>`;
}
