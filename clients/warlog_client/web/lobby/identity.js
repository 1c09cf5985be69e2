import { confirmed, openDialog } from "../ui/dialogs.js";
import { linkField, qrCode } from "../ui/sharing.js";
import { recall } from "../ui/storage.js";
import { html, nothing } from "../vendor/libraries.js";

/** @import {Session} from "../net/session.js" */

/** For a form that may be this browser's first. @param {Session} session */
export const nameField = ({ welcome }) =>
  welcome.guest
    ? nothing
    : html`<label class="field"><span>Your name</span>
        <input name="name" autocomplete="nickname" required autofocus></label>`;

/** @param {Session} session */
export function showIdentity(session) {
  const link = `${session.address}/me#${recall("token")}`;
  const leave = async () => {
    const warning = "Without your link, you will have no way back to your seats.";
    if (!(await confirmed("Leave this name behind?", warning, "Leave it"))) return;
    await session.become(null);
    location.reload();
  };
  openDialog(
    "Play on another device",
    () => html`
      <p>Open this link there, or keep it somewhere safe. <b>Anyone who has it can play as
        <bdi>${session.welcome.name}</bdi></b>, so do not send it to a friend.</p>
      ${linkField("Your own link", link)}${qrCode(link)}
      <div class="row end"><button class="small" @click=${leave}>Play under another name</button></div>`,
  );
}

/** The page at /me. @param {Session} session */
export async function acceptIdentity(session) {
  const token = location.hash.slice(1);
  // It must not linger in the address bar, or in the list of pages visited.
  history.replaceState(null, "", "/me");
  const arriving = await session.introduce({ token }).catch((refusal) => {
    throw ["bad_token", "malformed"].includes(refusal.code)
      ? new Error("That is not the link of a guest of this server. Was it copied whole?")
      : refusal;
  });
  const { guest, name } = session.welcome;
  const warning = html`This browser plays as <b><bdi>${name}</bdi></b>. Without that guest's own
    link, you will have no way back to their seats.`;
  const isWanted =
    !guest ||
    guest === arriving.guest ||
    (await confirmed(`Play as ${arriving.name}?`, warning, "Switch"));
  if (isWanted) await session.become(token);
  location.replace("/");
}
