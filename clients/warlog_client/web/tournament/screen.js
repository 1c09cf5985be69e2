// The page at /tournaments/LOG.

import { LiveHost } from "web/hosted/live.js";
import { openPage } from "web/hosted/page.js";
import { bracket } from "web/tournament/bracket.js";
import { callsForReferee, disputes } from "web/tournament/disputes.js";
import { entrantPanel } from "web/tournament/entrant-panel.js";
import { Entrants } from "web/tournament/entrants.js";
import { officialPanel } from "web/tournament/official-panel.js";
import { Pairings } from "web/tournament/pairings.js";
import { forecast } from "web/tournament/round-forms.js";
import { outline, settingsOf } from "web/tournament/settings.js";
import { showSettings } from "web/tournament/settings-dialog.js";
import { slips } from "web/tournament/slips.js";
import { standings } from "web/tournament/standings.js";
import { startNotice } from "web/tournament/start.js";
import { roundTimer } from "web/tournament/timer.js";
import { isKnockout, latestRound, openCases, roundName } from "web/tournament/view.js";
import { attempt } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { redraw } from "web/ui/render.js";
import { counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */

/** @param {Session} session @param {string} log */
export async function showTournament(session, log) {
  const page = await openPage(
    /** @type {TournamentUser["live"]} */ (new LiveHost(session, "tournament", log)),
  );
  const { user } = page;
  const { live } = user;
  /** Set while the sheet of personal links is shown. @type {Codes | undefined} */
  let codes;
  /** @param {Codes} [shown] */
  const showSlips = (shown) => {
    codes = shown;
    redraw();
  };
  // It has a place of its own among the pages visited, so that Back leads to the tournament.
  const openSlips = async () => {
    showSlips(await user.codes());
    history.pushState("slips", "");
  };
  addEventListener("popstate", ({ state }) =>
    state === "slips" ? attempt(user.codes().then(showSlips)) : showSlips(),
  );
  const [pairings, entrants] = [new Pairings(), new Entrants(openSlips)];
  const showLatestRound = () => {
    pairings.round = undefined;
    page.pick(null);
  };
  /** @param {TournamentView} view */
  const tabs = (view) => {
    const settings = settingsOf(view);
    const panels = {
      Pairings: () => pairings.draw(user),
      Standings: () => standings(user),
      ...(settings.cut || isKnockout(settings) ? { Bracket: () => bracket(user) } : {}),
      Entrants: () => entrants.draw(user),
      Disputes: () => disputes(user),
    };
    const usual = { open: "Entrants", running: "Pairings", ended: "Standings" }[view.status];
    return page.tabbed(panels, usual, { Disputes: openCases(view).length });
  };
  const body = () => html`
    ${live.view.is_paused ? html`<p class="proclamation" role="status">${icon("pause")} The organiser has paused every table.</p>` : nothing}
    ${live.view.outcome ? html`<p class="soft">The log is sealed. <b>Download</b> has the results, with the archive of every battle.</p>` : nothing}
    ${live.view.is_closing ? html`<p role="status">Every result is in, and they become final when the time for disputes is up. ${forecast(live.view)}</p>` : nothing}
    ${live.view.outcome ? nothing : startNotice(live.view)}
    ${callsForReferee(user)}${officialPanel(user, showLatestRound)}${entrantPanel(user)}${tabs(live.view)}`;
  page.show(
    () => (codes ? slips(live, codes, () => history.back()) : page.frame(top(user), body())),
    () => (user.official && openCases(live.view).length ? "Dispute" : ""),
    // An official has other work here.
    () => !!user.official,
  );
}

/** @param {TournamentUser} user */
function top({ live }) {
  const { view, session } = live;
  const entrants = counted(Object.keys(view.entrants).length, "entrant");
  const facts = [session.gameName(view.ruleset), entrants, ...outline(view)];
  return {
    stage: stage(view),
    facts,
    timer: roundTimer(live),
    showSettings: () => showSettings(live),
  };
}

/** @param {TournamentView} view */
function stage(view) {
  const round = latestRound(view);
  if (view.outcome) return round ? "Finished" : "Called off";
  if (!round) return view.status === "open" ? "Not started" : "Started";
  return roundName(round) + (isKnockout(round) ? "" : ` of ${view.planned_rounds}`);
}
