// Who plays in this browser: their name, their own link, and the dialog that shows both.

import { changePlayer, forgetPlayer, otherPlayers } from "web/net/players.js";
import { drawToken } from "web/net/session.js";
import { fingerprint } from "web/proof/signing.js";
import { ignoredButton } from "web/site/ignored.js";
import { notificationButton, stopNotifying } from "web/site/notifications.js";
import { ownDataButtons } from "web/site/own-data.js";
import { attempt, confirmed, openDialog } from "web/ui/dialogs.js";
import { textField } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { profilePath } from "web/ui/names.js";
import { problem } from "web/ui/problem.js";
import { redraw } from "web/ui/render.js";
import { linkField, qrCode } from "web/ui/sharing.js";
import { recall, remember } from "web/ui/storage.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */

const KEY_DIGITS = 32;
const OLD_KEY = `Your key was replaced when a device or a link was revoked, so this device can only
  watch. On the device that did it, click your name and copy your own link. Then open that link here.`;

let hasWarned = false;

/** For a form that may be this browser's first. @param {Session} session */
export const nameField = ({ welcome }) =>
  welcome.guest
    ? nothing
    : html`<label class="field"><span>Your name</span>
        <input name="name" autocomplete="nickname" required autofocus></label>`;

/** It names its server, so that the token goes to no other. It opens the host's page, which must
 * never hold the seed of a page from the player's own installation. @param {Session} session */
async function ownLink(session) {
  const { devices } = await session.request({ type: "devices" });
  let link = recall("link");
  if (!devices.some((/** @type {{id: string}} */ { id }) => id === link?.id)) {
    const token = drawToken();
    link = {
      token,
      id: (await session.request({ type: "add_device", token, kind: "link" })).added,
    };
    remember("link", link);
  }
  const secrets = session.remote ? link.token : `${link.token}.${recall("seed")}`;
  return `${session.address}/me?key=${session.welcome.key.slice(0, KEY_DIGITS)}#${secrets}`;
}

/** Draws the guest's link, once the server has given it a token.
 * @param {Session} session @param {(link: string) => unknown} draw */
export function withOwnLink(session, draw) {
  if (session.isKeyRetired) return () => html`<p>${OLD_KEY}</p>`;
  /** @type {() => unknown} */
  let drawn = () => html`<p class="soft">Making your link…</p>`;
  ownLink(session)
    .then(
      (link) => () => draw(link),
      (refusal) => () => problem(refusal.message),
    )
    .then((ready) => {
      drawn = ready;
      redraw();
    });
  return () => drawn();
}

/** @param {Session} session */
export function warnOfOldKey(session) {
  if (hasWarned || !session.isKeyRetired || location.pathname === "/me") return;
  hasWarned = true;
  openDialog("This device needs your new key", () => html`<p>${OLD_KEY}</p>`);
}

/** For a browser that several people share. @param {Session} session */
export function playerButtons(session) {
  const { welcome } = session;
  /** @param {string} [id] */
  const change = async (id) => {
    changePlayer(id);
    location.reload();
  };
  const forget = async () => {
    const warning = "Without your links, you will have no way back to your seats.";
    if (!(await confirmed("Forget this player?", warning, "Forget"))) return;
    await stopNotifying(session);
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
const askForName = (session) =>
  ask({
    title: "Change my name",
    body: () => html`
      ${textField("name", "Your name", { value: session.welcome.name ?? "", isFirst: true })}
      <p class="soft">Battles that you already sit in keep the name that you had.
        ${session.welcome.is_claimed ? "Your claim and your profile move to the new name, and the old one is held for you for 30 days." : ""}</p>`,
    yes: "Change it",
    act: ({ name }) => session.rename(name),
  });

/** @param {Session} session */
const askToClaim = (session) =>
  ask({
    title: "Claim a name",
    body: () => html`
      ${textField("name", "Your name", { value: session.welcome.name ?? "", isFirst: true })}
      <p class="soft">Anyone else who plays under it is shown as unclaimed. You get a public profile,
        with your record and all your public battles, whatever name you played them under.</p>`,
    yes: "Claim it",
    act: ({ name }) => session.claim(name),
  });

/** @param {Session} session */
async function release(session) {
  const warning = "Your profile is closed, and anyone may claim the name.";
  if (!(await confirmed("Give up your claim?", warning, "Give it up"))) return;
  await session.request({ type: "release" });
  session.welcome.is_claimed = false;
  redraw();
}

/** @param {Session} session */
export function showIdentity(session) {
  const { guest } = session.welcome;
  /** @param {string} link */
  const offer = (link) => html`
    <p>To play on another device, open this link there. <b>Anyone who has it can play as
      <bdi>${session.welcome.name}</bdi></b>, so do not send it to a friend.</p>
    ${linkField("Your own link", link)}${qrCode(link)}`;
  const link = guest ? withOwnLink(session, offer) : () => nothing;
  const carry = () => html`
    <div class="row">
      <b class="grow"><bdi>${session.welcome.name}</bdi></b>
      <button class="small" @click=${() => askForName(session)}>Change my name</button>
    </div>
    <div class="row wrap">
      ${
        session.welcome.is_claimed
          ? html`<a class="button small" href=${profilePath(session.welcome.name ?? "")}>My profile</a>
              <button class="small" @click=${() => attempt(release(session))}>Give up my claim…</button>`
          : html`<button class="small" @click=${() => askToClaim(session)}>Claim my name</button>`
      }
      <a class="button small" href="/devices">My devices</a>
      ${notificationButton(session)}
    </div>
    ${link()}
    ${session.remote ? html`<p class="soft">The link leaves out your key, which stays in this browser.</p>` : nothing}
    <p>Your key's fingerprint: <code>${session.key && fingerprint(session.key.public)}</code></p>`;
  openDialog("Who plays here", () => [
    guest ? carry() : nothing,
    ignoredButton(session),
    guest ? [html`<h3>Your data</h3>`, ownDataButtons(session)] : nothing,
    playerButtons(session),
  ]);
}
