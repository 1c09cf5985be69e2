// The lobby's tournaments, or its campaigns: public, this guest's, or with a link in this browser.
import { KINDS } from "web/hosted/kinds.js";
import { Listings } from "web/site/listings.js";
import { allHeld } from "web/site/role-codes.js";
import { attempt } from "web/ui/dialogs.js";
import { dayAndTime } from "web/ui/time.js";
import { ago, counted } from "web/ui/words.js";
import { html, nothing, repeat } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @import {Held} from "web/site/role-codes.js" */
/** @typedef {Held & {isHeld: boolean, listing?: Listing}} Row */

const PAGE = 6;
const STAGE_NAMES = { open: "not started", running: "under way", ended: "finished" };

/** One's own come first, and what is over last. @param {Row} row */
const order = ({ isHeld, listing }) => 2 * Number(listing?.summary.status === "ended") - +isHeld;

export class HostList {
  #kind;
  #session;

  /** @param {Session} session @param {HostKind} kind */
  constructor(session, kind) {
    this.#kind = kind;
    this.#session = session;
    this.listings = new Listings(session, kind, PAGE);
  }

  /** @returns {Row[]} */
  #rows() {
    const held = allHeld(this.#kind);
    const listed = this.listings.all.map((listing) => {
      const { log, summary } = listing;
      return { ...summary, log, listing, isHeld: held.some((one) => one.log === log) };
    });
    const rest = held.filter(({ log }) => !listed.some((one) => one.log === log));
    /** @type {Row[]} */
    const rows = [...listed, ...rest.map((one) => ({ ...one, isHeld: true }))];
    return rows.sort((one, other) => order(one) - order(other));
  }

  /** @param {() => void} organise */
  draw(organise) {
    const [rows, { heading, blurb, invitation }] = [this.#rows(), KINDS[this.#kind]];
    const { groups } = this.listings;
    const [{ shown }] = groups;
    const hasMore = rows.length > shown || groups.some((group) => group.hasMore);
    return html`
      <section class="lobby-list hosted" aria-label=${heading}>
        <div class="row wrap">
          <h2>${heading}</h2>
          <p class="soft grow">${blurb}</p>
          <button @click=${organise}>${invitation}</button>
        </div>
        ${repeat(
          rows.slice(0, shown),
          ({ log }) => log,
          (row) => this.#row(row),
        )}
        ${hasMore ? html`<button class="small" @click=${() => attempt(this.listings.extend())}>More</button>` : nothing}
      </section>`;
  }

  /** @param {Row} row */
  #row({ log, title, ruleset, isHeld, listing }) {
    const { member, entry, entryAt, review } = KINDS[this.#kind];
    const { status, starts_at: start } = listing?.summary ?? {};
    const mayEnter = listing?.lobby && entryAt.includes(listing.summary.status);
    const verb = status === "ended" ? review : isHeld ? "Open" : mayEnter ? entry : "Watch";
    const facts = [
      this.#session.gameName(ruleset),
      listing && counted(listing.summary.entrants ?? 0, member),
      start ? `starts on ${dayAndTime(start)}` : status && STAGE_NAMES[status],
      listing && !start && ago(listing.created),
      listing?.visibility === "unlisted" && "unlisted",
    ];
    return html`
      <a class="listing" href="/${this.#kind}s/${log}">
        <span class="grow"><b><bdi>${title}</bdi></b> <small>${facts.filter(Boolean).join(" · ")}</small></span>
        <span class="button small ${verb === "Open" || verb === entry ? "primary" : ""}">${verb}</span>
      </a>`;
  }
}
