// A player's own data: downloading it, and having it erased.

import { forgetPlayer } from "web/net/players.js";
import { attempt, confirmed, openDialog } from "web/ui/dialogs.js";
import { saveFile } from "web/ui/sharing.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */

const WARNING = `Your name, profile, devices and all that you typed are removed from this server, for
  good. You forfeit any battle that is under way. Your moves stay in the logs, with no name.`;

/** @param {Session} session */
const download = async (session) =>
  saveFile("warlog-data.zip", await session.download({ type: "own_data" }));

/** @param {Session} session */
async function erase(session) {
  if (!(await confirmed("Erase yourself?", WARNING, "Erase me"))) return;
  /** @type {{notes: string[], uncleaned: unknown[]}} */
  const { notes, uncleaned } = await session.request({ type: "erase" });
  forgetPlayer();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  await openDialog(
    "You are erased",
    (close) => html`
      <p>This server no longer knows you. You can come back as a new guest.</p>
      ${notes.map((note) => html`<p>${note}</p>`)}
      ${uncleaned.length ? html`<p>The server's operator can delete what cannot be cleaned.</p>` : nothing}
      <div class="row end"><button class="primary" @click=${() => close()}>To the lobby</button></div>`,
  );
  location.assign("/");
}

/** @param {Session} session */
export const ownDataButtons = (session) => html`
  <div class="row wrap">
    <button class="small" @click=${() => attempt(download(session))}>Download my data</button>
    <button class="small" @click=${() => attempt(erase(session))}>Erase me…</button>
  </div>`;
