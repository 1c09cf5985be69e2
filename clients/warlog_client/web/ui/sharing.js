// Getting links and files out of the page.

import { toast } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { encodeQr, guard, html } from "web/vendor/libraries.js";

/** @param {string} text */
export function copy(text) {
  // `navigator.clipboard` is missing on plain http. This way works everywhere.
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  const focused = document.activeElement;
  const field = document.createElement("textarea");
  Object.assign(field, { value: text, readOnly: true, className: "unseen" });
  (document.querySelector("dialog[open]") ?? document.body).append(field);
  field.addEventListener("copy", fill);
  field.select();
  const isCopied = document.execCommand("copy");
  field.remove();
  if (focused instanceof HTMLElement) focused.focus();
  toast(isCopied ? "Link copied." : `Copy this by hand: ${text}`);
}

/** @param {string} label @param {string} link */
export const linkField = (label, link) => html`
  <div class="link-field">
    <input readonly aria-label=${label} .value=${link}
      @focus=${(/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target).select()}>
    <button class="primary" aria-label="Copy: ${label}" @click=${() => copy(link)}>
      ${icon("link")} Copy
    </button>
  </div>`;

/** Whether it leads only to the device that opens it. @param {string} link */
export const isLocal = (link) =>
  /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(link).hostname);

export const ONLY_HERE = html`<p class="soft">This address works only on this computer. For other
  devices, start the server with <code>warlog serve --lan</code>.</p>`;

/** Or why no other device could use one. @param {string} link */
export const qrCode = (link) =>
  guard([link], () => {
    if (isLocal(link)) return ONLY_HERE;
    const { size, data } = encodeQr(link, { border: 3 });
    const squares = data.flatMap((row, y) =>
      row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
    );
    return html`
      <svg class="qr" viewBox="0 0 ${size} ${size}" role="img" aria-label="The link as a QR code">
        <path d=${squares.join("")} />
      </svg>`;
  });

/** Safe in a folder, and in a shell. @param {string} name */
export const fileName = (name) => name.replace(/[^\p{L}\p{N}._-]+/gu, "-").replace(/^[.-]+/, "");

/** @param {string} name @param {(string | Uint8Array<ArrayBuffer>)[]} pieces */
export function saveFile(name, pieces) {
  const href = URL.createObjectURL(new Blob(pieces, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: fileName(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
