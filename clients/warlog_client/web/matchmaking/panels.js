// The ways to a game with another person, and this guest's challenges.

import { askToChallenge, askToQueue } from "web/matchmaking/dialogs.js";
import { PACES } from "web/matchmaking/finder.js";
import { playerDialog } from "web/site/protection.js";
import { attempt } from "web/ui/dialogs.js";
import { iconButton } from "web/ui/icons.js";
import { playerName } from "web/ui/names.js";
import { duration } from "web/ui/time.js";
import { capitalised, counted } from "web/ui/words.js";
import { html, nothing, repeat } from "web/vendor/libraries.js";

/** @import {Challenge, Finder} from "web/matchmaking/finder.js" */

/** @param {Finder} finder @param {string} [ruleset] */
export const queueButton = (finder, ruleset) =>
  html`<button class="primary" @click=${() => askToQueue(finder, ruleset)}>Find an opponent</button>`;

/** @param {Finder} finder @param {string} [ruleset] */
export function queueLength(finder, ruleset) {
  const count = finder.waitingFor(ruleset);
  return count ? html`<b>${counted(count, "player is", "players are")} waiting.</b>` : nothing;
}

/** @param {Finder} finder @param {string} [opponent] */
export const challengeButton = (finder, opponent) =>
  html`<button @click=${() => askToChallenge(finder, opponent)}>Challenge</button>`;

/** @param {Finder} finder */
export const playAPerson = (finder) => html`
  <section class="lobby-list finder-strip" aria-label="Play a person">
    <div class="grow">
      <h2>Play a person</h2>
      <p class="soft">Queue for a rated battle on <a class="plain-link" href="/ladder">the ladder</a>,
        or challenge a player by name. ${queueLength(finder)}</p>
    </div>
    <div class="row">${queueButton(finder)}${challengeButton(finder)}</div>
  </section>`;

/** Of those that have closed, only what the other player did is news. @param {Challenge} one */
const isShown = ({ status, is_own: isOwn }) =>
  status === "open" || (isOwn && status !== "withdrawn");

/** @param {Finder} finder */
export function challengeList(finder) {
  const shown = finder.news.challenges.filter(isShown);
  if (shown.length === 0) return nothing;
  return html`
    <section class="lobby-list challenges" aria-label="Challenges">
      <h2>Challenges</h2>
      ${repeat(
        shown,
        ({ id }) => id,
        (one) => challengeRow(finder, one),
      )}
    </section>`;
}

/** @param {Finder} finder @param {Challenge} one */
function challengeRow(finder, one) {
  const { session } = finder;
  /** @param {"accept" | "decline" | "withdraw"} answer */
  const button = (answer) => html`
    <button class=${answer === "accept" ? "primary" : ""} @click=${() => attempt(finder.answer(one, answer))}>${capitalised(answer)}</button>`;
  const minutes = Math.max(1, Math.round((one.expires - session.now) / 60_000));
  const left = duration(minutes > 60 ? 3600 * Math.round(minutes / 60) : 60 * minutes);
  const closed = one.battle
    ? html`<a class="button primary" href="/battles/${one.battle}">Go to the battle</a>`
    : html`<span class="pill">${capitalised(one.status)}</span>`;
  const guard = iconButton("more", "Mute, block or report", () => playerDialog(session, one));
  const answers = [button("accept"), button("decline"), guard];
  const isOpen = one.status === "open";
  return html`
    <div class="row wrap">
      <span class="grow" role="status">
        <b>${one.is_own ? html`You challenged ${playerName(one)}` : html`${playerName(one)} challenges you`}</b>
        <small>${session.gameName(one.ruleset)} · ${PACES[one.pace]}${isOpen ? ` · expires in ${left}` : ""}</small>
      </span>
      <span class="row">${isOpen ? (one.is_own ? button("withdraw") : answers) : closed}</span>
    </div>`;
}
