// The cards on both kinds of page: signing up, the officials', lists and rows of buttons.

import { showOwnLink } from "web/hosted/links.js";
import { attempt } from "web/ui/dialogs.js";
import { textField } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @typedef {{title: string, yes: string, note: string, asksClub?: boolean}} Wording */

/** @param {HostUser} user @param {Wording} wording */
async function enter(user, { title, yes, asksClub }) {
  const value = user.live.session.welcome.name ?? undefined;
  const isEntered = await ask({
    title,
    body: () => [
      textField("name", "Your name", { value, isFirst: true }),
      asksClub ? textField("club", "Club, if any", { isOptional: true }) : nothing,
    ],
    yes,
    act: ({ name, club = "" }) => user.signUp(name, club),
  });
  if (isEntered) showOwnLink(user);
}

/** @param {HostUser} user @param {Wording} wording @param {boolean} isFull */
export function entryCard(user, wording, isFull) {
  if (!user.maySignUp) return nothing;
  if (isFull)
    return html`<p class="soft">The ${user.live.kind} is full, so nobody can sign up.</p>`;
  const look = user.official ? "" : "large primary";
  return html`
    <section class="event-card own-place" aria-label=${wording.title}>
      <div class="next-step">
        <button class=${look} @click=${() => enter(user, wording)}>${wording.title}</button>
        <p>${user.official ? "You can play in it too." : wording.note}</p>
      </div>
    </section>`;
}

/** @param {HostUser} user @param {string} refereesRights @param {() => unknown} body */
export const officialCard = ({ official, isOrganiser, live }, refereesRights, body) =>
  official && !live.view.outcome
    ? html`
      <section class="event-card official" aria-label="${isOrganiser ? "Organiser" : "Referee"}'s desk">
        ${isOrganiser ? nothing : html`<p><b>You are a referee.</b> ${refereesRights}</p>`}${body()}
      </section>`
    : nothing;

/** Above everything else, since a table or a whole round is waiting.
 * @param {HostUser} user @param {unknown[]} cards */
export const openDisputes = ({ official }, cards) =>
  official && cards.length
    ? html`<section role="alert" aria-label="Open disputes"><ul class="cases">${cards}</ul></section>`
    : nothing;

/** @param {string} look @param {unknown[]} items @param {string} ifNone */
export const listOf = (look, items, ifNone) =>
  items.length ? html`<ul class=${look}>${items}</ul>` : html`<p class="nothing-yet">${ifNone}</p>`;

/** @type {Record<Ruling["verdict"], string>} */
export const VERDICTS = {
  stands: "It stands",
  adjusted: "An adjustment",
  awarded: "An awarded result",
};

/** @param {Ruling} ruling @param {unknown} [effect] what it changed */
export const rulingNote = ({ verdict, reason, by }, effect = nothing) => html`
  <p><b>Ruling: ${VERDICTS[verdict].toLowerCase()}.</b> ${effect} <q><bdi>${reason}</bdi></q>
    <small>ruled by <bdi>${by}</bdi></small></p>`;

/** For those that are offered. @param {Action[]} actions */
export const actionButtons = (actions, usualLook = "small") =>
  actions.map(([isOffered, label, act, look = usualLook]) =>
    isOffered
      ? html`<button class=${look} @click=${() => attempt(act())}>${label}</button>`
      : nothing,
  );
