// The form for a new tournament.

import { Founding } from "web/hosted/founding.js";
import {
  DEFAULTS,
  DRAWN_KNOCKOUTS,
  FORMATS,
  TIEBREAKS,
  usualTiebreaks,
} from "web/tournament/settings.js";
import { clockFields } from "web/ui/clock-fields.js";
import { durationField } from "web/ui/duration-field.js";
import { folded, numberField, numberIn, select, tick } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { optionFields } from "web/ui/option-fields.js";
import { redraw } from "web/ui/render.js";
import { html, keyed, nothing } from "web/vendor/libraries.js";

/** @import {Billing} from "web/hosted/shelf.js" */
/** @import {Session} from "web/net/session.js" */
/** @import {Typed} from "web/ui/forms.js" */
/** @import {Format, Settings, TieBreak} from "web/tournament/types.js" */

/** @type {Billing} */
export const TOURNAMENTS = {
  kind: "tournament",
  heading: "Tournaments",
  blurb: "Swiss, round robin or knockout, here or on real tables.",
  invitation: "Organise a tournament",
  member: "entrant",
  entry: "Sign up",
  entryAt: ["open"],
  review: "Results",
};

/** The battle options that can only add seats, of which a tournament's battles have two. */
const SEATING = ["sides", "team", "seats"];
const ORDINALS = ["First", "Second", "Third", "Fourth"];
const PLAYERS_CLOCK = /** @type {const} */ (["bank", "increment", "decision"]);
const POINTS = /** @type {const} */ (["win", "draw", "loss", "bye"]);
/** @type {[boolean, string][]} */
const VENUES = [
  [true, "Online, here"],
  [false, "On real tables"],
];

/** @param {Session} session @param {Game[]} games */
export function askForTournament(session, games) {
  const form = new NewTournament(session, games);
  ask({
    title: "Organise a tournament",
    kind: "wide organising",
    body: () => form.draw(),
    yes: "Create the tournament",
    act: (typedIn) => form.create(typedIn),
  });
}

class NewTournament {
  #founding;
  /** Those that are picked. Those that are typed are read at the end. */
  #settings = { ...DEFAULTS };
  /** Until one is picked, they follow the format. @type {(TieBreak | null)[] | undefined} */
  #picked;

  /** @param {Session} session @param {Game[]} games */
  constructor(session, games) {
    this.#founding = new Founding(session, "tournament");
    this.games = games;
    /** @type {Game} */
    this.game = games[0];
  }

  get #tiebreaks() {
    const usual = usualTiebreaks(this.#settings.format);
    return this.#picked ?? ORDINALS.map((_, place) => usual.at(place) ?? null);
  }

  /** @template {keyof Settings} K @param {K} name */
  #setter(name) {
    return (/** @type {Settings[K]} */ value) => {
      this.#settings[name] = value;
      redraw();
    };
  }

  /** @param {Typed} typedIn */
  create({ name, title, rounds, cut, capacity, ...typedIn }) {
    return this.#founding.create(name, this.game, {
      ...this.#settings,
      title,
      rounds: numberIn(rounds),
      cut: numberIn(cut),
      capacity: numberIn(capacity),
      points: Object.fromEntries(POINTS.map((what) => [what, numberIn(typedIn[what])])),
      tiebreaks: this.#tiebreaks.filter(Boolean),
    });
  }

  /** @param {Field[]} fields */
  #battleOptions(fields) {
    return keyed(this.game, optionFields(fields, this.#settings.options, this.#setter("options")));
  }

  /** @param {boolean} isMain */
  #offered(isMain) {
    return this.game.form.fields.filter(
      ({ name, is_main }) => !!is_main === isMain && !SEATING.includes(name),
    );
  }

  #usual() {
    const { format, online, clock } = this.#settings;
    const formats = /** @type {[Format, string][]} */ (Object.entries(FORMATS));
    /** @type {[Game, string][]} */
    const games = this.games.map((game) => [game, game.name]);
    const rounds = { least: 1, most: 30, hint: "Automatic", isOptional: true };
    const cut = { least: 2, most: DEFAULTS.capacity, hint: "No cut", isOptional: true };
    return html`
      ${select("Format", formats, format, this.#setter("format"))}
      ${format === "swiss" ? numberField("rounds", "Swiss rounds", rounds) : nothing}
      ${format === "knockout" ? nothing : numberField("cut", "Cut to a knockout of", cut)}
      ${durationField("Time for a round", clock.limit ?? 0, (limit) => this.#setter("clock")({ ...clock, limit }))}
      ${select("Game", games, this.game, (game) => {
        this.game = game;
        this.#setter("options")({});
      })}
      ${this.#battleOptions(this.#offered(true))}
      <div class="fields whole">
        ${select("Games are played", VENUES, online, this.#setter("online"))}
        ${this.#founding.audienceField("Who may sign up")}
      </div>`;
  }

  #scoring() {
    const points = POINTS.map((what) =>
      numberField(what, `Points for a ${what}`, {
        least: 0,
        most: 100,
        step: 0.5,
        hint: String(DEFAULTS.points[what] ?? "As for a win"),
        isOptional: true,
      }),
    );
    const choices = /** @type {[TieBreak | null, string][]} */ ([
      ...Object.entries(TIEBREAKS),
      [null, "None"],
    ]);
    const tiebreaks = this.#tiebreaks.map((current, place, all) =>
      select(`${ORDINALS[place]} tie-break`, choices, current, (chosen) => {
        // The two change places, so that none is ever named twice.
        if (chosen && all.includes(chosen)) all[all.indexOf(chosen)] = all[place];
        all[place] = chosen;
        this.#picked = all;
      }),
    );
    const { drawn_knockout: drawn } = this.#settings;
    const rules = /** @type {[typeof drawn, string][]} */ (Object.entries(DRAWN_KNOCKOUTS));
    return html`${points}${tiebreaks}
      <div class="whole">
        ${select("After a drawn knockout game", rules, drawn, this.#setter("drawn_knockout"))}
      </div>`;
  }

  #clocks() {
    const { clock, no_show: noShow, delay } = this.#settings;
    /** A ready-made clock leaves the round's limit alone. @param {Required<TimeControl>} chosen */
    const setClock = (chosen) => {
      const isOther = PLAYERS_CLOCK.some((part) => chosen[part] !== (clock[part] ?? 0));
      this.#setter("clock")({ ...chosen, limit: isOther ? clock.limit : chosen.limit });
    };
    return html`
      ${clockFields(clock, setClock)}
      ${durationField("Time to arrive, or forfeit", noShow, this.#setter("no_show"))}
      ${durationField("Spectators' delay", delay, this.#setter("delay"))}`;
  }

  draw() {
    const { lists, check_in: checkIn, automatic, dispute_window: window } = this.#settings;
    const [most, more] = [DEFAULTS.capacity, this.#offered(false)];
    const running = html`
      ${numberField("capacity", "Most entrants", { least: 2, most, hint: String(most), isOptional: true })}
      <div class="whole">
        ${tick("Entrants must check in to be paired", checkIn, this.#setter("check_in"))}
        ${tick("Once started, go from round to round by itself", automatic, this.#setter("automatic"))}
      </div>
      ${automatic ? durationField("Time for disputes at the end", window, this.#setter("dispute_window")) : nothing}`;
    return html`
      ${this.#founding.namesFields(this.game)}
      <div class="fields many">${this.#usual()}</div>
      ${tick("Each entrant hands in one army list, locked at the start", lists, this.#setter("lists"))}
      <div>
        ${folded("Points and tie-breaks", this.#scoring())}
        ${folded("Clocks", this.#clocks())}
        ${folded("Entry and running", running)}
        ${more.length ? folded("More battle options", this.#battleOptions(more)) : nothing}
      </div>`;
  }
}
