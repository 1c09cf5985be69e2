// The players whom this guest has muted or blocked.

import { attempt, openDialog } from "web/ui/dialogs.js";
import { redraw } from "web/ui/render.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @typedef {{guest: string, name: string, how: "mute" | "block"}} Ignored */

export const IGNORING = { mute: "muted", block: "blocked" };

/** @param {Session} session @param {Json} request @returns {Promise<Ignored[]>} */
async function listAfter(session, request) {
  /** @type {{guests: Ignored[]}} */
  const { guests } = await session.request(request);
  session.welcome.ignored = Object.fromEntries(guests.map(({ guest, how }) => [guest, how]));
  redraw();
  return guests;
}

/** @param {Session} session @param {string} guest @param {Ignored["how"] | null} how */
export const ignore = (session, guest, how) => listAfter(session, { type: "ignore", guest, how });

/** @param {Session} session */
async function showIgnored(session) {
  let guests = await listAfter(session, { type: "ignored" });
  /** @param {string} guest */
  const undo = async (guest) => {
    guests = await ignore(session, guest, null);
  };
  /** @param {Ignored} ignored */
  const row = ({ guest, name, how }) => html`
    <div class="row">
      <span class="grow"><bdi>${name || "An erased player"}</bdi> <small>${IGNORING[how]}</small></span>
      <button class="small" @click=${() => attempt(undo(guest))}>Un${how}</button>
    </div>`;
  openDialog("Muted and blocked", () => (guests.length ? guests.map(row) : html`<p>Nobody.</p>`));
}

/** @param {Session} session */
export const ignoredButton = (session) =>
  Object.keys(session.welcome.ignored).length
    ? html`<button class="small" @click=${() => attempt(showIgnored(session))}>Muted and blocked players</button>`
    : nothing;
