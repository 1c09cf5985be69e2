// The top of a tournament's or campaign's page, with its downloads.

import { KINDS } from "web/hosted/kinds.js";
import { showLinks } from "web/hosted/links.js";
import { attempt, openDialog, toast } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { saveFile } from "web/ui/sharing.js";
import { html } from "web/vendor/libraries.js";

/** @typedef {{stage: string, facts: unknown[], timer?: unknown, showSettings: () => Promise<void>}} Heading */

/** @param {HostUser} user @param {Heading} parts */
export function heading(user, { stage, facts, timer, showSettings }) {
  return html`
    <header class="event-heading">
      <div class="grow">
        <div class="row wrap">
          <h1><bdi>${user.live.view.title}</bdi></h1><span class="pill stage-name">${stage}</span>
        </div>
        <p class="soft">${facts.join(" · ")} ·
          <button class="plain-link unprinted" @click=${() => attempt(showSettings())}>all settings</button>
        </p>
      </div>
      ${timer}
      <div class="row unprinted">
        <button @click=${() => attempt(showLinks(user))}>${icon("link")} Links</button>
        <button @click=${() => showDownloads(user)}>${icon("download")} Download</button>
      </div>
    </header>`;
}

/** @param {HostUser} user */
function showDownloads({ live, official }) {
  const save = async (/** @type {string} */ name) => {
    toast("Preparing the file…");
    saveFile(`${live.view.title}-${name}`, await live.download(name, official?.code));
    toast("Downloaded.");
  };
  openDialog(
    "Download",
    () => html`
      ${[...KINDS[live.kind].files, ["archive.zip", "The archive"]].map(
        ([name, label]) =>
          html`<button @click=${() => attempt(save(name))}>${icon("download")} ${label}</button>`,
      )}
      <p class="soft">The archive holds this log and every battle's. Anyone can check it all with
        <code>warlog verify</code>.</p>`,
  );
}
