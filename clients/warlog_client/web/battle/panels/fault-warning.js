// Stopping a player when the server's word fails this browser's check.

import { attempt } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { problem } from "web/ui/problem.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Battle} from "web/battle/model/battle.js" */
/** @import {LiveBattle} from "web/battle/model/live.js" */

/** What only this player can know to be amiss. The log itself is in order. @param {LiveBattle} live */
function keyWarnings({ witness, signer, history }) {
  /** @param {string} text @param {string} label @param {() => void} act */
  const alarm = (text, label, act) => html`
    <div class="alarm" role="alert">
      <p>${icon("alert")} ${text}</p>
      <div class="row"><button class="small" @click=${act}>${label}</button></div>
    </div>`;
  if (witness.unread) return alarm(witness.unread, "I have read this", () => witness.markRead());
  if (!signer.isKeyElsewhere) return nothing;
  if (history.latest.terms?.rated) {
    return problem(
      "A rated battle keeps the key that began it, and this browser has another. Play where you " +
        "began, or copy your own link there and open it here.",
    );
  }
  const text =
    "Your seat has another key than this browser's, so you witness no rolls here. If it is not " +
    "on another device of yours, someone has your seat. Moving here replaces it, and the log says so.";
  return alarm(text, "Use this browser's key", () =>
    attempt(signer.pledge({ isTakingOver: true })),
  );
}

export class FaultWarning {
  #battle;

  /** @param {Battle} battle */
  constructor(battle) {
    this.#battle = battle;
  }

  get #faultsWaived() {
    return this.#battle.live?.safeguards.faultsWaived ?? 0;
  }

  get isShowing() {
    return this.#battle.history.checker.faults.length > this.#faultsWaived;
  }

  /** @param {(record: number) => void} seek @param {boolean} isPlaying */
  draw(seek, isPlaying) {
    const { faults } = this.#battle.history.checker;
    const { live } = this.#battle;
    if (!this.isShowing) return [problem(live?.halted ?? ""), live && keyWarnings(live)];
    const { record, reason } = faults[this.#faultsWaived];
    return html`
      <div class="alarm" role="alert">
        <p>${icon("alert")} <b>Record ${record} fails this browser's check:</b> ${reason}.</p>
        <div class="row wrap">
          <button class="small" @click=${() => seek(record)}>Show it</button>
          ${live ? html`<button class="small" @click=${() => location.reload()}>Fetch the battle again</button>` : nothing}
          ${isPlaying && !live?.halted ? html`<button class="small" @click=${() => live?.playOn()}>Play on anyway</button>` : nothing}
        </div>
      </div>`;
  }
}
