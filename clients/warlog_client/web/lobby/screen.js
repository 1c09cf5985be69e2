import { hasOwnReferee, refereeNotice } from "../battle/terms.js";
import { thumbnail } from "../board/thumbnail.js";
import { askForCampaign, CAMPAIGNS } from "../campaign/organise.js";
import { HostShelf } from "../hosted/shelf.js";
import { askForTournament, TOURNAMENTS } from "../tournament/organise.js";
import { icon, sideMark } from "../ui/controls.js";
import { credit } from "../ui/credit.js";
import { attempt } from "../ui/dialogs.js";
import { redraw, show } from "../ui/render.js";
import { ago, isFree } from "../ui/words.js";
import { html, nothing, repeat } from "../vendor/libraries.js";
import { siteMasthead } from "./identity.js";
import { Listings } from "./listings.js";
import { askForBattle } from "./new-battle.js";

/** @import {Session} from "../net/session.js" */
/** @import {Form, Listing, View} from "../types.js" */
/** @import {Shelf} from "./listings.js" */
/** @typedef {{id: string, name: string, bots: string[], form: Form, view: View}} Game */

/** @param {Session} session @returns {Promise<Game[]>} */
const loadGames = (session) =>
  Promise.all(
    session.welcome.rulesets.map(async (ruleset) => ({
      ...ruleset,
      // A ruleset need not have options to offer.
      form: await session.query(ruleset.id, "form").catch(() => ({ blurb: "", fields: [] })),
      view: (await session.query(ruleset.id, "preview")).view,
    })),
  );

/** @param {Session} session */
export async function showLobby(session) {
  const tournaments = new HostShelf(session, TOURNAMENTS);
  const campaigns = new HostShelf(session, CAMPAIGNS);
  const listings = new Listings(session, (listing) =>
    (listing.summary.kind === "campaign" ? campaigns : tournaments).learn(listing),
  );
  const [games] = await Promise.all([
    loadGames(session),
    listings.load(),
    tournaments.extend(),
    campaigns.extend(),
  ]);
  /** @param {string} title @param {(shelf: Shelf) => boolean} belongs @param {string} [ifEmpty] */
  const section = (title, belongs, ifEmpty) =>
    battleList(session, listings, title, listings.shelves.filter(belongs), ifEmpty);
  show(
    () => html`
      ${siteMasthead(session)}
      <main class="lobby">
        <div class="hero">
          <h1>No move lost. Every die checked.</h1>
          <p>Pick a game, send a friend the link, and fight. No account, nothing to install.</p>
        </div>
        <div class="games">${games.map((game) => gameCard(session, game))}</div>
        ${tournaments.draw(() => askForTournament(session, games))}
        ${campaigns.draw(() => attempt(askForCampaign(session, games)))}
        <div class="shelves">
          ${section("My battles", ({ mine, status }) => mine && status !== "ended")}
          ${section("Waiting for players", ({ mine, status }) => !mine && status === "open", "Nobody is waiting. Start a battle above.")}
          ${section("Being fought", ({ mine, status }) => !mine && status === "running", "Nothing to watch just now.")}
          ${section("My finished battles", ({ mine, status }) => mine && status === "ended")}
          ${section("Finished", ({ mine, status }) => !mine && status === "ended", "Other people's finished battles will be here to replay.")}
        </div>
        ${credit}
      </main>`,
  );
  setInterval(redraw, 60_000);
  const asked = new URLSearchParams(location.search);
  const game = games.find(({ id }) => id === asked.get("play"));
  history.replaceState(null, "", "/");
  if (game) askForBattle(session, game, "friend", asked.get("army"));
}

/** @param {Session} session @param {Game} game */
const gameCard = (session, game) => html`
  <section class="game" aria-label=${game.name}>
    ${thumbnail(game.view.board)}
    <div class="stack">
      <h2>${game.name}</h2>
      <p class="soft grow">${game.form.blurb}</p>
      <button class="primary" @click=${() => askForBattle(session, game, "friend")}>Play a friend</button>
      <button @click=${() => askForBattle(session, game, "bot")}>Play a bot</button>
    </div>
  </section>`;

/**
 * @param {Session} session @param {Listings} listings @param {string} title
 * @param {Shelf[]} shelves @param {string} [ifEmpty]
 */
function battleList(session, listings, title, shelves, ifEmpty) {
  const filled = shelves.map((shelf) => ({ shelf, all: listings.on(shelf) }));
  const shown = filled.flatMap(({ shelf, all }) =>
    all.slice(0, shelf.room).map((one) => ({ one, shelf })),
  );
  const longer = filled.filter(({ shelf, all }) => shelf.hasMore || all.length > shelf.room);
  if (shown.length === 0 && !ifEmpty) return nothing;
  const more = () => attempt(Promise.all(longer.map(({ shelf }) => listings.extend(shelf))));
  return html`
    <section class="shelf" aria-label=${title}>
      <h2>${title}</h2>
      ${repeat(
        shown,
        ({ one }) => one.log,
        ({ one, shelf }) => battleRow(session, one, shelf.mine),
      )}
      ${shown.length ? nothing : html`<p class="soft">${ifEmpty}</p>`}
      ${longer.length ? html`<button class="small" @click=${more}>More</button>` : nothing}
    </section>`;
}

/** @param {Session} session @param {Listing} listing @param {boolean} isMine */
function battleRow(session, { log, created, lobby, visibility, summary }, isMine) {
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
    ago(created),
    visibility === "public" ? "" : visibility,
  ];
  const players = seats.map((seat) => {
    const name = isFree(seat)
      ? html`<i>${lobby ? "anyone" : "invited"}</i>`
      : html`<bdi>${seat.name}</bdi>`;
    const role = seat.role ? html` <small><bdi>${seat.role}</bdi></small>` : nothing;
    return html`<span>${sideMark(seat.side)} ${name}${role}${outcome?.winner === seat.side ? " ★ won" : ""}</span>`;
  });
  return html`
    <a class="listing" href="/battles/${log}">
      <span class="grow">
        <b><bdi>${title}</bdi></b> <small>${facts.filter(Boolean).join(" · ")}</small>
        <span class="players">${players}</span>
        ${hasOwnReferee(terms) ? html`<small>${icon("gavel")} Referee: ${refereeNotice(terms)}</small>` : nothing}
      </span>
      <span class="button small ${verb === "Join" || verb === "Resume" ? "primary" : ""}">${verb}</span>
    </a>`;
}
