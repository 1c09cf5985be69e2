// The page at /tournaments/LOG.
import { siteMasthead } from "../lobby/identity.js";
import { icon, problem, tabs } from "../ui/controls.js";
import { attempt } from "../ui/dialogs.js";
import { redraw, show } from "../ui/render.js";
import { counted } from "../ui/words.js";
import { html, nothing } from "../vendor/libraries.js";
import { showSettings } from "./about.js";
import { Acts } from "./acts.js";
import { bracket } from "./bracket.js";
import { desk } from "./desk.js";
import { callsForReferee, disputes } from "./disputes.js";
import { Entrants } from "./entrants.js";
import { Entropy } from "./entropy.js";
import { latestRound, openCases, roundName } from "./facts.js";
import { showDownloads, showLinks } from "./links.js";
import { LiveTournament } from "./live.js";
import { Pairings } from "./pairings.js";
import { place } from "./place.js";
import { outline, settingsOf } from "./settings.js";
import { slips } from "./slips.js";
import { standings } from "./standings.js";
import { roundTimer } from "./timer.js";
import { lead } from "./usher.js";
import { Visitor } from "./visitor.js";

/** @import {Session} from "../net/session.js" */
/** @import {Codes, TournamentView} from "./types.js" */

const LONGEST_CODE = 64;

/** @param {Session} session @param {string} log */
export async function showTournament(session, log) {
  const live = new LiveTournament(session, log);
  const [visitor, entropy] = [new Visitor(live), new Entropy(live)];
  session.link.onReconnect = () => live.resume().then(() => visitor.review().catch(() => {}));
  await live.follow();
  if (live.view.kind !== "tournament") throw new Error("That is a battle, not a tournament.");
  const { isByPersonalLink } = await visitor.arrive(location.hash.slice(1, LONGEST_CODE + 1));
  // The address may now be copied, or shown to the room, without giving a role away.
  history.replaceState(null, "", location.pathname + location.search);
  const { self } = visitor;
  if (self && !live.view.outcome && (isByPersonalLink || !self.guest)) {
    await attempt(visitor.claim());
  }
  const screen = new Screen(visitor, entropy);
  live.onAct = (act) => {
    entropy.check(act);
    if (visitor.isConcernedBy(act)) attempt(visitor.review());
  };
  live.onChange = () => {
    const { view } = live;
    const call = visitor.official && openCases(view).length ? "● Dispute · " : "";
    document.title = `${call}${view.title} · warlog`;
    attempt(entropy.give(visitor));
    lead(visitor);
  };
  visitor.onChange = live.onChange;
  show(() => screen.draw());
  live.onChange();
}

class Screen {
  /** With none, it is the one that suits the moment. */
  #tab = new URLSearchParams(location.search).get("tab");
  /** Set while the sheet of personal links is shown. @type {Codes | undefined} */
  #codes;
  #pairings = new Pairings();
  #acts = new Acts();
  #entrants = new Entrants(async () => {
    this.#codes = await this.visitor.codes();
    redraw();
  });

  /** @param {Visitor} visitor @param {Entropy} entropy */
  constructor(visitor, entropy) {
    this.visitor = visitor;
    this.entropy = entropy;
  }

  /** @param {string | null} tab */
  #pick(tab) {
    this.#tab = tab;
    history.replaceState(null, "", tab ? `?tab=${tab}` : location.pathname);
    redraw();
  }

  #showLatestRound() {
    this.#pairings.round = undefined;
    this.#pick(null);
  }

  #leaveSlips() {
    this.#codes = undefined;
    redraw();
  }

  draw() {
    const { visitor } = this;
    const { live } = visitor;
    if (this.#codes) return slips(live, this.#codes, () => this.#leaveSlips());
    const fault = live.fault || this.entropy.fault;
    const { outcome, is_paused: isPaused } = live.view;
    return html`
      ${siteMasthead(live.session)}
      <main class="event">
        ${this.#heading()}
        ${problem(live.halted)}${problem(visitor.warning)}
        ${problem(fault ? `${fault} Download the archive, and run warlog verify.` : "")}
        ${outcome ? html`<p class="proclamation" role="status"><bdi>${outcome.text}</bdi></p>` : nothing}
        ${isPaused ? html`<p class="proclamation" role="status">${icon("pause")} The organiser has paused every table.</p>` : nothing}
        ${callsForReferee(visitor)}
        ${desk(visitor, () => this.#showLatestRound())}${place(visitor)}${this.#panels()}
      </main>`;
  }

  #heading() {
    const { visitor } = this;
    const { view, session } = visitor.live;
    const entrants = counted(Object.keys(view.entrants).length, "entrant");
    const facts = [session.gameName(view.ruleset), entrants, ...outline(view)];
    return html`
      <header class="event-heading">
        <div class="grow">
          <div class="row wrap">
            <h1><bdi>${view.title}</bdi></h1><span class="pill stage-name">${stage(view)}</span>
          </div>
          <p class="soft">${facts.join(" · ")} ·
            <button class="plain-link unprinted" @click=${() => attempt(showSettings(visitor.live))}>all settings</button>
          </p>
        </div>
        ${roundTimer(visitor.live)}
        <div class="row unprinted">
          <button @click=${() => attempt(showLinks(visitor))}>${icon("link")} Links</button>
          <button @click=${() => showDownloads(visitor)}>${icon("download")} Download</button>
        </div>
      </header>`;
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
    const names = Object.keys(panels);
    const usual = { open: "Entrants", running: "Pairings", ended: "Standings" }[view.status];
    const current = names.find((name) => name.toLowerCase() === this.#tab) ?? usual;
    const waiting = openCases(view).length;
    const badge = (/** @type {string} */ name) =>
      name === "Disputes" && waiting ? html`<span class="count">${waiting}</span>` : nothing;
    return html`
      <div class="event-card tabbed">
        ${tabs("The tournament", names, current, (name) => this.#pick(name.toLowerCase()), badge)}
        <div role="tabpanel" aria-label=${current}>${panels[current]()}</div>
      </div>`;
  }
}

/** @param {TournamentView} view */
function stage(view) {
  const round = latestRound(view);
  if (view.outcome) return round ? "Finished" : "Called off";
  if (!round) return view.status === "open" ? "Not started" : "Started";
  return roundName(round) + (round.format === "knockout" ? "" : ` of ${view.planned_rounds}`);
}
