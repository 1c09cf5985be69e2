// One game's rules: the words that open an entry, and the dialog that shows it.

import { openDialog } from "web/ui/dialogs.js";
import { searchField } from "web/ui/fields.js";
import { statList } from "web/ui/figures.js";
import { icon } from "web/ui/icons.js";
import { afterRedraw, isServed, redraw } from "web/ui/render.js";
import { counted, matches, shortened } from "web/ui/words.js";
import { html, keyed, nothing } from "web/vendor/libraries.js";

const MOST_FOUND = 12;
const MOST_QUOTED = 140;

/** @type {Reference | undefined} */
let reference;
let ruleset = "";
/** By every rule id that leads to one. @type {Map<string, RuleEntry>} */
let entries = new Map();
/** @type {() => Pick<View, "cards" | "mission"> | undefined} */
let battle = () => undefined;
/** The entries that the open dialog has shown. @type {string[]} */
let trail = [];
let search = "";

/** Sets whose rules this page shows. A ruleset need not have any.
 * @param {string} id @param {Reference | undefined} rules @param {typeof battle} [view] */
export function useRules(id, rules, view = () => undefined) {
  [ruleset, reference, battle] = [id, rules, view];
  const all = rules?.sections.flatMap((section) => section.entries) ?? [];
  entries = new Map(all.flatMap((one) => [one.id, ...(one.covers ?? [])].map((key) => [key, one])));
  redraw();
}

/** A battle's own text comes first: it may be an uploaded scenario's, or an older card's.
 * @param {string} id @returns {RuleEntry | undefined} */
export function entryOf(id) {
  if (!id) return undefined;
  const [view, known] = [battle(), entries.get(id)];
  const own = view?.mission?.rules.find(({ rule }) => rule === id) ?? view?.cards[id];
  if (own) return { ...known, ...own, id };
  if (known) return known;
  const family = [...entries.keys()].find(
    (key) => key.endsWith("*") && id.startsWith(key.slice(0, -1)),
  );
  return entries.get(family ?? "");
}

/** Those that have every word, with the closest names first. @param {string} words */
export function findEntries(words) {
  /** @param {RuleEntry} entry @returns {string} */
  const textOf = ({ name, text, house, stats = [], table = [], includes = [] }) => {
    const parts = includes.flatMap((id) => entries.get(id) ?? []).map(textOf);
    return [name, text, house, ...stats.map(({ value }) => value), table, parts].join(" ");
  };
  /** @param {RuleEntry} entry */
  const rank = ({ name }) => (matches(name, words) ? name.length : Number.MAX_SAFE_INTEGER);
  return [...new Set(entries.values())]
    .filter((entry) => matches(textOf(entry), words))
    .sort((one, other) => rank(one) - rank(other));
}

/** @param {string} id */
const addressOf = (id) => `${isServed ? `/rules/${ruleset}` : ""}#${encodeURIComponent(id)}`;

/** @param {string} id @param {unknown} words @param {string} look @param {string} [label] */
function link(id, words, look, label) {
  /** @param {MouseEvent} event */
  const open = (event) => {
    if (isServed && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
    event.preventDefault();
    openRule(id);
  };
  const [gist] = entryOf(id)?.text?.split("\n\n") ?? [];
  return html`<a class="rule ${look}" href=${addressOf(id)} aria-haspopup="dialog"
    aria-label=${label ?? nothing} title=${gist ?? nothing} @click=${open}>${words}</a>`;
}

/** Words that open a rule's entry, or just the words if it has none.
 * @param {string | undefined} id @param {unknown} [words] by default, the entry's name */
export function ruleLink(id, words) {
  const entry = entryOf(id ?? "");
  return id && entry ? link(id, words ?? entry.name, "") : (words ?? nothing);
}

/** The same as a small mark, for beside a button. @param {string} id */
export function ruleMark(id) {
  const entry = entryOf(id);
  return entry ? link(id, icon("help"), "mark", `About ${entry.name}`) : nothing;
}

/** What follows the message of a refusal. @param {string} [code] */
export function refusalLink(code) {
  const id = `refusal-${code}`;
  return entryOf(id) ? html` ${link(id, "Why?", "")}` : nothing;
}

/** Opens the game's first entry, and so the search of them all. */
export const rulesLink = () =>
  reference
    ? ruleLink(entries.has("overview") ? "overview" : [...entries.keys()][0], "All the rules")
    : nothing;

export const HOUSE_RULE = html`<span class="pill">House rule</span> `;

/** @param {string | undefined} text @param {unknown} [lead] */
export const paragraphs = (text, lead) =>
  text ? text.split("\n\n").map((one, n) => html`<p>${n ? nothing : lead}${one}</p>`) : nothing;

/** @param {string[][]} rows */
const tableOf = ([heads, ...rows]) => html`
  <table>
    <thead><tr>${heads.map((head) => html`<th scope="col">${head}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table>`;

/** All of an entry but its name. @param {RuleEntry} entry */
export const entryBody = ({ stats = [], text, table, includes = [], house, see }) => html`
  ${statList(stats.filter(({ value }) => value).map(({ label, value, rule }) => [ruleLink(rule, label), value]))}
  ${paragraphs(text)}
  ${table ? tableOf(table) : nothing}
  ${includes.map((id) => html`<p><b>${ruleLink(id)}.</b> ${entryOf(id)?.text}</p>`)}
  ${paragraphs(house, HOUSE_RULE)}
  ${see ? html`<p class="soft see">See also: ${see.map((id) => html`${ruleLink(id)} `)}</p>` : nothing}`;

/** @param {string[]} ids */
function follow(ids) {
  [trail, search] = [ids, ""];
  afterRedraw(() =>
    /** @type {HTMLElement | null} */ (document.querySelector(".rule-dialog h3"))?.focus(),
  );
}

/** Shows an entry over whatever is on the screen. @param {string} id */
async function openRule(id) {
  if (!entryOf(id)) return;
  if (trail.length) return follow([...trail, id]);
  follow([id]);
  await openDialog(reference ? `The rules of ${reference.name}` : "The rules", draw, "rule-dialog");
  trail = [];
}

/** @param {RuleEntry[]} found */
export const countFound = ({ length }) =>
  length ? `${counted(length, "entry", "entries")} found` : "Nothing has all of those words";

/** @param {RuleEntry[]} found */
const results = (found) => html`
  <p class="soft" role="status">${countFound(found)}</p>
  ${found.slice(0, MOST_FOUND).map(({ id, text = "" }) => html`<p><b>${ruleLink(id)}</b><br>${shortened(text, MOST_QUOTED)}</p>`)}`;

function draw() {
  const entry = entryOf(trail.at(-1) ?? "");
  const found = search.trim() ? findEntries(search) : undefined;
  /** @param {string} text */
  const find = (text) => {
    search = text;
  };
  const address = addressOf(entries.has(entry?.id ?? "") ? (entry?.id ?? "") : "");
  return html`
    <div class="row">
      ${trail.length > 1 ? html`<button class="small" @click=${() => follow(trail.slice(0, -1))}>${icon("back")} Back</button>` : nothing}
      ${reference ? searchField("Search the rules", search, find) : nothing}
    </div>
    ${found ? results(found) : keyed(trail, entry && html`<article class="rule-entry stack"><h3 tabindex="-1">${entry.name}</h3>${entryBody(entry)}</article>`)}
    ${reference && isServed ? html`<a class="plain-link soft" href=${address} target="_blank">Read all the rules in a new tab</a>` : nothing}`;
}
