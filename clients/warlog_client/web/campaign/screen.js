// The page at /campaigns/LOG.
import { Acts } from "../hosted/acts.js";
import { heading } from "../hosted/heading.js";
import { LiveHost } from "../hosted/live.js";
import { openPage } from "../hosted/page.js";
import { counted } from "../ui/words.js";
import { html, nothing } from "../vendor/libraries.js";
import { showSettings } from "./about.js";
import { desk } from "./desk.js";
import { disputed, matchesOf, matchesUnderWay, places } from "./facts.js";
import { Chronicle } from "./history.js";
import { showDownloads, showLinks } from "./links.js";
import { map } from "./map.js";
import { allMatches, callsForReferee } from "./matches.js";
import { place } from "./place.js";
import { allPlayers } from "./players.js";
import { allSheets, commonSheets } from "./sheets.js";
import { lead } from "./usher.js";

/** @import {Session} from "../net/session.js" */
/** @import {LiveCampaign, Visitor} from "./types.js" */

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
