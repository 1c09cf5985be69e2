// The people who share this browser. Each has a guest, links and unsent moves of their own.
import { randomHex } from "web/proof/bytes.js";
import { player, playerStore, server } from "web/ui/storage.js";

/** @typedef {{id: string, guest: string | null, name: string}} Player */

/** All but the present one. @returns {Player[]} */
export function otherPlayers() {
  const ids = server.names().flatMap((name) => name.match(/^(\w+)\/who$/)?.[1] ?? []);
  return ids
    .filter((id) => playerStore(id).prefix !== player.prefix)
    .map((id) => ({ id, ...playerStore(id).recall("who") }))
    .sort((one, other) => one.name.localeCompare(other.name));
}

/** The next page to load is this player's, or with no id a newcomer's. Gives their store. */
export function changePlayer(id = randomHex(4)) {
  // An official needs no name, and must still be found again.
  if (!player.recall("who") && player.names().some((name) => name.startsWith("pass."))) {
    player.remember("who", { guest: null, name: "the official" });
  }
  if (!server.remember("player", id)) {
    throw new Error("This browser cannot change its player: allow this site to store data.");
  }
  return playerStore(id);
}

/** Lists the present guest among the others, since a new one is to take their place. */
export function setGuestAside() {
  const aside = playerStore(randomHex(4));
  for (const name of ["token", "seed", "seeds"]) aside.remember(name, player.recall(name));
  player.remember("seeds", null);
  aside.remember("who", player.recall("who") ?? { guest: null, name: "An earlier guest" });
}

export function forgetPlayer() {
  changePlayer();
  for (const name of player.names()) player.remember(name, null);
}
