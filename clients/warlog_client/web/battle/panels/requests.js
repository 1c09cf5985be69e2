// What a player or a referee can do at any time, whoever's turn it is.
import { html, nothing } from "../../vendor/libraries.js";
import { mayDispute, raiseDispute } from "./disputes.js";
import { offerButtons } from "./offers.js";
import { refereeButtons } from "./referee.js";

/** @import {Acts} from "./acts.js" */
/** @import {LiveBattle} from "../model/live.js" */

/** @param {LiveBattle} battle @param {number} record the one on show
 * @param {Acts | undefined} acts */
export function requests(battle, record, acts) {
  if (battle.history.latest.outcome) return nothing;
  if (acts?.picker) return acts.form();
  const dispute = () => raiseDispute(battle, { record });
  return html`
    <div class="requests">
      ${battle.isContending ? offerButtons(battle) : nothing}
      ${mayDispute(battle) ? html`<button class="small" @click=${dispute}>Dispute record ${record}</button>` : nothing}
      ${acts?.buttons()}
      ${battle.isReferee ? refereeButtons(battle) : nothing}
    </div>`;
}
