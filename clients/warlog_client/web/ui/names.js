// Players' names with their marks: a tick for a profile, and "unclaimed" for another's name.

import { redraw } from "web/ui/render.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @typedef {{profile: string | null, is_unclaimed: boolean}} Status */

const MOST_NAMES = 50;
const FRESH_MILLISECONDS = 60_000;

/** @type {Map<string, {asked: number, status?: Status}>} */
const known = new Map();
/** @type {string[]} */
const wanted = [];
/** An exported page has no server to ask. @type {((request: Json) => Promise<any>) | undefined} */
let request;
/** It rises whenever a mark changes. */
export let namesVersion = 0;

/** @param {(request: Json) => Promise<any>} ask */
export function useNames(ask) {
  request = ask;
}

async function askForWanted() {
  while (request && wanted.length) {
    const keys = wanted.splice(0, MOST_NAMES);
    const { names } = await request({ type: "names", names: keys.map((key) => JSON.parse(key)) });
    for (const [index, key] of keys.entries()) {
      const [before, status] = [known.get(key)?.status, names[index]];
      known.set(key, { asked: Date.now(), status });
      const isSame = (before?.profile ?? null) === status.profile;
      if (isSame && !!before?.is_unclaimed === status.is_unclaimed) continue;
      namesVersion++;
      redraw();
    }
  }
}

/** @param {{guest?: string, name?: string}} person */
function statusOf({ guest, name }) {
  if (!guest || !name || !request) return undefined;
  const key = JSON.stringify([guest, name]);
  const { asked = 0, status } = known.get(key) ?? {};
  if (Date.now() - asked > FRESH_MILLISECONDS) {
    known.set(key, { asked: Date.now(), status });
    // Once the whole screen is drawn. If it fails, the name is asked for again later.
    if (wanted.push(key) === 1) queueMicrotask(() => askForWanted().catch(() => {}));
  }
  return status;
}

/** @param {string} name */
export const profilePath = (name) => `/players/${encodeURIComponent(name)}`;

/** For a sentence. @param {{guest?: string, name?: string}} person */
export const nameInWords = (person) =>
  `${person.name}${statusOf(person)?.is_unclaimed ? " (unclaimed)" : ""}`;

/** @param {{guest?: string, name?: string}} person
 * @param {{shown?: unknown, isInLink?: boolean}} [how] within a link it cannot be one itself */
export function playerName(person, { shown = html`<bdi>${person.name}</bdi>`, isInLink } = {}) {
  const { profile, is_unclaimed: isUnclaimed } = statusOf(person) ?? {};
  if (!profile && !isUnclaimed) return shown;
  const warning = isUnclaimed
    ? html` <i class="unclaimed" title="Another player has claimed this name">unclaimed</i>`
    : nothing;
  if (!profile) return html`<span class="marked">${shown}${warning}</span>`;
  const now =
    profile === person.name ? nothing : html` <i class="now">now <bdi>${profile}</bdi></i>`;
  const all = html`${shown}${warning}${now}<i class="claimed" role="img" aria-label="claimed name"></i>`;
  return isInLink
    ? html`<span class="marked">${all}</span>`
    : html`<a class="marked" href=${profilePath(profile)}>${all}</a>`;
}
