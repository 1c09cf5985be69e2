// A player's profile, at /players/NAME.

import { Finder } from "web/matchmaking/finder.js";
import { challengeButton, challengeList } from "web/matchmaking/panels.js";
import { siteMasthead } from "web/site/masthead.js";
import { ownDataButtons } from "web/site/own-data.js";
import { playerButton } from "web/site/protection.js";
import { credit } from "web/ui/credit.js";
import { attempt } from "web/ui/dialogs.js";
import { searchField, select } from "web/ui/fields.js";
import { playerName, profilePath } from "web/ui/names.js";
import { redraw, show } from "web/ui/render.js";
import { isFree, sideMark } from "web/ui/sides.js";
import { turnLines } from "web/ui/turns.js";
import { ago, capitalised, counted, signed } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/**
 * @typedef {{guest: string, name: string, created: number, fingerprint: string, unreviewed: number,
 *   record: {ruleset: string, against: string, won: number, drawn: number, lost: number}[],
 *   luck: {ruleset: string, measure: string, battles: number, dealt: number, taken: number,
 *     expected: number}[],
 *   ratings: {ruleset: string, rating: number, battles: number, rank: number | null}[]}} Profile
 */

const RESULTS = ["won", "drawn", "lost", "unfinished"];
const TYPING_MILLISECONDS = 300;

class Battles {
  #filter = { ruleset: "", result: "", opponent: "" };
  /** @type {{battles: {battle: Listing, result: string | null}[], before: string | null}} */
  #found = { battles: [], before: null };
  /** Only the latest request's answer is shown. */
  #asked = 0;
  /** @type {number | undefined} */
  #typing;
  #session;
  #name;

  /** @param {Session} session @param {string} name */
  constructor(session, name) {
    this.#session = session;
    this.#name = name;
  }

  /** @param {string | null} [before] to add a page */
  async load(before) {
    const filter = Object.fromEntries(Object.entries(this.#filter).filter(([, value]) => value));
    const asked = ++this.#asked;
    const page = await this.#session.request({
      type: "played",
      name: this.#name,
      before,
      ...filter,
    });
    if (asked !== this.#asked) return;
    this.#found = { ...page, battles: [...(before ? this.#found.battles : []), ...page.battles] };
    redraw();
  }

  /** @param {"ruleset" | "result" | "opponent"} field @returns {[string, (value: string) => void]} */
  #bound(field, wait = 0) {
    /** @param {string} value */
    const set = (value) => {
      this.#filter[field] = value;
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => attempt(this.load()), wait);
    };
    return [this.#filter[field], set];
  }

  draw() {
    const [{ battles, before }, { rulesets }] = [this.#found, this.#session.welcome];
    /** @type {[string, string][][]} */
    const [games, results] = [
      rulesets.map(({ id, name }) => [id, name]),
      RESULTS.map((result) => [result, capitalised(result)]),
    ];
    return html`
      <section class="lobby-list stack" aria-label="Battles">
        <h2>Battles</h2>
        <div class="filters">
          ${select("Game", [["", "Any game"], ...games], ...this.#bound("ruleset"))}
          ${select("Result", [["", "Any result"], ...results], ...this.#bound("result"))}
          ${searchField("Opponent", ...this.#bound("opponent", TYPING_MILLISECONDS))}
        </div>
        <div>${battles.map(({ battle, result }) => this.#row(battle, result))}</div>
        ${battles.length ? nothing : html`<p class="soft">There are no such public battles.</p>`}
        ${before ? html`<button class="small" @click=${() => attempt(this.load(before))}>More</button>` : nothing}
      </section>`;
  }

  /** @param {Listing} listing @param {string | null} result */
  #row(listing, result) {
    const { log, created, summary } = listing;
    const { title, ruleset, seats } = summary;
    const players = seats
      .filter((seat) => !isFree(seat))
      .map(
        (seat) => html`<span>${sideMark(seat.side)} ${playerName(seat, { isInLink: true })}</span>`,
      );
    return html`
      <a class="listing" href="/battles/${log}">
        <span class="grow">
          <b><bdi>${title}</bdi></b> <small>${this.#session.gameName(ruleset)} · ${ago(created)}</small>
          <span class="players">${players}</span>
          ${turnLines(listing, this.#session.now)}
        </span>
        <span class="pill">${capitalised(result ?? "no result")}</span>
      </a>`;
  }
}

/** @param {string} title @param {string[]} columns @param {unknown[][]} rows @param {unknown} note */
const figures = (title, columns, rows, note) => html`
  <section class="lobby-list stack" aria-label=${title}>
    <h2>${title}</h2>
    ${
      rows.length
        ? html`<table>
            <thead><tr>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr></thead>
            <tbody>${rows.map(([first, ...rest]) => html`<tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
          </table>`
        : html`<p>None yet.</p>`
    }
    <p class="soft"><small>${note}</small></p>
  </section>`;

/** @param {number} amount */
const tenths = (amount) => signed(Math.round(10 * amount) / 10);

/** @param {Session} session @param {Profile} profile */
const totals = (session, { record, ratings, luck, unreviewed }) => [
  figures(
    "Record",
    ["Game", "Won", "Drawn", "Lost"],
    record.map(({ ruleset, against, won, drawn, lost }) => [
      html`${session.gameName(ruleset)} <small>against ${against}</small>`,
      ...[won, drawn, lost],
    ]),
    "Only public battles count, and no practice or tutorial does.",
  ),
  figures(
    "Ratings",
    ["Game", "Rating", "Battles", "Rank"],
    ratings.map(({ ruleset, rating, battles, rank }) => [
      html`<a class="plain-link" href="/ladder/${ruleset}">${session.gameName(ruleset)}</a>`,
      ...[Math.round(rating), battles, rank ?? "–"],
    ]),
    "Only battles that the queue paired are rated.",
  ),
  figures(
    "Lifetime luck",
    ["Game", "Dealt", "Taken", "Luck"],
    luck.map(({ ruleset, measure, battles, dealt, taken }) => [
      html`${session.gameName(ruleset)} <small>${measure} in ${counted(battles, "battle")}</small>`,
      ...[dealt, taken, dealt - taken].map(tenths),
    ]),
    unreviewed
      ? `Still reviewing ${counted(unreviewed, "battle")}…`
      : "How much more was dealt and taken than the odds promised. Luck is the first less the second.",
  ),
];

/** @param {Session} session @param {string} name as the address has it */
export async function showProfile(session, name) {
  const ask = () => session.request({ type: "profile", name });
  /** @type {Profile} */
  let profile = await ask();
  const battles = new Battles(session, profile.name);
  const finder = new Finder(session);
  await battles.load();
  document.title = `${profile.name} · warlog`;
  history.replaceState(null, "", profilePath(profile.name));
  const since = new Date(profile.created).toLocaleDateString(undefined, { dateStyle: "medium" });
  show(
    () => html`
      ${siteMasthead(session)}
      <main class="lobby profile">
        <header class="stack">
          <h1><bdi>${profile.name}</bdi></h1>
          <p class="soft">${profile.created ? `Here since ${since}. ` : ""}Key's fingerprint:
            <code>${profile.fingerprint}</code></p>
          <div class="row wrap">
            ${profile.guest === session.welcome.guest ? ownDataButtons(session) : challengeButton(finder, profile.name)}
            ${playerButton(session, profile)}
          </div>
        </header>
        ${challengeList(finder)}
        <div class="totals">${totals(session, profile)}</div>
        ${battles.draw()}
        ${credit}
      </main>`,
  );
  while (profile.unreviewed) {
    profile = await ask();
    redraw();
  }
}
