// The page at /tournaments/LOG.

import { Acts } from "web/hosted/acts.js";
import { heading } from "web/hosted/heading.js";
import { LiveHost } from "web/hosted/live.js";
import { openPage } from "web/hosted/page.js";
import { showSettings } from "web/tournament/about.js";
import { bracket } from "web/tournament/bracket.js";
import { desk } from "web/tournament/desk.js";
import { callsForReferee, disputes } from "web/tournament/disputes.js";
import { Entrants } from "web/tournament/entrants.js";
import { latestRound, openCases, roundName } from "web/tournament/facts.js";
import { showDownloads, showLinks } from "web/tournament/links.js";
import { Pairings } from "web/tournament/pairings.js";
import { place } from "web/tournament/place.js";
import { forecast } from "web/tournament/round-forms.js";
import { outline, settingsOf } from "web/tournament/settings.js";
import { slips } from "web/tournament/slips.js";
import { standings } from "web/tournament/standings.js";
import { roundTimer } from "web/tournament/timer.js";
import { lead } from "web/tournament/usher.js";
import { icon } from "web/ui/icons.js";
import { redraw } from "web/ui/render.js";
import { counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @import {Codes} from "web/hosted/types.js" */
/** @import {Page} from "web/hosted/page.js" */
/** @import {LiveTournament, TournamentView} from "web/tournament/types.js" */

/** @param {Session} session @param {string} log */
export async function showTournament(session, log) {
  /** @type {LiveTournament} */
  const live = new LiveHost(session, "tournament", log);
  const page = await openPage(live);
  const screen = new Screen(page);
  page.show(
    () => screen.draw(),
    () => {
      const call = page.visitor.official && openCases(live.view).length ? "● Dispute · " : "";
      document.title = `${call}${live.view.title} · warlog`;
      lead(page.visitor);
    },
  );
}

class Screen {
  /** Set while the sheet of personal links is shown. @type {Codes | undefined} */
  #codes;
  #pairings = new Pairings();
  #acts = new Acts();
  #entrants = new Entrants(async () => {
    this.#codes = await this.visitor.codes();
    redraw();
  });

  /** @param {Page<TournamentView>} page */
  constructor(page) {
    this.page = page;
    this.visitor = page.visitor;
  }

  #showLatestRound() {
    this.#pairings.round = undefined;
    this.page.pick(null);
  }

  #leaveSlips() {
    this.#codes = undefined;
    redraw();
  }

  draw() {
    const { visitor } = this;
    const { live } = visitor;
    if (this.#codes) return slips(live, this.#codes, () => this.#leaveSlips());
    return this.page.frame(
      this.#heading(),
      html`
        ${live.view.is_paused ? html`<p class="proclamation" role="status">${icon("pause")} The organiser has paused every table.</p>` : nothing}
        ${live.view.outcome ? html`<p class="soft">The log is sealed. <b>Download</b> has the results, with the archive of every battle.</p>` : nothing}
        ${live.view.is_closing ? html`<p role="status">Every result is in, and they become final when the time for disputes is up. ${forecast(live.view)}</p>` : nothing}
        ${callsForReferee(visitor)}
        ${desk(visitor, () => this.#showLatestRound())}${place(visitor)}${this.#panels()}`,
    );
  }

  #heading() {
    const { visitor } = this;
    const { view, session } = visitor.live;
    const entrants = counted(Object.keys(view.entrants).length, "entrant");
    const facts = [session.gameName(view.ruleset), entrants, ...outline(view)];
    const timer = roundTimer(visitor.live);
    return heading(visitor, {
      stage: stage(view),
      facts,
      timer,
      showSettings,
      showLinks,
      showDownloads,
    });
  }

  #panels() {
    const { visitor } = this;
    const { view } = visitor.live;
    const { format, cut } = settingsOf(view);
    /** @type {Record<string, () => unknown>} */
    const panels = {
      Pairings: () => this.#pairings.draw(visitor),
      Standings: () => standings(visitor),
      ...(cut || format === "knockout" ? { Bracket: () => bracket(visitor) } : {}),
      Entrants: () => this.#entrants.draw(visitor),
      Disputes: () => disputes(visitor),
      Log: () => this.#acts.draw(visitor.live),
    };
    const usual = { open: "Entrants", running: "Pairings", ended: "Standings" }[view.status];
    const waiting = openCases(view).length;
    const badge = (/** @type {string} */ name) =>
      name === "Disputes" && waiting ? html`<span class="count">${waiting}</span>` : nothing;
    return this.page.tabbed(panels, usual, badge);
  }
}

/** @param {TournamentView} view */
function stage(view) {
  const round = latestRound(view);
  if (view.outcome) return round ? "Finished" : "Called off";
  if (!round) return view.status === "open" ? "Not started" : "Started";
  return roundName(round) + (round.format === "knockout" ? "" : ` of ${view.planned_rounds}`);
}
