// Taking a tournament's or campaign's files away.
import { attempt, openDialog, toast } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { saveFile } from "web/ui/sharing.js";
import { html } from "web/vendor/libraries.js";

/** @import {Visitor} from "web/hosted/visitor.js" */

/** @param {Visitor} visitor @param {[string, string][]} files each one's name and label */
export function offerDownloads({ live, official }, files) {
  const save = async (/** @type {string} */ name) => {
    toast("Preparing the file…");
    saveFile(`${live.view.title}-${name}`, await live.download(name, official?.code));
    toast("Downloaded.");
  };
  openDialog(
    "Download",
    () => html`
      ${[...files, ["archive.zip", "The archive"]].map(
        ([name, label]) =>
          html`<button @click=${() => attempt(save(name))}>${icon("download")} ${label}</button>`,
      )}
      <p class="soft">The archive holds this log and every battle's. Anyone can check it all with
        <code>warlog verify</code>.</p>`,
  );
}
