// What a player or a referee can do at any time, whoever's turn it is.

import { mayDispute, raiseDispute } from "web/battle/panels/disputes.js";
import { offerButtons } from "web/battle/panels/offers.js";
import { refereeButtons } from "web/battle/panels/referee.js";
import { attempt, confirmed } from "web/ui/dialogs.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Acts} from "web/battle/panels/acts.js" */
/** @import {LiveBattle} from "web/battle/model/live.js" */

/** @param {LiveBattle} battle @param {number} record the one on show
 * @param {Acts | undefined} acts */
export function requests(battle, record, acts) {
  if (battle.history.latest.outcome) return nothing;
  if (acts?.picker) return acts.form();
  const dispute = () => raiseDispute(battle, { record });
  return html`
    <div class="requests">
      ${battle.canCancel ? html`<button class="small" @click=${() => attempt(cancel(battle))}>Cancel the battle</button>` : nothing}
      ${battle.isContending ? offerButtons(battle) : nothing}
      ${mayDispute(battle) ? html`<button class="small" @click=${dispute}>Dispute record ${record}</button>` : nothing}
      ${acts?.buttons()}
      ${battle.isReferee ? refereeButtons(battle) : nothing}
    </div>`;
}

/** @param {LiveBattle} battle */
async function cancel(battle) {
  const warning = "Its invitations will stop working, and it will be in nobody's list.";
  if (await confirmed("Cancel the battle?", warning, "Cancel it", "Keep waiting")) {
    await battle.send({ type: "cancel" });
  }
}
