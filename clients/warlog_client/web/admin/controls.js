// The operator's buttons about a guest, and what was typed in a log with the means to remove it.

import { attempt, openDialog } from "web/ui/dialogs.js";
import { redraw } from "web/ui/render.js";
import { spaced } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Operator} from "web/admin/operator.js" */
/** @typedef {{log: string, record: number, kind: string, text: string, is_removed: boolean,
 *   guest: string, name: string}} TypedText */

const KINDS = new Map([
  ["opening", "title and setup"],
  ["sit", "name"],
  ["chat", ""],
]);

/** @param {string} label @param {() => Promise<unknown>} act */
export const button = (label, act) =>
  html`<button class="small" @click=${() => attempt(act())}>${label}</button>`;

/** @param {number} time */
export const when = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {{until?: number | null}} sanction @param {boolean | undefined} coversAddress */
export const term = ({ until }, coversAddress) =>
  `${until ? `until ${when(until)}` : "for good"}${coversAddress ? ", with the address" : ""}`;

/** @param {Operator} operator @param {string} guest @param {string} name
 * @param {{mute?: Sanction | null, ban?: Sanction | null}} [held] */
export function guestButtons(operator, guest, name, { mute, ban } = {}) {
  /** @param {"mute" | "ban"} what */
  const undo = (what) =>
    button(`Un${what}`, () =>
      operator.act(
        what,
        { guest, undo: true },
        { title: `Un${what} ${name}`, effect: "It ends at once.", yes: `Un${what}` },
      ),
    );
  const effect = "Their token, profile, name and chat are removed. This cannot be undone.";
  const erasing = { title: `Erase ${name}`, effect, yes: "Erase", isGrave: true };
  return [
    mute ? undo("mute") : button("Mute", () => operator.sanction("mute", guest, name)),
    ban ? undo("ban") : button("Ban", () => operator.sanction("ban", guest, name)),
    button("Erase", () => operator.act("erase", { guest }, erasing)),
  ];
}

/** @param {Operator} operator @param {TypedText[]} texts
 * @param {{marked?: {log: string, record: number | null}, after?: () => Promise<void>}} how */
export function textList(operator, texts, { marked, after }) {
  /** @param {TypedText} one */
  const row = ({ log, record, kind, text, is_removed: isRemoved, name }) => {
    const effect = `“${text}” is removed everywhere. This cannot be undone.`;
    const wording = { title: `Redact record ${record}`, effect, yes: "Redact", isGrave: true };
    const redact = () => operator.act("redact", { log, record }, wording).then(after);
    const isMarked = log === marked?.log && record === marked.record;
    return html`
      <li class="row" aria-current=${isMarked}>
        <span class="grow"><small>${record} ${KINDS.get(kind) ?? spaced(kind)}</small>
          ${name && kind !== "sit" ? html`<b><bdi>${name}</bdi></b>` : nothing} <bdi>${text}</bdi></span>
        ${isRemoved ? nothing : button("Redact", redact)}
      </li>`;
  };
  return html`<ol class="typed">${texts.map(row)}</ol>`;
}

/** @param {Operator} operator @param {string} log */
export async function showTexts(operator, log) {
  /** @type {TypedText[]} */
  let texts = [];
  const load = async () => {
    ({ texts } = await operator.request("texts", { log }));
    redraw();
  };
  await load();
  const body = () =>
    texts.length ? textList(operator, texts, { after: load }) : "Nobody has typed anything.";
  openDialog("What was typed", body, "wide");
}
