// A referee's acts, with who and why: from the record's own bytes, like dice.
import { icon } from "web/ui/icons.js";
import { counted } from "web/ui/words.js";
import { guard, html, nothing } from "web/vendor/libraries.js";

/** @import {Chapter, History, Intervention} from "web/battle/model/history.js" */

const VERDICTS = {
  stands: "it stands",
  adjusted: "an adjustment",
  awarded: "the result is awarded",
};
const MOST_EFFECTS = 2;

/** @param {Intervention} intervention */
export const byline = ({ by, reason, verdict }) =>
  html`<span class="byline">${icon("gavel")} <b>${verdict ? `Ruling (${VERDICTS[verdict]})` : "Referee's act"}, by <bdi>${by}</bdi>:</b> <bdi>${reason}</bdi></span>`;

/** @param {Intervention} intervention */
export const narration = ({ narration: text }) =>
  text ? html`<span class="narration"><bdi>${text}</bdi></span>` : nothing;

/** The server's lines, less those that say the same as these two. @param {Chapter} chapter */
export const consequences = ({ story }) =>
  story.filter(({ kind }) => kind !== "intervened" && kind !== "narrated");

/** What came of an act, in brief: who won, or what changed. @param {Chapter} chapter */
export function effectsOf(chapter) {
  const isRuling = !!chapter.intervention?.verdict;
  const lines = consequences(chapter).filter(
    ({ roll, kind = "" }) => !roll && !(isRuling && ["judged", "held"].includes(kind)),
  );
  const result = lines
    .slice(MOST_EFFECTS)
    .filter(({ kind }) => kind === "victory" || kind === "ended");
  return [...lines.slice(0, MOST_EFFECTS), ...result].map(({ text }) => text).join(" ");
}

/** All of them, latest first. @param {History} history @param {(record: number) => void} seek */
export function interventionList(history, seek) {
  const { interventions, chapters, latest } = history;
  if (!latest.terms?.referee) return nothing;
  /** @param {Intervention} one */
  const row = (one) => html`
    <li><button class="by-referee" @click=${() => seek(one.record)}>
      ${byline(one)}${narration(one)}
      <small>Record ${one.record}. ${effectsOf(chapters[one.record])}</small>
    </button></li>`;
  return html`
    <h3>The referee <small>${counted(interventions.length, "act")}</small></h3>
    <ol class="interventions">${guard([history, interventions.length], () => interventions.toReversed().map(row))}</ol>`;
}
