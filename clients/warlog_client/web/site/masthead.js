import { otherPlayers } from "web/net/players.js";
import { showIdentity } from "web/site/identity.js";
import { icon } from "web/ui/icons.js";
import { masthead } from "web/ui/masthead.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */

/** The top of every screen but a battle. @param {Session} session */
export function siteMasthead(session) {
  const name = session.welcome.name ?? (otherPlayers().length ? "Change player" : "");
  const pages = [
    ["/", "Play"],
    ["/ladder", "Ladder"],
    ["/armies", "Armies"],
    ["/decks", "Decks"],
  ].map(
    ([path, label]) =>
      html`<a href=${path} aria-current=${path === `/${location.pathname.split("/")[1]}` ? "page" : "false"}>${label}</a>`,
  );
  return masthead({
    middle: html`<nav>${pages}</nav>${session.connection.isUp ? nothing : html`<span class="pill cut-off" role="status">Reconnecting…</span>`}`,
    end: name
      ? html`<button class="bare who" @click=${() => showIdentity(session)}>${icon("user")} <bdi>${name}</bdi></button>`
      : nothing,
  });
}
