// Starting a tutorial or a quick battle, with nothing to fill in.

import { randomHex } from "web/proof/bytes.js";
import { attempt } from "web/ui/dialogs.js";
import { recall, remember } from "web/ui/storage.js";

/** @import {Session} from "web/net/session.js" */

let isStarting = false;

/** Weakest first. @param {Guides} guides */
export const quickBots = (guides) => guides.quick?.bots ?? ["random"];

/** The one that this player last chose, or else the weakest.
 * @param {string} ruleset @param {Guides} guides */
export function quickOpponent(ruleset, guides) {
  const [bots, last] = [quickBots(guides), recall(`opponent.${ruleset}`)];
  return bots.includes(last) ? last : bots[0];
}

/** Numbered, since two players in one battle cannot share a name. */
export const plainName = () => `Guest ${1000 + Math.floor(9000 * Math.random())}`;

/** @param {Session} session @param {string} ruleset @param {GuideName} guide @param {string} [bot] */
export async function startGuided(session, ruleset, guide, bot) {
  const start = async () => {
    await session.enrol(plainName());
    const { log } = await session.request({
      type: "create",
      id: randomHex(12),
      ruleset,
      guide,
      bots: bot ? [null, bot] : [],
      visibility: "unlisted",
    });
    if (bot) remember(`opponent.${ruleset}`, bot);
    return log;
  };
  if (isStarting) return;
  isStarting = true;
  const log = await attempt(start());
  if (log) location.assign(`/battles/${log}`);
  else isStarting = false;
}

// The Back button may bring the page back just as it was left.
addEventListener("pageshow", () => {
  isStarting = false;
});
