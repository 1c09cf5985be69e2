import { otherPlayers } from "../net/players.js";
import { icon } from "../ui/icons.js";
import { masthead } from "../ui/masthead.js";
import { html, nothing } from "../vendor/libraries.js";
import { showIdentity } from "./identity.js";

/** @import {Session} from "../net/session.js" */

/** The top of every screen but a battle. @param {Session} session */
export function siteMasthead(session) {
  const name = session.welcome.name ?? (otherPlayers().length ? "Change player" : "");
  const pages = [
    ["/", "Play"],
    ["/armies", "Armies"],
  ].map(
    ([path, label]) =>
      html`<a href=${path} aria-current=${path === location.pathname ? "page" : "false"}>${label}</a>`,
  );
  return masthead({
    isServed: true,
    middle: html`<nav>${pages}</nav>${session.connection.isUp ? nothing : html`<span class="pill cut-off" role="status">Reconnecting…</span>`}`,
    end: name
      ? html`<button class="bare who" @click=${() => showIdentity(session)}>${icon("user")} <bdi>${name}</bdi></button>`
      : nothing,
  });
}
