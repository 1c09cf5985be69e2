// Muting, blocking and reporting another player.

import { nameField } from "web/site/identity.js";
import { IGNORING, ignore } from "web/site/ignored.js";
import { attempt, openDialog, toast } from "web/ui/dialogs.js";
import { textField } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** `where` is the log in which they were met, and `line` points at something that they said.
 * @typedef {{guest: string, name?: string, where?: Json, line?: {text: string, at: Json}}} Met */

/** @param {Session} session @param {string} title @param {Json} fields @param {unknown} [quote] */
async function report(session, title, fields, quote) {
  const isSent = await ask({
    title,
    body: () => html`
      ${quote}${nameField(session)}
      ${textField("reason", "What is wrong?", { isFirst: true })}
      <p class="soft">Only the server's operator reads this${fields.log ? ", with the chat around it" : ""}.</p>`,
    yes: "Send the report",
    act: async ({ name, reason }) => {
      await session.enrol(name);
      await session.request({ ...fields, type: "report", reason });
    },
  });
  if (isSent) toast("Reported. Thank you.");
}

/** @param {Session} session @param {Met} met */
export function playerDialog(session, { guest, name, where, line }) {
  const quote = line && html`<p class="said"><bdi>${line.text}</bdi></p>`;
  const reportLine = () => report(session, "Report this line", { ...where, ...line?.at }, quote);
  const reportPlayer = () => report(session, "Report this player", { ...where, guest });
  openDialog(name || "This player", (close) => {
    const held = session.welcome.ignored[guest];
    /** @param {string} label @param {() => Promise<unknown>} act */
    const button = (label, act) =>
      html`<button @click=${() => attempt(act().then(() => close()))}>${label}</button>`;
    /** @param {keyof typeof IGNORING} how @param {string} label @param {string} effect */
    const toggle = (how, label, effect) => html`
      <div class="row">
        <span class="soft grow">${effect}</span>
        ${button(held === how ? `Un${how}` : label, () => ignore(session, guest, held === how ? null : how))}
      </div>`;
    const toggles = () => [
      toggle("mute", "Mute", "Hide their chat from you."),
      toggle("block", "Block", "Hide it, and keep them out of your battles."),
    ];
    return html`
      ${quote}
      ${held ? html`<p>You have ${IGNORING[held]} this player. They are not told.</p>` : nothing}
      ${session.welcome.guest ? toggles() : nothing}
      <div class="row wrap">
        ${line ? button("Report this line", reportLine) : nothing}
        ${button("Report this player", reportPlayer)}
      </div>`;
  });
}

/** @param {Session} session @param {Met} met */
export function playerButton(session, met) {
  if (met.guest === session.welcome.guest) return nothing;
  const held = session.welcome.ignored[met.guest];
  return html`
    <div class="row">
      <button class="small" @click=${() => playerDialog(session, met)}>${session.welcome.guest ? "Mute, block or report" : "Report"}</button>
      ${held ? html`<small>You have ${IGNORING[held]} this player.</small>` : nothing}
    </div>`;
}
