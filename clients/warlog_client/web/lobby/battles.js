// The lobby's lists of battles.

import { Listings } from "web/site/listings.js";
import { notificationOffer } from "web/site/notifications.js";
import { attempt } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { playerName } from "web/ui/names.js";
import { isFree, sideMark } from "web/ui/sides.js";
import { hasOwnReferee, refereeNotice } from "web/ui/terms.js";
import { turnLines, yourTurn } from "web/ui/turns.js";
import { ago } from "web/ui/words.js";
import { html, nothing, repeat } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @import {Group} from "web/site/listings.js" */
/** One with nothing to say `ifEmpty` is left out then.
 * @typedef {{title: string, mine: boolean, stages: string[], ifEmpty?: string}} Section */

const PAGE = 12;
/** @type {Section} */
const OWN = { title: "My battles", mine: true, stages: ["open", "running"] };
/** @type {Section[]} */
const SECTIONS = [
  {
    title: "Waiting for players",
    mine: false,
    stages: ["open"],
    ifEmpty: "Nobody is waiting. Start a battle above.",
  },
  {
    title: "Being fought",
    mine: false,
    stages: ["running"],
    ifEmpty: "Nothing to watch just now.",
  },
  { title: "My finished battles", mine: true, stages: ["ended"] },
  {
    title: "Finished",
    mine: false,
    stages: ["ended"],
    ifEmpty: "Other people's finished battles will be here to replay.",
  },
];

export class BattleLists {
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.listings = new Listings(session, "battle", PAGE);
    // A background tab is not drawn, but its title is seen.
    this.listings.onChange = () => {
      document.title = this.listings.all.some(yourTurn) ? "● Your turn · warlog" : "warlog";
    };
  }

  /** Those that wait for this player, with the one that runs out first at the top. */
  drawOwed() {
    const due = (/** @type {Listing} */ one) => yourTurn(one)?.deadline ?? Number.MAX_SAFE_INTEGER;
    const owed = this.listings.all.filter(yourTurn).sort((one, other) => due(one) - due(other));
    if (owed.length === 0) return nothing;
    return html`
      <section class="lobby-list owed" aria-label="Your turn">
        <h2>Your turn</h2>
        ${this.#rows(owed, true)}
        ${notificationOffer(this.#session)}
      </section>`;
  }

  drawOwn() {
    return this.#section(OWN);
  }

  draw() {
    return html`<div class="lobby-lists">${SECTIONS.map((section) => this.#section(section))}</div>`;
  }

  /** @param {Group} group */
  #on({ status, mine }) {
    const { guest } = this.#session.welcome;
    /** @param {Listing} listing */
    const isMine = ({ log, summary, visibility }) =>
      this.listings.own.has(log) ||
      visibility !== "public" ||
      summary.seats.some((seat) => seat.guest === guest);
    return this.listings.all
      .filter(({ summary }) => summary.status === status && summary.outcome?.reason !== "cancelled")
      .filter((one) => isMine(one) === mine && !yourTurn(one));
  }

  /** @param {Listing[]} listings @param {boolean} areMine */
  #rows(listings, areMine) {
    return repeat(
      listings,
      ({ log }) => log,
      (one) => battleRow(this.#session, one, areMine),
    );
  }

  /** @param {Section} section */
  #section({ title, mine, stages, ifEmpty }) {
    const { listings } = this;
    const groups = listings.groups.filter(
      (one) => one.mine === mine && stages.includes(one.status),
    );
    const shown = groups.flatMap((group) => this.#on(group).slice(0, group.shown));
    const longer = groups.filter((group) => group.hasMore || this.#on(group).length > group.shown);
    if (shown.length === 0 && !ifEmpty) return nothing;
    return html`
      <section class="lobby-list" aria-label=${title}>
        <h2>${title}</h2>
        ${this.#rows(shown, mine)}
        ${shown.length ? nothing : html`<p class="soft">${ifEmpty}</p>`}
        ${longer.length ? html`<button class="small" @click=${() => attempt(listings.extend(longer))}>More</button>` : nothing}
        ${title === OWN.title && !listings.all.some(yourTurn) ? notificationOffer(this.#session) : nothing}
      </section>`;
  }
}

/** @param {Session} session @param {Listing} listing @param {boolean} isMine */
function battleRow(session, listing, isMine) {
  const { log, created, lobby, visibility, summary } = listing;
  const { title, ruleset, seats, outcome, terms } = summary;
  const verb = outcome
    ? "Replay"
    : isMine
      ? "Resume"
      : lobby && seats.some(isFree)
        ? "Join"
        : "Watch";
  const facts = [
    title.includes(session.gameName(ruleset)) ? "" : session.gameName(ruleset),
    terms?.rated ? "rated" : "",
    summary.is_paused ? "paused" : "",
    summary.has_pack ? "homebrew" : "",
    terms?.practice ? "practice" : "",
    ago(created),
    visibility === "public" ? "" : visibility,
  ];
  const players = seats.map((seat) => {
    const name = isFree(seat)
      ? html`<i>${lobby ? "anyone" : "invited"}</i>`
      : playerName(seat, { isInLink: true });
    const role = seat.role ? html` <small><bdi>${seat.role}</bdi></small>` : nothing;
    return html`<span>${sideMark(seat.side)} ${name}${role}${outcome?.winner === seat.side ? " ★ won" : ""}</span>`;
  });
  return html`
    <a class="listing" href="/battles/${log}">
      <span class="grow">
        <b><bdi>${title}</bdi></b> <small>${facts.filter(Boolean).join(" · ")}</small>
        <span class="players">${players}</span>
        ${turnLines(listing, session.now)}
        ${outcome ? html`<small class="result"><bdi>${outcome.text}</bdi></small>` : nothing}
        ${hasOwnReferee(terms) ? html`<small>${icon("gavel")} Referee: ${refereeNotice(terms)}</small>` : nothing}
      </span>
      <span class="button small ${verb === "Join" || verb === "Resume" ? "primary" : ""}">${verb}</span>
    </a>`;
}
