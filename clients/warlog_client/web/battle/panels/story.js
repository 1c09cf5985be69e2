// The story so far, with each roll as its dice.

import { toldRoll } from "web/battle/panels/dice.js";
import { subjectButton } from "web/battle/panels/disputed.js";
import { byline, consequences, narration } from "web/battle/panels/interventions.js";
import { isHeard, lineButton } from "web/battle/panels/speakers.js";
import { icon } from "web/ui/icons.js";
import { namesVersion, playerName } from "web/ui/names.js";
import { redraw } from "web/ui/render.js";
import { sideMark } from "web/ui/sides.js";
import { guard, html, nothing, repeat } from "web/vendor/libraries.js";

/** @import {Chapter, History, Said} from "web/battle/model/history.js" */
/** @import {RollContext} from "web/battle/panels/dice.js" */
/** @import {LiveBattle} from "web/battle/model/live.js" */
/** @typedef {RollContext & {seek: (record: number) => void, live?: LiveBattle}} Context */

const LINES_A_PAGE = 150;
/** An order to a whole army tells of every unit in it. */
const MOST_LINES = 40;

export class Story {
  #shown = LINES_A_PAGE;
  /** @type {Set<Chapter>} */
  #unfolded = new Set();

  /** @param {History} history @param {number} at @param {Context} context */
  draw(history, at, context) {
    let first = at + 1;
    for (let room = this.#shown; room > 0 && first > 1; ) {
      room -= Math.min(MOST_LINES, history.chapters[--first].story.length || 1);
    }
    /** @param {Chapter} chapter */
    const isShown = ({ number, story, rolls, said, intervention }) =>
      (!!(story.length || said || intervention) && isHeard(context.live, said)) ||
      rolls.some(({ isSecret }) => !isSecret) ||
      context.hasFault(number);
    const earlier = () => {
      this.#shown += 4 * LINES_A_PAGE;
      redraw();
    };
    return html`
      ${first > 1 ? html`<button class="small" @click=${earlier}>Earlier</button>` : nothing}
      ${at === 0 ? html`<p class="soft">The battle has yet to begin.</p>` : nothing}
      <ol class="story">
        ${repeat(
          history.chapters.slice(first, at + 1).filter(isShown),
          (chapter) => chapter.number,
          (chapter) =>
            guard(
              [
                chapter,
                context.hasFault(chapter.number),
                this.#unfolded.has(chapter),
                namesVersion,
              ],
              () => this.#chapter(history, chapter, { ...context, view: history.latest }),
            ),
        )}
      </ol>`;
  }

  /** @param {History} history @param {Chapter} chapter @param {Context} context */
  #chapter(history, chapter, context) {
    const { number, record, intervention, said, dispute, story } = chapter;
    const told = said ? [] : inOrder(chapter);
    const shown = this.#unfolded.has(chapter) ? told : told.slice(0, MOST_LINES);
    const unfold = () => {
      this.#unfolded.add(chapter);
      redraw();
    };
    const parts = shown.map((part) =>
      typeof part === "string" ? html`<p>${part}</p>` : toldRoll(part, story, context),
    );
    return html`
      <li class="side-${context.view.seats[record.seat ?? -1]?.side ?? "none"}">
        <button class="record" tabindex="-1" aria-label="Go to record ${number}"
          @click=${() => context.seek(number)}>${number}</button>
        <div class=${intervention ? "by-referee" : ""}>
          ${context.hasFault(number) ? html`<p class="problem">${icon("alert")} This record fails its check.</p>` : nothing}
          ${intervention && !intervention.verdict ? [byline(intervention), narration(intervention)] : nothing}
          ${said ? chatLine(context.view, said, context.live) : parts}
          ${dispute ? subjectButton(history, dispute, context) : nothing}
          ${told.length > shown.length ? html`<button class="small" @click=${unfold}>${told.length - shown.length} more</button>` : nothing}
        </div>
      </li>`;
  }
}

/** The lines, with each open roll in place of the one that tells of it. @param {Chapter} chapter */
function inOrder(chapter) {
  const waiting = new Map(
    chapter.rolls.filter(({ isSecret }) => !isSecret).map((one) => [one.number, one]),
  );
  const told = consequences(chapter).map(({ text, roll: number = 0 }) => {
    const roll = waiting.get(number);
    waiting.delete(number);
    return roll ?? text;
  });
  // An open roll that no line tells of still comes before what followed from it.
  return [...waiting.values(), ...told];
}

/** @param {View} view @param {Said} said @param {LiveBattle} [live] for chat, which can be muted and reported */
export function chatLine(view, said, live) {
  if (!isHeard(live, said)) return nothing;
  const speaker = speakerOf(view, said);
  const { side } = speaker;
  return html`<p class="said">${side === undefined ? "Referee" : sideMark(side)} <b>${playerName(speaker)}</b> <bdi>${said.text}</bdi>${lineButton(live, said)}</p>`;
}

/** After the battle its referee chats too, from the seat after the last.
 * @param {View} view @param {{seat: number}} said @returns {{side?: number, name?: string, guest?: string}} */
export const speakerOf = (view, { seat }) => view.seats[seat] ?? { name: view.terms?.referee };
