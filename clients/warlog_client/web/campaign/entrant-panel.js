// A player's own panel: joining, their matches, and their deeds.

import { closedDeeds, deedButton, isOpen, playersDeeds } from "web/campaign/deeds.js";
import { matchCard } from "web/campaign/matches.js";
import { player } from "web/campaign/owners.js";
import { matchesOf } from "web/campaign/view.js";
import { entryCard } from "web/hosted/cards.js";
import { showOwnLink } from "web/hosted/links.js";
import { attempt } from "web/ui/dialogs.js";
import { html, nothing } from "web/vendor/libraries.js";

/** The rest are folded away, or on a phone they would fill the screen. */
const DEEDS_SHOWN = 3;

const JOINING = {
  title: "Join the campaign",
  yes: "Join",
  note: "Players can join at any time. If you already have, open your personal link instead.",
};

/** @param {CampaignUser} user */
export function entrantPanel(user) {
  const { self } = user;
  const { view } = user.live;
  if (view.outcome) return nothing;
  if (!self)
    return entryCard(
      user,
      JOINING,
      user.maySignUp && user.live.trials.of({ type: "enter" })?.refusal?.code === "full",
    );
  const [intents, matches] = [playersDeeds(view, self.number), matchesOf(view, self.number)];
  const main = intents.find(({ deed }) => deed.type === "challenge") ?? intents[0];
  const lesser = intents.filter((one) => one !== main);
  const others = lesser.filter((one) => isOpen(user, one)).map((one) => deedButton(user, one));
  const rest = others.splice(DEEDS_SHOWN);
  const elsewhere = html`
    <p class="row wrap soft">Your seat is on another device.
      <button class="small" @click=${() => attempt(user.claim())}>Move it here</button></p>`;
  return html`
    <section class="event-card own-place" aria-label="Your place">
      <div class="row">
        <h2 class="grow">${player(view, self.number)}</h2>
        <button class="small" @click=${() => showOwnLink(user)}>Your link</button>
      </div>
      ${user.isElsewhere ? elsewhere : nothing}
      <ul class="cases" aria-live="polite" ?hidden=${!matches.length}>
        ${matches.map((match) => matchCard(user, match, false))}
      </ul>
      ${closedDeeds(user, main ? [main] : [])}
      <div class="row wrap">
        ${main ? deedButton(user, main, matches.length ? "small" : "primary") : nothing}
        ${others}
      </div>
      ${lesser.length > others.length ? html`<details><summary>More to do</summary><div class="stack"><div class="row wrap">${rest}</div>${closedDeeds(user, lesser)}</div></details>` : nothing}
    </section>`;
}
