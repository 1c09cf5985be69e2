// Opening a guest's own link, at /me.

import { changePlayer, otherPlayers } from "web/net/players.js";
import { drawToken } from "web/net/session.js";
import { confirmed } from "web/ui/dialogs.js";
import { player } from "web/ui/storage.js";
import { html } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */

const NOT_A_LINK =
  "That is not the link of a guest of this server. Was it copied whole? It may have been revoked.";

/** @param {Session} session */
export async function acceptIdentity(session) {
  const [token, given] = location.hash.slice(1).split(".");
  const key = new URLSearchParams(location.search).get("key");
  // A seed in a link has been in a page of the host's.
  const seed = session.remote ? undefined : given;
  // It must not linger in the address bar, or in the list of pages visited.
  history.replaceState(null, "", "/me");
  if (!session.welcome.keys.some((own) => own.startsWith(key ?? ""))) {
    throw new Error("That link is for another server, or for another data folder at this address.");
  }
  if (seed !== undefined && !/^[0-9a-f]{64}$/.test(seed)) throw new Error(NOT_A_LINK);
  const arriving = await session.introduce({ token }).catch((refusal) => {
    throw ["bad_token", "malformed"].includes(refusal.code) ? new Error(NOT_A_LINK) : refusal;
  });
  const { guest, name } = session.welcome;
  const known = otherPlayers().find((one) => one.guest === arriving.guest);
  const note = html`This browser plays as <b><bdi>${name}</bdi></b>. To change back, click the name
    at the top of the lobby.`;
  // Each device has a token of its own, so that it can be revoked alone.
  const ownToken = async () => {
    const own = drawToken();
    await session.introduce({ token }, { type: "add_device", token: own });
    return own;
  };
  if (!guest && !known) {
    await session.become(await ownToken(), seed);
  } else if (guest === arriving.guest) {
    await acceptSeed(player, seed);
  } else if (!guest || (await confirmed(`Play as ${arriving.name}?`, note, "Switch"))) {
    const own = await ownToken();
    const store = changePlayer(known?.id);
    await acceptSeed(store, seed);
    store.remember("token", own);
  }
  location.replace("/");
}

/** The server knows every token, so it could make such a link with a seed of its own.
 * @param {typeof player} store @param {string | undefined} seed */
async function acceptSeed(store, seed) {
  const held = store.recall("seed");
  if (!seed || seed === held) return;
  const warning = `This browser has another key for you. Take the link's only if you copied the link
    from a device of your own. Any battle that still uses this browser's key will show that it was replaced.`;
  if (!held || (await confirmed("Use the link's key?", warning, "Use it", "Keep mine"))) {
    store.remember("seed", seed);
  }
}
