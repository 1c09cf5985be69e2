// Flagging a roll or a record, and showing everyone the dispute that waits for a ruling.

import { queryFor } from "web/battle/model/address.js";
import { rollButton } from "web/battle/panels/dice.js";
import { named } from "web/battle/panels/disputed.js";
import { askForReason, explained } from "web/battle/panels/reasons.js";
import { rulingForm } from "web/battle/panels/referee.js";
import { chatLine } from "web/battle/panels/story.js";
import { icon } from "web/ui/icons.js";
import { html, keyed, nothing } from "web/vendor/libraries.js";

/** @import {CheckedRoll} from "web/proof/checker.js" */
/** @import {LiveBattle} from "web/battle/model/live.js" */
/** @import {Context} from "web/battle/panels/story.js" */
/** @import {Subject} from "web/battle/panels/disputed.js" */

const MOST_LINES = 3;
const DISPUTES_A_SEAT = 10;

/** @param {View} view */
export const openDispute = ({ holds, disputes }) =>
  holds?.includes("dispute") ? disputes?.at(-1) : undefined;

/** @param {LiveBattle} battle */
export function mayDispute({ seat, history: { latest } }) {
  const raised = latest.disputes?.filter((one) => one.seat === seat).length ?? 0;
  const isOpen = latest.status === "running" && !!latest.terms?.referee && !openDispute(latest);
  return seat !== null && isOpen && raised < DISPUTES_A_SEAT;
}

/** @param {LiveBattle} battle @param {Subject} subject */
export function raiseDispute(battle, subject) {
  const note = "Play and the clocks stop until the referee rules. No die is ever rolled again.";
  const details = explained({ type: "dispute", ...subject }, note);
  return askForReason(battle, `Dispute ${named(subject)}`, "Call the referee", details);
}

export class DisputePanel {
  /** By the dispute's place among them, so that what is typed outlasts other records.
   * @type {{place: number, form: ReturnType<typeof rulingForm>} | undefined} */
  #ruling;
  #battle;
  #audit;

  /** @param {LiveBattle} battle @param {(record: number, roll?: CheckedRoll) => void} audit */
  constructor(battle, audit) {
    this.#battle = battle;
    this.#audit = audit;
  }

  /** @param {Context} context */
  draw(context) {
    const { latest, checker, chapters } = this.#battle.history;
    const dispute = openDispute(latest);
    if (!dispute) return nothing;
    /** @type {CheckedRoll | undefined} */
    const roll = checker.rolls[(dispute.roll ?? 0) - 1];
    const record = roll?.record ?? dispute.record ?? 0;
    /** @param {MouseEvent} event */
    const audit = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.#audit(record, roll);
    };
    const lines = chapters[record]?.story.slice(0, MOST_LINES) ?? [];
    return html`
      <section class="orders dispute" aria-label="Dispute">
        <div class="row">
          <h2>Dispute of ${named(dispute)}</h2>
          <a class="button small" href=${this.#battle.linkTo(queryFor({ record, roll }))} @click=${audit}>
            ${icon("shield")} Its audit</a>
        </div>
        ${chatLine(latest, { seat: dispute.seat, text: dispute.reason })}
        ${roll ? rollButton(roll, context) : lines.map(({ text }) => html`<p class="soft">${text}</p>`)}
        ${this.#battle.isReferee ? this.#form(latest.disputes?.length ?? 0) : nothing}
      </section>`;
  }

  /** @param {number} place */
  #form(place) {
    if (this.#ruling?.place !== place) this.#ruling = { place, form: rulingForm(this.#battle) };
    return keyed(place, this.#ruling.form.draw("Give the ruling"));
  }
}
