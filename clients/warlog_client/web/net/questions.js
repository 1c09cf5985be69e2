// What the user may be asked before a connection goes ahead.
import { confirmed, openDialog } from "../ui/dialogs.js";
import { submitting } from "../ui/forms.js";
import { problem } from "../ui/problem.js";
import { recall, remember } from "../ui/storage.js";
import { html } from "../vendor/libraries.js";

/** @import {Refused} from "./link.js" */

/** @param {string} key */
export async function trusts(key) {
  const known = recall("key") ?? key;
  const warning = html`It signed with <code>${known}</code>, and now signs with <code>${key}</code>.
    Its operator may have started afresh, or this may be another server.`;
  const isTrusted =
    known === key ||
    (await confirmed("This server's key has changed", warning, "Trust the new key", "Check again"));
  if (isTrusted) remember("key", key);
  return isTrusted;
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
