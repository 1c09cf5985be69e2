// The devices and links that can play as this guest, at /devices, and revoking one.

import { LiveBattle } from "web/battle/model/live.js";
import { fingerprint } from "web/proof/signing.js";
import { showIdentity } from "web/site/identity.js";
import { siteMasthead } from "web/site/masthead.js";
import { ask } from "web/ui/forms.js";
import { showNotice } from "web/ui/notice.js";
import { redraw, show } from "web/ui/render.js";
import { ago } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @typedef {{id: string, kind: "device" | "link" | "both", label: string, created: number,
 *   seen: number, is_own: boolean}} Device */

const A_DAY = 86_400_000;

/** @param {Device} device */
const nameOf = ({ kind, label }) =>
  ({ device: label, link: "An identity link", both: "Your first device, and its link" })[kind];

/** @param {Session} session @returns {Promise<Listing[]>} */
async function underWay(session) {
  /** @type {Listing[]} */
  const found = [];
  for (const status of ["open", "running"]) {
    for (let before; ; before = found.at(-1)?.log) {
      const { battles } = await session.request({ type: "list", mine: true, status, before });
      if (battles.length === 0) break;
      found.push(...battles);
    }
  }
  const { guest } = session.welcome;
  return found.filter(({ summary }) => summary.seats.some((seat) => seat.guest === guest));
}

/** Whether the seat is now free of the old key. @param {Session} session @param {string} log */
async function moveSeat(session, log) {
  const battle = new LiveBattle(session, log);
  // This is no coming to the table, which would start its clocks.
  battle.safeguards.entropyDelay = A_DAY;
  try {
    await battle.viewAs();
    if (battle.signer.own?.isMine) await battle.signer.pledge();
    const { own } = battle.signer;
    return !own?.held.key || own.held.key === session.key?.public;
  } catch {
    return false;
  } finally {
    await session.request({ type: "unfollow", log });
    session.connection.onReconnect = () => {};
  }
}

/** Gives the battles that have yet to take the new key. @param {Session} session @param {Device} device */
async function revoke(session, device) {
  if (device.is_own) await session.renewToken();
  await session.revoke(device.id);
  const unmoved = [];
  for (const listing of await underWay(session)) {
    if (!(await moveSeat(session, listing.log))) unmoved.push(listing);
  }
  return unmoved;
}

/** @param {Session} session @param {Listing[]} unmoved @param {boolean} hasOthers */
const afterwards = (session, unmoved, hasOthers) => html`
  <section class="lobby-list stack" role="status">
    <h2>It is revoked, and you have a new key</h2>
    ${
      unmoved.length
        ? html`<p>These battles have yet to take it. Open each on this device.</p>
            ${unmoved.map(({ log, summary }) => html`<a class="plain-link" href="/battles/${log}"><bdi>${summary.title}</bdi></a>`)}`
        : html`<p>Every battle that you have under way has taken it.</p>`
    }
    <p>${hasOthers ? "Your other devices cannot play until you open your new link on each. " : ""}Your
      old links no longer work, so keep the new one as your way back.</p>
    <div class="row"><button class="primary" @click=${() => showIdentity(session)}>Show my new link</button></div>
  </section>`;

/** @param {Session} session */
export async function showDevices(session) {
  if (!session.welcome.guest) {
    return showNotice("You have no devices", "Nobody plays in this browser yet.");
  }
  /** @returns {Promise<Device[]>} */
  const list = async () => (await session.request({ type: "devices" })).devices;
  let devices = await list();
  /** @type {Listing[] | undefined} */
  let unmoved;

  /** @param {Device} device */
  const askToRevoke = (device) =>
    ask({
      title: device.kind === "link" ? "Revoke this link?" : "Revoke this device?",
      body: () => html`
        <p>${device.is_own ? "This browser gets a new token, and every copy of its old one stops working." : "It can no longer play as you."}
          ${device.kind === "device" ? "" : "Any other device that came in by the link is shut out too."}</p>
        <p>Your key is replaced, and your battles move to the new one. All your identity links stop
          working, and each of your other devices will need the new link.</p>`,
      yes: "Revoke it",
      isGrave: true,
      act: async () => {
        unmoved = await revoke(session, device);
        devices = await list();
        redraw();
      },
    });
  /** @param {Device} device */
  const row = (device) => {
    const notes = [
      device.kind === "link" && `made on ${device.label}`,
      device.created && `added ${ago(device.created)}`,
      device.seen ? `last used ${ago(device.seen)}` : device.kind === "link" && "not opened",
    ];
    return html`
      <li class="row">
        <span class="grow"><b>${nameOf(device)}</b>
          ${device.is_own ? html`<span class="pill">This device</span>` : nothing}<br>
          <small>${notes.filter(Boolean).join(" · ")}</small></span>
        <button class="small" @click=${() => askToRevoke(device)}>Revoke…</button>
      </li>`;
  };

  document.title = "Your devices · warlog";
  show(
    () => html`
      ${siteMasthead(session)}
      <main class="lobby profile devices">
        <header class="stack">
          <h1>Your devices</h1>
          <p class="soft">Each of these can play as <bdi>${session.welcome.name}</bdi>. Revoke one that
            is lost, or a link that has leaked. Your key's fingerprint:
            <code>${session.key && fingerprint(session.key.public)}</code></p>
        </header>
        ${unmoved ? afterwards(session, unmoved, devices.length > 1) : nothing}
        <ul class="lobby-list stack" aria-label="Devices and links">${devices.map(row)}</ul>
      </main>`,
  );
}
