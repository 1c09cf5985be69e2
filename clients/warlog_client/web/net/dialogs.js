// What the user may be asked before a connection goes ahead.
import { formerOwner, keysOf, trust } from "web/net/pins.js";
import { confirmed, openDialog } from "web/ui/dialogs.js";
import { submitting } from "web/ui/forms.js";
import { problem } from "web/ui/problem.js";
import { trustedKeys } from "web/ui/storage.js";
import { html } from "web/vendor/libraries.js";

/** @import {Refused} from "web/net/connection.js" */

/** @param {string[]} keys a proven key, and then those that it took over from */
export async function askToTrust(keys) {
  const [key, last] = [keys[0], trustedKeys().at(-1) ?? ""];
  const warning = formerOwner(key)
    ? html`It signs with a key that it has retired, <code>${key}</code>. It may have been restored
      from an older backup, or be someone who has stolen that key. It has been told nothing about
      you. If you trust it, you go on there as before.`
    : html`It signed with <code>${keysOf(last)[0]}</code>, and now signs with
      <code>${key}</code>. It may have been started on another data folder, or be another server.
      It has been told nothing about you. If you trust it, you start afresh there, and your name and
      seats are kept for when the other is back.`;
  if (
    await confirmed("This server's key has changed", warning, "Trust the new key", "Check again")
  ) {
    trust(keys);
  }
}

/** @param {Refused} refusal */
export const tellOfBan = ({ message }) =>
  openDialog(
    "You are banned",
    () => html`
      <p>${message}</p>
      <p class="soft">You can still watch, download your data and erase yourself.</p>`,
  );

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
