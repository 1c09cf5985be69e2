// The tabs of the operator's page. Each draws the reply to one request.

import { button, guestButtons, showTexts, term, textList, when } from "web/admin/controls.js";
import { notesOf } from "web/admin/operator.js";
import { ago, counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Operator} from "web/admin/operator.js" */
/** @typedef {Record<string, string>} Names */

/** @type {Record<string, string[]>} */
const VERBS = {
  link: ["Replaced the link"],
  close: ["Closed a report"],
  mute: ["Muted", "Unmuted"],
  ban: ["Banned", "Unbanned"],
  redact: ["Redacted"],
  hide: ["Hid", "Stopped hiding"],
  delete: ["Deleted"],
  erase: ["Erased"],
};

/** With the id, since two guests may have one name. @param {string} guest @param {Names} names */
const who = (guest, names) => html`<b><bdi>${names[guest]}</bdi></b> <code>${guest}</code>`;

/** @param {Operator} operator @param {{reports: Json[], names: Names}} reply */
export const reportCards = (operator, { reports, names }) =>
  reports.map(({ id, time, reporter, reason, guest, log, record, context }) => {
    const effect = "It leaves this list. Whoever made it is not told.";
    const closing = { title: "Close the report", effect, yes: "Close it" };
    return html`
      <p>${record === null ? "Player" : "A line"}${record !== null && guest ? " of" : ""} ${guest ? who(guest, names) : nothing}</p>
      <p><bdi>“${reason}”</bdi> <small>from <bdi>${names[reporter]}</bdi>, ${ago(time)}</small></p>
      ${textList(operator, context, { marked: { log, record } })}
      <div class="row wrap">
        ${names[guest] ? guestButtons(operator, guest, names[guest]) : nothing}
        ${context.length ? button("All the text", () => showTexts(operator, log)) : nothing}
        ${button("Close", () => operator.act("close", { report: id }, closing))}
      </div>`;
  });

/** @param {Operator} operator @param {{logs: Listing[], hidden: string[]}} reply */
export const logCards = (operator, { logs, hidden }) =>
  logs.map(({ log, created, visibility, summary }) => {
    const { kind = "battle", title, status, seats, entrants = 0 } = summary;
    const undo = hidden.includes(log);
    const hiding = undo
      ? { title: `Show this ${kind} again`, effect: "It goes back in the lobby.", yes: "Show it" }
      : {
          title: `Hide this ${kind}`,
          effect: "It leaves the lobby. Its link still works.",
          yes: "Hide",
        };
    const effect = "It is gone for everyone. This cannot be undone.";
    const deleting = { title: `Delete this ${kind}`, effect, yes: "Delete", isGrave: true };
    const name = html`<b><bdi>${title}</bdi></b>`;
    const people = seats.map((seat, n) => html`${n ? " v " : ""}<bdi>${seat.name || "free"}</bdi>`);
    return html`
      <p>${visibility === "private" ? name : html`<a class="plain-link" href="/${kind}s/${log}">${name}</a>`}
        <small>${[kind, status, undo ? "hidden" : visibility, ago(created)].join(" · ")}</small></p>
      <p>${kind === "battle" ? people : counted(entrants, "entrant")} <code>${log}</code></p>
      <div class="row wrap">
        ${button("All the text", () => showTexts(operator, log))}
        ${undo || visibility === "public" ? button(undo ? "Show again" : "Hide", () => operator.act("hide", { log, undo }, hiding)) : nothing}
        ${button("Delete", () => operator.act("delete", { log }, deleting))}
      </div>`;
  });

/** @param {Operator} operator @param {{guests: Json[]}} reply
 * @param {(guest: string) => Promise<unknown>} showBattles */
export const guestCards = (operator, { guests }, showBattles) =>
  guests.map(({ id, name, is_claimed: isClaimed, seen, mute, ban }) => {
    /** @param {string} what @param {Sanction | null} held */
    const note = (what, held) =>
      held &&
      html`<p class="problem"><span>${what} ${term(held, held.covers_address)}: <bdi>${held.reason}</bdi></span></p>`;
    return html`
      <p>${who(id, { [id]: name })}
        <small>${isClaimed ? "claimed" : "unclaimed"}${seen ? ` · seen ${ago(seen)}` : ""}</small></p>
      ${note("Muted", mute)}${note("Banned", ban)}
      <div class="row wrap">
        ${button("Battles", () => showBattles(id))}${guestButtons(operator, id, name, { mute, ban })}
      </div>`;
  });

/** @param {Operator} _ @param {{acts: Json[], names: Names}} reply */
export const actCards = (_, { acts, names }) =>
  acts.map((act) => {
    const { kind, undo, guest, log, record, reason, time } = act;
    const isSanction = (kind === "mute" || kind === "ban") && !undo;
    const where = log && html`${record === null ? "" : `record ${record} of `}<code>${log}</code>`;
    return html`
      <p>${VERBS[kind][Number(undo)]} ${kind === "close" ? nothing : where || (guest && who(guest, names))}
        ${isSanction ? term(act, act.address) : nothing} ${act.is_done ? nothing : "(cut short)"}</p>
      <p><bdi>${reason}</bdi> <small>${when(time)}</small></p>
      ${notesOf(act).map((note) => html`<p class="soft">${note}</p>`)}`;
  });
