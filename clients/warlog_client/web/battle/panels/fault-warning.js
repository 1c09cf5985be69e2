// Stopping a player when the server's word fails this browser's check.

import { icon } from "web/ui/icons.js";
import { problem } from "web/ui/problem.js";
import { redraw } from "web/ui/render.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Battle} from "web/battle/model/battle.js" */

export class FaultWarning {
  /** The player has seen the faults so far, and goes on regardless. */
  #faultsWaived = 0;
  #battle;

  /** @param {Battle} battle */
  constructor(battle) {
    this.#battle = battle;
  }

  get isShowing() {
    return this.#battle.history.checker.faults.length > this.#faultsWaived;
  }

  /** @param {(record: number) => void} seek @param {boolean} isPlaying */
  draw(seek, isPlaying) {
    const { faults } = this.#battle.history.checker;
    const { live } = this.#battle;
    if (!this.isShowing) return problem(live?.halted ?? "");
    const { record, reason } = faults[this.#faultsWaived];
    const waive = () => {
      this.#faultsWaived = faults.length;
      redraw();
    };
    return html`
      <div class="alarm" role="alert">
        <p>${icon("alert")} <b>Record ${record} fails this browser's check:</b> ${reason}.</p>
        <div class="row wrap">
          <button class="small" @click=${() => seek(record)}>Show it</button>
          ${live ? html`<button class="small" @click=${() => location.reload()}>Fetch the battle again</button>` : nothing}
          ${isPlaying && !live?.halted ? html`<button class="small" @click=${waive}>Play on anyway</button>` : nothing}
        </div>
      </div>`;
  }
}
