// The battles that this guest may know of, kept current by the server's feed.
import { redraw } from "../ui/render.js";
import { isFree } from "../ui/words.js";

/** @import {Session} from "../net/session.js" */
/** @import {Listing} from "../types.js" */
/** @typedef {{status: string, mine: boolean, room: number, oldest?: string, hasMore: boolean}} Shelf */

const FEED = { type: "feed", tournaments: true };
const PAGE = 12;
const STAGES = ["open", "running", "ended"];

/** A battle only moves on, so of two accounts of it, the further is the later.
 * @param {Listing} listing */
const progress = ({ summary }) =>
  100 * STAGES.indexOf(summary.status) - summary.seats.filter(isFree).length;

export class Listings {
  /** @type {Shelf[]} */
  shelves = [];
  /** @type {Map<string, Listing>} */
  #known = new Map();
  /** @type {number | undefined} */
  #position;
  #session;

  /** @param {Session} session @param {(listing: Listing) => void} onHosted for a tournament or campaign */
  constructor(session, onHosted) {
    const { link } = session;
    this.#session = session;
    link.onPush = ({ type, position, battle }) => {
      if (type !== "news") return;
      this.#position = position;
      if ((battle.summary.kind ?? "battle") !== "battle") onHosted(battle);
      else this.#learn(battle);
    };
    link.onReconnect = () => link.request({ ...FEED, after: this.#position });
  }

  /** The feed first and the lists second, so that nothing falls between them. */
  async load() {
    const { link, welcome } = this.#session;
    const { position } = await link.request(FEED);
    this.#position ??= position;
    this.shelves = (welcome.guest ? [true, false] : [false]).flatMap((mine) =>
      STAGES.map((status) => ({ status, mine, room: 0, hasMore: true })),
    );
    await Promise.all(this.shelves.map((shelf) => this.extend(shelf)));
  }

  /** @param {Shelf} shelf */
  async extend(shelf) {
    const { status, mine, oldest: before } = shelf;
    const request = { type: "list", status, mine, before, limit: PAGE };
    /** @type {Listing[]} */
    const page = (await this.#session.link.request(request)).battles;
    shelf.room += PAGE;
    [shelf.oldest, shelf.hasMore] = [page.at(-1)?.log ?? before, page.length === PAGE];
    for (const listing of page) this.#learn(listing);
    redraw();
  }

  /** @param {Listing} listing */
  #learn(listing) {
    const had = this.#known.get(listing.log);
    if (!had || progress(listing) >= progress(had)) this.#known.set(listing.log, listing);
    redraw();
  }

  /** Newest first. @param {Shelf} shelf */
  on({ status, mine }) {
    const { guest } = this.#session.welcome;
    /** @param {Listing} listing */
    const isMine = ({ summary, visibility }) =>
      visibility !== "public" || summary.seats.some((seat) => seat.guest === guest);
    return [...this.#known.values()]
      .filter((listing) => listing.summary.status === status && isMine(listing) === mine)
      .sort((one, other) => other.created - one.created);
  }
}
