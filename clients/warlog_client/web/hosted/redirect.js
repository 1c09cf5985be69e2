// Sending an entrant to a battle that awaits them. In a campaign, several may.

import { attempt } from "web/ui/dialogs.js";
import { recall, remember } from "web/ui/storage.js";

/** A campaign's match lists its `players`. @param {HostUser} user @returns {string[]} */
export const battlesDue = ({ live, entrant }) =>
  Object.values(live.view.matches)
    .filter(({ battle, result, is_void: isVoid }) => entrant && battle && !result && !isVoid)
    .filter(({ players, first, second }) => (players ?? [first, second]).includes(entrant?.number))
    .map(({ battle }) => battle);

/** Whether this browser has been sent there before. @param {string} battle */
export const wasSentTo = (battle) => !!recall(`led.${battle}`);

export const isInForm = () => !!document.querySelector("dialog[open] form");

/** It will not be sent unasked to any of those `seen`.
 * @param {HostUser} user @param {string} battle */
export async function goToTable(user, battle, seen = battlesDue(user)) {
  // Or coming back from this one would lead straight to another.
  for (const one of seen) remember(`led.${one}`, true);
  await user.claim();
  location.assign(`/battles/${battle}`);
}

/** Once for each battle. Another device keeps its seat. @param {HostUser} user */
export function redirect(user) {
  const battle = battlesDue(user).findLast((one) => !wasSentTo(one));
  if (battle && !user.isElsewhere) attempt(goToTable(user, battle));
}
