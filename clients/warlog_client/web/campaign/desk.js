// The officials' panel.

import { deedButton, organisersDeeds } from "web/campaign/deeds.js";
import { showLinks } from "web/campaign/links.js";
import { attempt } from "web/ui/dialogs.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Visitor} from "web/campaign/types.js" */

/** @param {Visitor} visitor */
export function desk(visitor) {
  const { view } = visitor.live;
  if (!visitor.official || view.outcome) return nothing;
  if (!visitor.isOrganiser) {
    return html`
      <section class="event-card official" aria-label="Referee's desk">
        <p><b>You are a referee.</b> You can rule on disputes at the tables.</p>
      </section>`;
  }
  const isEmpty = Object.keys(view.entrants).length < 2;
  return html`
    <section class="event-card official" aria-label="Organiser's desk">
      <div class="row wrap">
        <h2>Organiser</h2>
        <button class=${isEmpty ? "primary" : "small"} @click=${() => attempt(showLinks(visitor))}>
          Invite by link…
        </button>
        ${organisersDeeds(view).map((intent) => deedButton(visitor, intent))}
      </div>
    </section>`;
}
