// The form for a new tournament.

import { CreateForm } from "web/hosted/create-form.js";
import {
  DEFAULTS,
  DRAWN_KNOCKOUTS,
  FORMATS,
  KNOCKOUTS,
  LENGTHS,
  usualTiebreaks,
} from "web/tournament/settings.js";
import { StartField } from "web/tournament/start.js";
import { TIEBREAKS } from "web/tournament/tiebreaks.js";
import { isKnockout } from "web/tournament/view.js";
import { clockFields, witnessField } from "web/ui/clock-fields.js";
import { durationField } from "web/ui/duration-field.js";
import { bound, folded, numberField, numberIn, select, tick, typed } from "web/ui/fields.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @import {Typed} from "web/ui/forms.js" */

/** The battle options that can only add seats, of which a tournament's battles have two. */
const SEATING = ["sides", "team", "seats"];
const ORDINALS = ["First", "Second", "Third", "Fourth", "Fifth"];
const PLAYERS_CLOCK = /** @type {const} */ (["bank", "increment", "decision"]);
const POINTS = /** @type {const} */ (["win", "draw", "loss", "bye"]);
/** @type {[number, string][]} */
const MATCHES = [1, 3].map((games) => [games, LENGTHS[games]]);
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
  #start = new StartField();
  hasCut = false;

  get #tiebreaks() {
    const usual = usualTiebreaks(this.settings);
    return this.#picked ?? ORDINALS.map((_, place) => usual.at(place) ?? null);
  }

  get #hasGrandFinal() {
    const { format, cut_format: cutFormat } = this.settings;
    const last = isKnockout(this.settings) ? format : this.hasCut && cutFormat;
    return last === "double_elimination";
  }

  /** @param {Typed} typedIn */
  read({ rounds, cut, capacity, ...typedIn }) {
    const { cut_format, cut_best_of, grand_final_reset } = this.settings;
    return {
      // What was picked and is no longer shown is left out.
      cut_format: cut ? cut_format : undefined,
      cut_best_of: cut ? cut_best_of : undefined,
      grand_final_reset: this.#hasGrandFinal ? grand_final_reset : undefined,
      starts_at: this.#start.at,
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

  #cut() {
    const size = { least: 2, most: DEFAULTS.capacity, hint: "No cut", isOptional: true };
    const formats = /** @type {[Knockout, string][]} */ (Object.entries(KNOCKOUTS));
    const [, setHasCut] = bound(this, "hasCut");
    const more = () => html`
      ${select("The cut is", formats, ...bound(this.settings, "cut_format"))}
      ${select("Matches in the cut", [[undefined, "As before it"], ...MATCHES], ...bound(this.settings, "cut_best_of"))}`;
    return html`
      <div class="field" @input=${(/** @type {Event} */ event) => setHasCut(!!typed(event))}>
        ${numberField("cut", "Cut to a knockout of", size)}
      </div>
      ${this.hasCut ? more() : nothing}`;
  }

  #usual() {
    const [{ format }, [clock, setClock]] = [this.settings, bound(this.settings, "clock")];
    const formats = /** @type {[Format, string][]} */ (Object.entries(FORMATS));
    const rounds = { least: 1, most: 30, hint: "Automatic", isOptional: true };
    return html`
      ${select("Format", formats, format, (chosen) => {
        this.settings.format = chosen;
        this.hasCut &&= !isKnockout(this.settings);
      })}
      ${select("Each match is", MATCHES, ...bound(this.settings, "best_of"))}
      ${format === "swiss" ? numberField("rounds", "Swiss rounds", rounds) : nothing}
      ${isKnockout(this.settings) ? nothing : this.#cut()}
      ${durationField("Time for a round", clock.limit ?? 0, (limit) => setClock({ ...clock, limit }))}
      ${this.gameField({ options: {} })}
      ${this.optionFields(this.#offered(true))}
      <div class="fields whole">
        ${select("Games are played", VENUES, ...bound(this.settings, "online"))}
        ${this.audienceField("Who may sign up")}
      </div>
      ${this.#start.draw()}`;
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
      ${this.#hasGrandFinal ? tick("If the unbeaten player loses the grand final, play it again", ...bound(this.settings, "grand_final_reset")) : nothing}
      <div>
        ${folded("Points and tie-breaks", this.#scoring())}
        ${folded("Clocks", this.#clocks())}
        ${folded("Entry and running", running)}
        ${more.length ? folded("More battle options", this.optionFields(more)) : nothing}
      </div>`;
  }
}
