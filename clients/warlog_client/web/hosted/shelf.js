// The lobby's tournaments, or its campaigns: public, this guest's, or with a link in this browser.
import { attempt } from "../ui/dialogs.js";
import { redraw } from "../ui/render.js";
import { ago, counted } from "../ui/words.js";
import { html, nothing, repeat } from "../vendor/libraries.js";
import { allHeld } from "./wallet.js";

/** @import {Session} from "../net/session.js" */
/** @import {Listing} from "../types.js" */
/** @import {Kind} from "./types.js" */
/** @import {Held} from "./wallet.js" */
/** @typedef {Held & {isHeld: boolean, listing?: Listing}} Row */
/**
 * How a kind is put to people. `entry` is the verb for coming in, at the stages in `entryAt`.
 * @typedef {{kind: Kind, heading: string, blurb: string, invitation: string, member: string,
 *   entry: string, entryAt: string[], review: string}} Billing
 */

const PAGE = 6;
const STAGES = ["open", "running", "ended"];
const STAGE_NAMES = { open: "not started", running: "under way", ended: "finished" };

/** Of two accounts of one log, the further is the later. @param {Listing} listing */
const progress = ({ summary }) => 1000 * STAGES.indexOf(summary.status) + (summary.entrants ?? 0);

/** One's own come first, and what is over last. @param {Row} row */
const order = ({ isHeld, listing }) => 2 * Number(listing?.summary.status === "ended") - +isHeld;

export class HostShelf {
  /** @type {Map<string, Listing>} */
  #known = new Map();
  #room = 0;
  #lists;
  #billing;
  #session;

  /** @param {Session} session @param {Billing} billing */
  constructor(session, billing) {
    this.#billing = billing;
    this.#session = session;
    // By stage, so that one under way is never buried under newer ones that are over.
    this.#lists = (session.welcome.guest ? [true, false] : [false]).flatMap((mine) =>
      STAGES.map((status) => ({ mine, status, hasMore: true, oldest: "" })),
    );
  }

  async extend() {
    const fetched = this.#lists
      .filter(({ hasMore }) => hasMore)
      .map(async (list) => {
        const { mine, status, oldest } = list;
        const request = { type: "list", kind: this.#billing.kind, mine, status, limit: PAGE };
        /** @type {{battles: Listing[]}} */
        const { battles } = await this.#session.link.request({
          ...request,
          before: oldest || null,
        });
        [list.oldest, list.hasMore] = [battles.at(-1)?.log ?? oldest, battles.length === PAGE];
        for (const listing of battles) this.learn(listing);
      });
    await Promise.all(fetched);
    this.#room += PAGE;
    redraw();
  }

  /** @param {Listing} listing */
  learn(listing) {
    const had = this.#known.get(listing.log);
    if (!had || progress(listing) >= progress(had)) this.#known.set(listing.log, listing);
    redraw();
  }

  /** @returns {Row[]} */
  #rows() {
    const held = allHeld(this.#billing.kind);
    const listed = [...this.#known.values()]
      .sort((one, other) => other.created - one.created)
      .map((listing) => {
        const { log, summary } = listing;
        return { ...summary, log, listing, isHeld: held.some((one) => one.log === log) };
      });
    const rest = held.filter(({ log }) => !this.#known.has(log));
    /** @type {Row[]} */
    const rows = [...listed, ...rest.map((one) => ({ ...one, isHeld: true }))];
    return rows.sort((one, other) => order(one) - order(other));
  }

  /** @param {() => void} organise */
  draw(organise) {
    const [rows, { heading, blurb, invitation }] = [this.#rows(), this.#billing];
    const hasMore = rows.length > this.#room || this.#lists.some((list) => list.hasMore);
    return html`
      <section class="shelf hosted" aria-label=${heading}>
        <div class="row wrap">
          <h2>${heading}</h2>
          <p class="soft grow">${blurb}</p>
          <button @click=${organise}>${invitation}</button>
        </div>
        ${repeat(
          rows.slice(0, this.#room),
          ({ log }) => log,
          (row) => this.#row(row),
        )}
        ${hasMore ? html`<button class="small" @click=${() => attempt(this.extend())}>More</button>` : nothing}
      </section>`;
  }

  /** @param {Row} row */
  #row({ log, title, ruleset, isHeld, listing }) {
    const { kind, member, entry, entryAt, review } = this.#billing;
    const status = listing?.summary.status;
    const mayEnter = listing?.lobby && entryAt.includes(listing.summary.status);
    const verb = status === "ended" ? review : isHeld ? "Open" : mayEnter ? entry : "Watch";
    const facts = [
      this.#session.gameName(ruleset),
      listing && counted(listing.summary.entrants ?? 0, member),
      status && STAGE_NAMES[status],
      listing && ago(listing.created),
      listing?.visibility === "unlisted" && "unlisted",
    ];
    return html`
      <a class="listing" href="/${kind}s/${log}">
        <span class="grow"><b><bdi>${title}</bdi></b> <small>${facts.filter(Boolean).join(" · ")}</small></span>
        <span class="button small ${verb === "Open" || verb === entry ? "primary" : ""}">${verb}</span>
      </a>`;
  }
}
