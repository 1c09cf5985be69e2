// A browser may clear what a site has stored, so whoever has something to lose is shown their way back.

import { withOwnLink } from "web/site/identity.js";
import { allHeld, keptCode } from "web/site/role-codes.js";
import { allArmies, isBlank, saveArmy } from "web/site/saved-armies.js";
import { attempt, openDialog } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { redraw } from "web/ui/render.js";
import { linkField } from "web/ui/sharing.js";
import { recall, remember } from "web/ui/storage.js";
import { listed } from "web/ui/words.js";
import { bytesToHex, html, nothing, sha256, utf8ToBytes } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** `content` changes whenever a copy that was kept goes out of date.
 * @typedef {{kind: string, content: string, draw: () => unknown}} Recoverable */

let hasAskedToPersist = false;

/** @param {string} label @param {string} link */
const labelledLink = (label, link) =>
  html`<div class="field"><span><bdi>${label}</bdi></span>${linkField(label, link)}</div>`;

/** @param {string} kind @param {string} label @param {string} link @returns {Recoverable} */
const recoverableLink = (kind, label, link) => ({
  kind,
  content: new URL(link).hash,
  draw: () => labelledLink(label, link),
});

/** @param {Session} session @returns {Recoverable[]} */
function recoverables(session) {
  /** @type {(() => unknown) | undefined} */
  let drawOwn;
  const seats = {
    kind: "battles",
    content: `#${recall("token")}.${recall("seed")}`,
    draw: () => {
      drawOwn ??= withOwnLink(session, (link) => labelledLink("Your name and seats", link));
      return drawOwn();
    },
  };
  const own = session.welcome.guest ? [seats] : [];
  const links = /** @type {const} */ (["tournament", "campaign"]).flatMap((kind) =>
    allHeld(kind).flatMap(({ log, title }) =>
      /** @type {const} */ (["pass", "entrant"]).flatMap((codeKind) => {
        const code = keptCode(codeKind, log);
        const label = `${title}: your ${codeKind === "pass" ? "link as an official" : "personal link"}`;
        const link = `${session.address}/${kind}s/${log}#${code}`;
        return code ? [recoverableLink("links", label, link)] : [];
      }),
    ),
  );
  const armies = allArmies()
    .filter((army) => !isBlank(army))
    .map((army) => ({
      kind: army.fields.units ? "army lists" : "decks",
      content: JSON.stringify(army.fields),
      draw: () => html`
        <button @click=${() => attempt(saveArmy(session, army))}>${icon("download")} <span>Save <bdi>${army.name}</bdi></span></button>`,
    }));
  return [...own, ...links, ...armies];
}

/** @param {Recoverable} recoverable */
const digest = ({ content }) => bytesToHex(sha256(utf8ToBytes(content))).slice(0, 16);

/** @param {Session} session */
function showRecovery(session) {
  const all = recoverables(session);
  openDialog("Your way back", (close) => {
    const done = () => {
      remember("copied", all.map(digest));
      redraw();
      close();
    };
    return html`
      <p>Only this browser knows who you are, and it may forget, as Safari does after 7 days
        without a visit. Copy what is below into a note to yourself. Open a link on any device to
        carry on as yourself, and keep it private: <b>anyone who has it can play as you</b>.</p>
      ${allArmies().every(isBlank) ? nothing : html`<p>To bring back a saved list, load its file on the <b>Armies</b> or <b>Decks</b> page.</p>`}
      ${all.map(({ draw }) => draw())}
      <div class="row end"><button class="primary" @click=${done}>I have kept them</button></div>`;
  });
}

/** It stays until the user has a copy of everything. @param {Session} session */
export function recoveryNotice(session) {
  const [all, copied] = [recoverables(session), recall("copied") ?? []];
  if (all.length && !hasAskedToPersist) {
    hasAskedToPersist = true;
    // It is missing on plain http, and a browser may say no, so the notice does not depend on it.
    navigator.storage?.persist?.().catch(() => {});
  }
  const kinds = new Set(all.filter((one) => !copied.includes(digest(one))).map(({ kind }) => kind));
  if (kinds.size === 0) return nothing;
  return html`
    <aside class="recovery row unprinted" aria-label="Your way back">
      <p>Only this browser remembers your ${listed(kinds)}.</p>
      <button class="small" @click=${() => showRecovery(session)}>Keep a way back</button>
    </aside>`;
}
