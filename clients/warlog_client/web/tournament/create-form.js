// The form for a new tournament.

import { CreateForm } from "web/hosted/create-form.js";
import { DEFAULTS, DRAWN_KNOCKOUTS, FORMATS, usualTiebreaks } from "web/tournament/settings.js";
import { TIEBREAKS } from "web/tournament/tiebreaks.js";
import { clockFields, witnessField } from "web/ui/clock-fields.js";
import { durationField } from "web/ui/duration-field.js";
import { bound, folded, numberField, numberIn, select, tick } from "web/ui/fields.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @import {Typed} from "web/ui/forms.js" */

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
  const form = new NewTournament(session, "tournament", games, { ...DEFAULTS });
  form.open(
    () => form.draw(),
    (typedIn) => form.read(typedIn),
  );
}

/** @extends {CreateForm<Settings, Game>} */
class NewTournament extends CreateForm {
  /** Until one is picked, they follow the format. @type {(string | null)[] | undefined} */
  #picked;

  get #tiebreaks() {
    const usual = usualTiebreaks(this.settings.format);
    return this.#picked ?? ORDINALS.map((_, place) => usual.at(place) ?? null);
  }

  /** @param {Typed} typedIn */
  read({ rounds, cut, capacity, ...typedIn }) {
    return {
      rounds: numberIn(rounds),
      cut: numberIn(cut),
      capacity: numberIn(capacity),
      points: Object.fromEntries(POINTS.map((what) => [what, numberIn(typedIn[what])])),
      tiebreaks: this.#tiebreaks.filter(Boolean),
    };
  }

  /** @param {boolean} isMain */
  #offered(isMain) {
    return this.game.form.fields.filter(
      ({ name, is_main }) => !!is_main === isMain && !SEATING.includes(name),
    );
  }

  #usual() {
    const [{ format }, [clock, setClock]] = [this.settings, bound(this.settings, "clock")];
    const formats = /** @type {[Format, string][]} */ (Object.entries(FORMATS));
    const rounds = { least: 1, most: 30, hint: "Automatic", isOptional: true };
    const cut = { least: 2, most: DEFAULTS.capacity, hint: "No cut", isOptional: true };
    return html`
      ${select("Format", formats, ...bound(this.settings, "format"))}
      ${format === "swiss" ? numberField("rounds", "Swiss rounds", rounds) : nothing}
      ${format === "knockout" ? nothing : numberField("cut", "Cut to a knockout of", cut)}
      ${durationField("Time for a round", clock.limit ?? 0, (limit) => setClock({ ...clock, limit }))}
      ${this.gameField({ options: {} })}
      ${this.optionFields(this.#offered(true))}
      <div class="fields whole">
        ${select("Games are played", VENUES, ...bound(this.settings, "online"))}
        ${this.audienceField("Who may sign up")}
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
    const choices = /** @type {[string | null, string][]} */ ([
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
    const rules = /** @type {[Settings["drawn_knockout"], string][]} */ (
      Object.entries(DRAWN_KNOCKOUTS)
    );
    return html`${points}${tiebreaks}
      <div class="whole">
        ${select("After a drawn knockout game", rules, ...bound(this.settings, "drawn_knockout"))}
      </div>`;
  }

  #clocks() {
    const [clock, setClock] = bound(this.settings, "clock");
    /** A ready-made clock leaves the round's limit alone. @param {Required<TimeControl>} chosen */
    const choose = (chosen) => {
      const isOther = PLAYERS_CLOCK.some((part) => chosen[part] !== (clock[part] ?? 0));
      setClock({ ...chosen, limit: isOther ? clock.limit : chosen.limit });
    };
    return html`
      ${clockFields(clock, choose)}
      ${witnessField(...bound(this.settings, "witness"))}
      ${durationField("Time to arrive, or forfeit", ...bound(this.settings, "no_show"))}
      ${durationField("Spectators' delay", ...bound(this.settings, "delay"))}`;
  }

  draw() {
    const { automatic } = this.settings;
    const [most, more] = [DEFAULTS.capacity, this.#offered(false)];
    const running = html`
      ${numberField("capacity", "Most entrants", { least: 2, most, hint: String(most), isOptional: true })}
      <div class="whole">
        ${tick("Entrants must check in to be paired", ...bound(this.settings, "check_in"))}
        ${tick("Once started, go from round to round by itself", ...bound(this.settings, "automatic"))}
      </div>
      ${automatic ? durationField("Time for disputes at the end", ...bound(this.settings, "dispute_window")) : nothing}`;
    return html`
      <div class="fields many">${this.#usual()}</div>
      ${tick("Each entrant hands in one army list, locked at the start", ...bound(this.settings, "lists"))}
      <div>
        ${folded("Points and tie-breaks", this.#scoring())}
        ${folded("Clocks", this.#clocks())}
        ${folded("Entry and running", running)}
        ${more.length ? folded("More battle options", this.optionFields(more)) : nothing}
      </div>`;
  }
}
