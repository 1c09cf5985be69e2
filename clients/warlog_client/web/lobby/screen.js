import { thumbnail } from "web/board/thumbnail.js";
import { askForCampaign } from "web/campaign/create-form.js";
import { HostList } from "web/hosted/lobby-list.js";
import { BattleLists } from "web/lobby/battles.js";
import { askForBattle, askForRematch } from "web/lobby/new-battle.js";
import { Finder } from "web/matchmaking/finder.js";
import { challengeList, playAPerson } from "web/matchmaking/panels.js";
import { quickOpponent, startGuided } from "web/site/guided.js";
import { keepCurrent } from "web/site/listings.js";
import { siteMasthead } from "web/site/masthead.js";
import { recoveryNotice } from "web/site/recovery.js";
import { askForTournament } from "web/tournament/create-form.js";
import { credit } from "web/ui/credit.js";
import { attempt } from "web/ui/dialogs.js";
import { problem } from "web/ui/problem.js";
import { redraw, show } from "web/ui/render.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */

const REFRESH_MILLISECONDS = 15_000;

/** One ruleset that cannot set up a battle must not close the lobby to the rest.
 * @param {Session} session */
async function loadGames(session) {
  const { rulesets } = session.welcome;
  const loaded = await Promise.allSettled(
    rulesets.map(async (ruleset) => {
      const asked = ["preview", "guides"].map((name) => session.query(ruleset.id, name));
      const [form, { view }, guides] = await Promise.all([session.form(ruleset.id), ...asked]);
      return /** @type {Game} */ ({ ...ruleset, form, view, guides });
    }),
  );
  return {
    games: loaded.flatMap((one) => ("value" in one ? [one.value] : [])),
    failures: loaded.flatMap((one, n) =>
      "reason" in one ? [`${rulesets[n].name} cannot be started here. ${one.reason.message}`] : [],
    ),
  };
}

/** @param {Session} session */
export async function showLobby(session) {
  const tournaments = new HostList(session, "tournament");
  const campaigns = new HostList(session, "campaign");
  const battles = new BattleLists(session);
  const finder = new Finder(session);
  const kinds = [battles, tournaments, campaigns].map(({ listings }) => listings);
  const [{ games, failures }] = await Promise.all([
    loadGames(session),
    keepCurrent(session, kinds),
  ]);
  show(
    () => html`
      ${siteMasthead(session)}
      <main class="lobby">
        ${battles.drawOwed()}
        ${challengeList(finder)}
        <div class="hero">
          <h1>No move lost. Every die checked.</h1>
          <p>Play a bot, learn a game, or send a friend a link. No account, nothing to install.</p>
        </div>
        <div class="games">${games.map((game) => gameCard(session, game))}</div>
        ${failures.map((text) => problem(text))}
        ${battles.drawOwn()}
        ${playAPerson(finder)}
        ${recoveryNotice(session)}
        ${tournaments.draw(() => askForTournament(session, games))}
        ${campaigns.draw(() => attempt(askForCampaign(session, games)))}
        ${battles.draw()}
        ${credit}
      </main>`,
  );
  const refresh = () => {
    redraw();
    if (!document.hidden && session.connection.isUp) attempt(battles.listings.refreshTurns());
  };
  setInterval(refresh, REFRESH_MILLISECONDS);
  document.addEventListener("visibilitychange", refresh);
  const asked = new URLSearchParams(location.search);
  const game = games.find(({ id }) => id === asked.get("play"));
  history.replaceState(null, "", "/");
  const again = asked.get("again");
  if (game && again) attempt(askForRematch(session, game, again));
  else if (game) askForBattle(session, game, { army: asked.get("army") });
}

/** @param {Session} session @param {Game} game */
const gameCard = (session, game) => html`
  <section class="game" aria-label=${game.name}>
    ${thumbnail(game.view.board)}
    <div class="about">
      <h2>${game.name}</h2>
      <p class="soft">${game.form.blurb}
        ${game.guides.has_reference ? html`<a class="plain-link" href="/rules/${game.id}">Read the rules</a>` : nothing}</p>
    </div>
    <div class="ways-in">
      <button class="primary" title="Against the ${quickOpponent(game.id, game.guides)} bot"
        @click=${() => startGuided(session, game.id, "quick", quickOpponent(game.id, game.guides))}>Play now</button>
      ${game.guides.tutorial ? html`<button @click=${() => startGuided(session, game.id, "tutorial")}>Learn to play</button>` : nothing}
      <button @click=${() => askForBattle(session, game)}>Set up a battle</button>
    </div>
  </section>`;
