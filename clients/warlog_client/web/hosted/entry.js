// Coming into a tournament or campaign as a player.

import { showOwnLink } from "web/hosted/links.js";
import { textField } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Visitor} from "web/hosted/visitor.js" */
/** @typedef {{title: string, yes: string, note: string, asksClub?: boolean}} Wording */

/** @param {Visitor} visitor @param {Wording} wording */
async function enter(visitor, { title, yes, asksClub }) {
  const value = visitor.live.session.welcome.name ?? undefined;
  const isEntered = await ask({
    title,
    body: () => [
      textField("name", "Your name", { value, isFirst: true }),
      asksClub ? textField("club", "Club, if any", { isOptional: true }) : nothing,
    ],
    yes,
    act: ({ name, club = "" }) => visitor.signUp(name, club),
  });
  if (isEntered) showOwnLink(visitor);
}

/** @param {Visitor} visitor @param {Wording} wording */
export function entryCard(visitor, wording) {
  if (!visitor.maySignUp) return nothing;
  const look = visitor.official ? "" : "large primary";
  return html`
    <section class="event-card own-place" aria-label=${wording.title}>
      <div class="next-step">
        <button class=${look} @click=${() => enter(visitor, wording)}>${wording.title}</button>
        <p>${visitor.official ? "You can play in it too." : wording.note}</p>
      </div>
    </section>`;
}
