// What the user may be asked before a connection goes ahead.
import { confirmed, openDialog } from "web/ui/dialogs.js";
import { submitting } from "web/ui/forms.js";
import { problem } from "web/ui/problem.js";
import { device, trustedKeys } from "web/ui/storage.js";
import { html } from "web/vendor/libraries.js";

/** @import {Refused} from "web/net/connection.js" */

/** The first key that a browser meets is trusted unasked. @param {string} key */
export function isTrusted(key) {
  if (trustedKeys().length === 0) device.remember("keys", [key]);
  return trustedKeys().includes(key);
}

/** @param {string} key */
export async function askToTrust(key) {
  const warning = html`It signed with <code>${trustedKeys().at(-1)}</code>, and now signs with
    <code>${key}</code>. It may have been started on another data folder, or be another server.
    It has been told nothing about you. If you trust it, you start afresh there, and your name and
    seats are kept for when the other is back.`;
  if (
    await confirmed("This server's key has changed", warning, "Trust the new key", "Check again")
  ) {
    device.remember("keys", [...trustedKeys(), key]);
  }
}

/** @param {Refused} refusal */
export async function askPassword(refusal) {
  for (;;) {
    const password = await openDialog(
      "This server needs a password",
      (close) => html`
        <form class="stack" @submit=${submitting((fields) => close(fields.password))}>
          <label class="field"><span>Password</span>
            <input name="password" type="password" autocomplete="current-password" required autofocus>
          </label>
          ${problem(refusal.code === "bad_password" ? refusal.message : "")}
          <button class="primary">Enter</button>
        </form>`,
    );
    if (password) return password;
  }
}
