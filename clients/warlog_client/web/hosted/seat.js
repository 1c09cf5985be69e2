// Whose seat this browser has in a tournament or campaign: taking one by its link, and leaving it.

import { changePlayer, otherPlayers } from "web/net/players.js";
import { playerButtons } from "web/site/identity.js";
import { keepCode, keptCode } from "web/site/role-codes.js";
import { attempt, openDialog } from "web/ui/dialogs.js";
import { linkField } from "web/ui/sharing.js";
import { playerStore } from "web/ui/storage.js";
import { html, nothing } from "web/vendor/libraries.js";

/** Whether to take in a personal link. It asks, unless nobody else could be meant or put out.
 * @param {HostUser} user @param {number} number the entrant's @param {string} code */
export async function wantsSeat(user, number, code) {
  const { view, session, log } = user.live;
  const { name, guest } = view.entrants[number];
  const { self, official } = user;
  const isAnother = !!official || (session.welcome.name ?? name) !== name;
  if (self?.number === number || !(self || isAnother || guest)) return true;
  const present = self?.name ?? (official ? `the ${official.role}` : session.welcome.name);
  const answer = await openDialog(
    `Play as ${name}?`,
    (close) => html`
      <p>This is the personal link of <b><bdi>${name}</bdi></b>.
        ${self || isAnother ? html`This browser is in use by <b><bdi>${present}</bdi></b>.` : nothing}
        ${guest ? "The seat is on another device, which would lose it, even in mid-battle." : nothing}</p>
      <div class="row end wrap">
        <button autofocus @click=${() => close()}>Cancel</button>
        ${self || isAnother ? html`<button @click=${() => close("change")}><span>Change player to <bdi>${name}</bdi></span></button>` : nothing}
        ${self ? nothing : html`<button @click=${() => close("take")}><span>I am <bdi>${name}</bdi></span></button>`}
      </div>`,
  );
  if (answer === "change") {
    const known = otherPlayers().find(
      (one) => one.guest === guest || keptCode("entrant", log, playerStore(one.id)) === code,
    );
    keepCode("entrant", log, code, changePlayer(known?.id));
    history.replaceState(null, "", `#${code}`);
    await new Promise(() => location.reload());
  }
  return answer === "take";
}

/** @param {HostUser} user */
function askWhoPlays(user) {
  const { live, self, entrant } = user;
  openDialog(
    "Who plays here",
    (close) => html`
      <p>If you give up the seat, this browser forgets it. <bdi>${self?.name}</bdi> stays in the
        ${live.kind}, and comes back by this link, which the organiser has too.</p>
      ${linkField("Personal link", live.linkTo(entrant?.code))}
      <div class="row"><button @click=${() => attempt(user.release().then(close))}>Give up the seat</button></div>
      ${playerButtons(live.session)}`,
  );
}

/** @param {HostUser} user */
export const whoPlays = (user) =>
  user.self
    ? html`<p class="soft unprinted">Not <bdi>${user.self.name}</bdi>?
        <button class="plain-link" @click=${() => askWhoPlays(user)}>Change player</button></p>`
    : nothing;
