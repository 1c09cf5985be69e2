// The page at /campaigns/LOG.

import { showSettings } from "web/campaign/about.js";
import { desk } from "web/campaign/desk.js";
import { disputed, matchesOf, matchesUnderWay, places } from "web/campaign/facts.js";
import { Chronicle } from "web/campaign/history.js";
import { showDownloads, showLinks } from "web/campaign/links.js";
import { map } from "web/campaign/map.js";
import { allMatches, callsForReferee } from "web/campaign/matches.js";
import { place } from "web/campaign/place.js";
import { allPlayers } from "web/campaign/players.js";
import { allSheets, commonSheets } from "web/campaign/sheets.js";
import { lead } from "web/campaign/usher.js";
import { Acts } from "web/hosted/acts.js";
import { heading } from "web/hosted/heading.js";
import { LiveHost } from "web/hosted/live.js";
import { openPage } from "web/hosted/page.js";
import { counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @import {LiveCampaign, Visitor} from "web/campaign/types.js" */

const STAGES = { open: "Not started", running: "Under way", ended: "Finished" };

/** @param {Session} session @param {string} log */
export async function showCampaign(session, log) {
  /** @type {LiveCampaign} */
  const live = new LiveHost(session, "campaign", log);
  const page = await openPage(live);
  const { visitor } = page;
  const [chronicle, acts] = [new Chronicle(), new Acts()];
  const panels = () => ({
    Sheets: () => allSheets(visitor),
    ...(places(live.view).length ? { Map: () => map(visitor) } : {}),
    Matches: () => allMatches(visitor),
    History: () => chronicle.draw(live),
    Players: () => allPlayers(visitor),
    Log: () => acts.draw(live),
  });
  const badge = (/** @type {string} */ name) => {
    const count = name === "Matches" ? matchesUnderWay(live.view).length : 0;
    return count ? html`<span class="count">${count}</span>` : nothing;
  };
  const body = () => html`
    ${callsForReferee(visitor)}${ending(visitor)}${desk(visitor)}${place(visitor)}
    ${commonSheets(visitor)}${page.tabbed(panels(), "Sheets", badge)}`;
  // A battle may have opened while a form was being filled in.
  document.addEventListener("close", () => lead(visitor), { capture: true });
  page.show(
    () => page.frame(top(visitor), body()),
    () => {
      document.title = `${call(visitor)}${live.view.title} · warlog`;
      lead(visitor);
    },
  );
}

/** For the tab's title. @param {Visitor} visitor */
function call({ live: { view }, official, entrant }) {
  if (official && disputed(view).length) return "● Dispute · ";
  const isChallenged = matchesOf(view, entrant?.number).some(
    ({ status, players }) => status === "offered" && players[1] === entrant?.number,
  );
  return isChallenged ? "● Challenge · " : "";
}

/** @param {Visitor} visitor */
function top(visitor) {
  const { view, session } = visitor.live;
  const fought = Object.values(view.matches).filter(({ status }) => status === "fought");
  const facts = [
    `A ${session.gameName(view.ruleset)} campaign`,
    counted(Object.keys(view.entrants).length, "player"),
    `${counted(fought.length, "battle")} fought`,
  ];
  return heading(visitor, {
    stage: STAGES[view.status],
    facts,
    showSettings,
    showLinks,
    showDownloads,
  });
}

/** @param {Visitor} visitor */
function ending({ live, entrant }) {
  const { outcome } = live.view;
  if (!outcome) return nothing;
  const isWinner = !!entrant && outcome.winner === entrant.number;
  return html`<p class="soft">${isWinner ? html`<b>You have won.</b>` : nothing}
    The log is sealed, and the sheets are final. <b>Download</b> has them, with the archive of every battle.</p>`;
}
