// One game's ladder, at /ladder/RULESET.

import { Finder } from "web/matchmaking/finder.js";
import { challengeList, queueButton, queueLength } from "web/matchmaking/panels.js";
import { siteMasthead } from "web/site/masthead.js";
import { credit } from "web/ui/credit.js";
import { attempt } from "web/ui/dialogs.js";
import { playerName } from "web/ui/names.js";
import { redraw, show } from "web/ui/render.js";
import { saveFile } from "web/ui/sharing.js";
import { counted, signed } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/**
 * @typedef {{guest: string, name: string, rank: number | null, rating: number, change: number,
 *   won: number, drawn: number, lost: number}} Standing
 * @typedef {{standings: Standing[], players: number, battles: number, own: Standing | null}} Page
 */

/** @param {Page} page */
function ownLine({ own, players }) {
  if (!own) return "You have played no rated battle of this game yet.";
  const rank = own.rank ? ` You are number ${own.rank} of ${players}.` : "";
  return html`Your rating is <b>${own.rating}</b>, ${signed(own.change)} in your last battle.${rank}`;
}

/** @param {Page} page */
const table = ({ standings, own }) => html`
  <table>
    <thead><tr>
      <th scope="col" aria-label="Rank">#</th><th scope="col">Player</th><th scope="col">Rating</th>
      ${["Won", "Drawn", "Lost"].map((word) => html`<th scope="col"><abbr title=${word}>${word[0]}</abbr></th>`)}
    </tr></thead>
    <tbody>${standings.map(
      (one) => html`
        <tr class=${one.guest === own?.guest ? "own" : ""}>
          <td>${one.rank}</td><th scope="row">${playerName(one)}</th><td><b>${one.rating}</b></td>
          <td>${one.won}</td><td>${one.drawn}</td><td>${one.lost}</td>
        </tr>`,
    )}</tbody>
  </table>`;

/** @param {Session} session @param {string} ruleset */
export async function showLadder(session, ruleset) {
  const [finder, name] = [new Finder(session), session.gameName(ruleset)];
  /** @type {Page} */
  let page = await session.request({ type: "ladder", ruleset });
  const more = async () => {
    const had = page.standings;
    const next = await session.request({ type: "ladder", ruleset, after: had.at(-1)?.rank });
    const guests = new Set(next.standings.map((/** @type {Standing} */ one) => one.guest));
    page = {
      ...next,
      standings: [...had.filter(({ guest }) => !guests.has(guest)), ...next.standings],
    };
    redraw();
  };
  const save = async () =>
    saveFile(`ladder-${ruleset}.zip`, await session.download({ type: "export_ladder", ruleset }));
  const games = session.welcome.rulesets.map(
    ({ id, name }) =>
      html`<a href="/ladder/${id}" aria-current=${id === ruleset ? "page" : "false"}>${name}</a>`,
  );
  document.title = `The ladder of ${name} · warlog`;
  show(
    () => html`
      ${siteMasthead(session)}
      <main class="lobby ladder">
        ${challengeList(finder)}
        <section class="lobby-list stack" aria-label="Ladder">
          <nav aria-label="Games">${games}</nav>
          <h1>The ladder of ${name}</h1>
          <div class="row wrap"><p class="grow">${ownLine(page)} ${queueLength(finder, ruleset)}</p>${queueButton(finder, ruleset)}</div>
          ${page.players ? table(page) : html`<p class="soft">Nobody is on it yet.</p>`}
          ${(page.standings.at(-1)?.rank ?? page.players) < page.players ? html`<button class="small" @click=${() => attempt(more())}>More</button>` : nothing}
        </section>
        <section class="lobby-list row wrap" aria-label="Check it">
          <p class="soft grow">It rests on ${counted(page.battles, "battle")} that the queue paired. Give
            its archive to <code>warlog verify</code>, which checks each one and recomputes every rating.</p>
          <button @click=${() => attempt(save())}>Download</button>
        </section>
        ${credit}
      </main>`,
  );
}
