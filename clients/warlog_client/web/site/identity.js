import { changePlayer, forgetPlayer, otherPlayers } from "web/net/players.js";
import { attempt, confirmed, openDialog } from "web/ui/dialogs.js";
import { linkField, qrCode } from "web/ui/sharing.js";
import { recall } from "web/ui/storage.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */

const KEY_DIGITS = 32;

/** For a form that may be this browser's first. @param {Session} session */
export const nameField = ({ welcome }) =>
  welcome.guest
    ? nothing
    : html`<label class="field"><span>Your name</span>
        <input name="name" autocomplete="nickname" required autofocus></label>`;

/** It names its server, so that the token goes to no other. @param {Session} session */
export const ownLink = ({ address, welcome }) =>
  `${address}/me?key=${welcome.key.slice(0, KEY_DIGITS)}#${recall("token")}`;

/** For a browser that several people share. @param {Session} session */
export function playerButtons({ welcome }) {
  /** @param {string} [id] */
  const change = async (id) => {
    changePlayer(id);
    location.reload();
  };
  const forget = async () => {
    const warning = "Without your links, you will have no way back to your seats.";
    if (!(await confirmed("Forget this player?", warning, "Forget"))) return;
    forgetPlayer();
    location.reload();
  };
  return html`
    <h3>Change player</h3>
    <p class="soft">Each keeps their own name, seats and links in this browser.</p>
    <div class="row wrap">
      ${otherPlayers().map(
        ({ id, name }) =>
          html`<button class="small" @click=${() => attempt(change(id))}><span>Play as <bdi>${name}</bdi></span></button>`,
      )}
      ${
        welcome.guest
          ? html`<button class="small" @click=${() => attempt(change())}>Play under another name</button>
              <button class="small" @click=${() => attempt(forget())}>Forget me here…</button>`
          : nothing
      }
    </div>`;
}

/** @param {Session} session */
export function showIdentity(session) {
  const [{ guest, name }, link] = [session.welcome, ownLink(session)];
  const carry = html`
    <p>To play on another device, open this link there. <b>Anyone who has it can play as
      <bdi>${name}</bdi></b>, so do not send it to a friend.</p>
    ${linkField("Your own link", link)}${qrCode(link)}`;
  openDialog("Who plays here", () => [guest ? carry : nothing, playerButtons(session)]);
}

/** The page at /me. @param {Session} session */
export async function acceptIdentity(session) {
  const [token, key] = [location.hash.slice(1), new URLSearchParams(location.search).get("key")];
  // It must not linger in the address bar, or in the list of pages visited.
  history.replaceState(null, "", "/me");
  if (!session.welcome.keys.some((own) => own.startsWith(key ?? ""))) {
    throw new Error("That link is for another server, or for another data folder at this address.");
  }
  const arriving = await session.introduce({ token }).catch((refusal) => {
    throw ["bad_token", "malformed"].includes(refusal.code)
      ? new Error("That is not the link of a guest of this server. Was it copied whole?")
      : refusal;
  });
  const { guest, name } = session.welcome;
  const known = otherPlayers().find((one) => one.guest === arriving.guest);
  const note = html`This browser plays as <b><bdi>${name}</bdi></b>. To change back, click the name
    at the top of the lobby.`;
  if (!guest && !known) {
    await session.become(token);
  } else if (guest !== arriving.guest) {
    const isWanted = !guest || (await confirmed(`Play as ${arriving.name}?`, note, "Switch"));
    if (isWanted) changePlayer(known?.id).remember("token", token);
  }
  location.replace("/");
}
