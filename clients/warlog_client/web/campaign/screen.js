// The page at /campaigns/LOG.

import { deedButton, organisersDeeds } from "web/campaign/deeds.js";
import { entrantPanel } from "web/campaign/entrant-panel.js";
import { ChangeHistory } from "web/campaign/history.js";
import { map } from "web/campaign/map.js";
import { allMatches, callsForReferee } from "web/campaign/matches.js";
import { allPlayers } from "web/campaign/players.js";
import { showSettings } from "web/campaign/settings-dialog.js";
import { allSheets, commonSheets } from "web/campaign/sheets.js";
import { disputed, matchesOf, matchesUnderWay, places } from "web/campaign/view.js";
import { officialCard } from "web/hosted/cards.js";
import { showLinks } from "web/hosted/links.js";
import { LiveHost } from "web/hosted/live.js";
import { openPage } from "web/hosted/page.js";
import { isInForm, redirect } from "web/hosted/redirect.js";
import { attempt } from "web/ui/dialogs.js";
import { useRules } from "web/ui/rules.js";
import { counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */

const STAGES = { open: "No battle yet", running: "Under way", ended: "Finished" };

/** @param {Session} session @param {string} log */
export async function showCampaign(session, log) {
  const page = await openPage(
    /** @type {CampaignUser["live"]} */ (new LiveHost(session, "campaign", log)),
  );
  const { user } = page;
  useRules(user.live.view.ruleset, await session.reference(user.live.view.ruleset));
  const [{ live }, changes] = [user, new ChangeHistory()];
  const panels = () => ({
    Sheets: () => allSheets(user),
    ...(places(live.view).length ? { Map: () => map(user) } : {}),
    Matches: () => allMatches(user),
    History: () => changes.draw(live),
    Players: () => allPlayers(user),
  });
  const body = () => html`
    ${callsForReferee(user)}${ending(user)}
    ${officialCard(user, "You can rule on disputes at the tables.", () => organisersRow(user))}
    ${entrantPanel(user)}${commonSheets(user)}
    ${page.tabbed(panels(), "Sheets", { Matches: matchesUnderWay(live.view).length })}`;
  // A battle may have opened while a form was being filled in.
  document.addEventListener("close", () => isInForm() || redirect(user), { capture: true });
  page.show(
    () => page.frame(top(user), body()),
    () => call(user),
    isInForm,
  );
}

/** @param {CampaignUser} user */
function organisersRow(user) {
  if (!user.isOrganiser) return nothing;
  const { view } = user.live;
  const look = Object.keys(view.entrants).length < 2 ? "primary" : "small";
  return html`
    <div class="row wrap">
      <h2>Organiser</h2>
      <button class=${look} @click=${() => attempt(showLinks(user))}>Invite by link…</button>
      ${organisersDeeds(view).map((intent) => deedButton(user, intent))}
    </div>`;
}

/** For the tab's title. @param {CampaignUser} user */
function call({ live: { view }, official, entrant }) {
  if (official && disputed(view).length) return "Dispute";
  const offered = matchesOf(view, entrant?.number).find(
    ({ status, players }) => status === "offered" && players[1] === entrant?.number,
  );
  return offered ? (offered.is_ally ? "Invitation" : "Challenge") : "";
}

/** @param {CampaignUser} user */
function top(user) {
  const { view, session } = user.live;
  const fought = Object.values(view.matches).filter(({ status }) => status === "fought");
  const facts = [
    `A ${session.gameName(view.ruleset)} campaign`,
    counted(Object.keys(view.entrants).length, "player"),
    `${counted(fought.length, "battle")} fought`,
  ];
  return { stage: STAGES[view.status], facts, showSettings: () => showSettings(user.live) };
}

/** @param {CampaignUser} user */
function ending({ live, entrant }) {
  const { outcome } = live.view;
  if (!outcome) return nothing;
  const isWinner = !!entrant && outcome.winner === entrant.number;
  return html`<p class="soft">${isWinner ? html`<b>You have won.</b>` : nothing}
    The log is sealed, and the sheets are final. <b>Download</b> has them, with the archive of every battle.</p>`;
}
