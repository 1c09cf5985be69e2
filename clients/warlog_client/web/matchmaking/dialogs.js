// Joining the queue, waiting in it, and sending a challenge.

import { PACES } from "web/matchmaking/finder.js";
import { randomHex } from "web/proof/bytes.js";
import { nameField } from "web/site/identity.js";
import { attempt, openDialog } from "web/ui/dialogs.js";
import { bound, select, textField } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { problem } from "web/ui/problem.js";
import { redraw } from "web/ui/render.js";
import { device } from "web/ui/storage.js";
import { counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Finder, Pace} from "web/matchmaking/finder.js" */
/** @typedef {{ruleset: string, pace: Pace}} Wish */

const ALL_PACES = /** @type {Pace[]} */ (Object.keys(PACES));
const RATED_PACES = ALL_PACES.filter((pace) => pace !== "untimed");

/** What was last asked for, if it can be had.
 * @param {Finder} finder @param {Pace[]} paces @param {string} [ruleset] @returns {Wish} */
function lastWish({ session }, paces, ruleset) {
  const [last, games] = [device.recall("wish") ?? {}, session.welcome.rulesets];
  const game = games.find(({ id }) => id === (ruleset ?? last.ruleset)) ?? games[0];
  return { ruleset: game.id, pace: paces.includes(last.pace) ? last.pace : paces[0] };
}

/** @param {Finder} finder @param {Wish} wish @param {Pace[]} paces
 * @param {(ruleset: string, pace?: Pace) => string} [note] */
function wishFields({ session }, wish, paces, note = () => "") {
  /** @type {[string, string][]} */
  const games = session.welcome.rulesets.map(({ id, name }) => [id, name + note(id)]);
  /** @type {[Pace, string][]} */
  const choices = paces.map((pace) => [pace, PACES[pace] + note(wish.ruleset, pace)]);
  return [
    select("Game", games, ...bound(wish, "ruleset")),
    select("Pace", choices, ...bound(wish, "pace")),
  ];
}

/** @param {Finder} finder @param {string} [ruleset] */
export async function askToQueue(finder, ruleset) {
  const [{ session }, wish] = [finder, lastWish(finder, RATED_PACES, ruleset)];
  /** @param {string} game @param {Pace} [pace] */
  const note = (game, pace) => {
    const count = finder.waitingFor(game, pace);
    return count ? ` · ${count} waiting` : "";
  };
  const isWanted = await ask({
    title: "Find an opponent",
    body: () => html`
      ${nameField(session)}${wishFields(finder, wish, RATED_PACES, note)}
      <p class="soft">The battle is public and rated, with the standard options. Each roll waits for
        both players, so keep the page open while you play.</p>`,
    yes: "Join the queue",
    act: ({ name }) => session.enrol(name),
  });
  if (!isWanted) return;
  device.remember("wish", wish);
  await waitInQueue(finder, wish);
}

/** @param {Finder} finder @param {Wish} wish */
async function waitInQueue(finder, { ruleset, pace }) {
  let [failure, dismiss] = ["", () => {}];
  const progress = () => {
    const [{ search }, others] = [finder, finder.waitingFor(ruleset, pace) - 1];
    if (!search || !finder.session.connection.isUp) return html`<p>Joining the queue…</p>`;
    const { rating, window } = search;
    return html`
      <p>Your rating is ${rating}. Looking between ${Math.max(0, rating - window)} and
        ${rating + window}, and wider as you wait.</p>
      <p class="soft">${others > 0 ? `${counted(others, "other player is", "other players are")} waiting.` : "Nobody else is waiting yet."}
        Keep this page open.</p>`;
  };
  finder.join(ruleset, pace, (why) => {
    failure = why ?? "";
    if (!why) dismiss();
    redraw();
  });
  await openDialog("Waiting for an opponent", (close) => {
    dismiss = close;
    return html`
      <div class="stack">
        <p><b>${finder.session.gameName(ruleset)}</b> · ${PACES[pace]}</p>
        ${failure ? problem(failure) : progress()}
        <button class="large" @click=${() => close()}>${failure ? "Back" : "Leave the queue"}</button>
      </div>`;
  });
  await attempt(finder.leave());
}

/** @param {Finder} finder @param {string} [opponent] */
export function askToChallenge(finder, opponent) {
  const [{ session }, wish] = [finder, lastWish(finder, ALL_PACES)];
  return ask({
    title: opponent ? `Challenge ${opponent}` : "Challenge a player",
    body: () => html`
      ${nameField(session)}
      ${opponent ? nothing : textField("opponent", "Their claimed name", { isFirst: true })}
      ${wishFields(finder, wish, ALL_PACES)}
      <p class="soft">The battle is public, with the standard options, and is not rated.</p>`,
    yes: "Send the challenge",
    act: async (typed) => {
      await session.enrol(typed.name);
      const name = opponent ?? typed.opponent;
      await session.request({ type: "challenge", id: randomHex(12), name, ...wish });
      device.remember("wish", wish);
    },
  });
}
