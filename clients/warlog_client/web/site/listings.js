// The logs of one kind that this guest may know of: fetched a page at a time, and kept current.
import { noteTurn } from "web/site/notifications.js";
import { redraw } from "web/ui/render.js";
import { isFree } from "web/ui/sides.js";

/** @import {Session} from "web/net/session.js" */
/** @typedef {{status: string, mine: boolean, shown: number, oldest?: string, hasMore: boolean}} Group */

const FEED = { type: "feed", tournaments: true, turns: true };
const MOST_LISTED = 500;
const STAGES = ["open", "running", "ended"];

/** A log only moves on, so of two accounts of it, the further is the later.
 * @param {Listing} listing */
const progress = ({ summary: { status, entrants = 0, seats } }) =>
  10_000 * STAGES.indexOf(status) + entrants - seats.filter(isFree).length;

export class Listings {
  /** @type {Map<string, Listing>} */
  #known = new Map();
  /** Those that the server counts as this guest's, as it does one that they referee.
   * @type {Set<string>} */
  own = new Set();
  #session;
  onChange = () => {};

  /** @param {Session} session @param {string} kind @param {number} page how many to fetch at once */
  constructor(session, kind, page) {
    this.#session = session;
    this.kind = kind;
    this.page = page;
    /** By stage, so that one under way is never buried under newer ones that are over.
     * @type {Group[]} */
    this.groups = (session.welcome.guest ? [true, false] : [false]).flatMap((mine) =>
      STAGES.map((status) => ({ status, mine, shown: 0, hasMore: true })),
    );
  }

  /** Newest first, but other people's that the server puts behind come last. */
  get all() {
    /** @param {Listing} listing */
    const place = ({ log, is_behind: isBehind }) => Number(!!isBehind && !this.own.has(log));
    return [...this.#known.values()].sort(
      (one, other) => place(one) - place(other) || other.created - one.created,
    );
  }

  async extend(groups = this.groups) {
    await Promise.all(groups.map((group) => this.#extend(group)));
    redraw();
  }

  /** @param {Group} group */
  async #extend(group) {
    const [{ status, mine, oldest: before }, { kind, page: limit }] = [group, this];
    const request = { type: "list", kind, status, mine, before, limit };
    /** @type {Listing[]} */
    const page = group.hasMore ? (await this.#session.request(request)).battles : [];
    group.shown += limit;
    [group.oldest, group.hasMore] = [page.at(-1)?.log ?? before, page.length === limit];
    for (const listing of page) {
      // The feed's word on whose turn it is may be later than the list's.
      if (!this.own.has(listing.log)) this.learn(listing);
      if (mine) this.own.add(listing.log);
    }
  }

  /** No news comes when the turn passes in other people's battles. */
  async refreshTurns() {
    const shown = this.groups.find(({ status, mine }) => status === "running" && !mine)?.shown;
    const request = { type: "list", status: "running", limit: Math.min(shown ?? 1, MOST_LISTED) };
    for (const listing of (await this.#session.request(request)).battles) {
      if (!this.own.has(listing.log) && this.#known.has(listing.log)) this.learn(listing);
    }
  }

  /** @param {Listing} listing */
  learn(listing) {
    const had = this.#known.get(listing.log);
    if (!had || progress(listing) >= progress(had)) this.#known.set(listing.log, listing);
    this.onChange();
    redraw();
  }

  /** It has been hidden or deleted. @param {string} log */
  drop(log) {
    this.#known.delete(log);
    for (const group of this.groups) if (group.oldest === log) group.oldest = undefined;
    this.onChange();
    redraw();
  }
}

/** The feed first and the lists second, so that nothing falls between them.
 * @param {Session} session @param {Listings[]} kinds */
export async function keepCurrent(session, kinds) {
  const { connection } = session;
  /** @type {number | undefined} */
  let after;
  connection.onPush = ({ type, position, battle, id, is_own: isOwn }) => {
    if (type === "unlisted") for (const listings of kinds) listings.drop(id);
    if (type !== "news") return;
    after = position;
    const listings = kinds.find(({ kind }) => kind === (battle.summary.kind ?? "battle"));
    if (isOwn) listings?.own.add(battle.log);
    if (isOwn) noteTurn(session, battle);
    listings?.learn(battle);
  };
  connection.onReconnect = () => connection.request({ ...FEED, after });
  const { position } = await connection.request(FEED);
  after ??= position;
  await Promise.all(kinds.map((listings) => listings.extend()));
}
