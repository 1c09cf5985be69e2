// A tournament's settings: their defaults, and their words.
import { TIEBREAKS } from "web/tournament/tiebreaks.js";
import { duration } from "web/ui/time.js";
import { counted } from "web/ui/words.js";

/** A view has only the settings that differ from these. @type {Settings} */
export const DEFAULTS = {
  title: "",
  format: "swiss",
  cut: 0,
  points: { win: 3, draw: 1, loss: 0 },
  tiebreaks: ["buchholz", "sonneborn_berger", "head_to_head", "margin"],
  drawn_knockout: "seed",
  clock: {},
  witness: "present",
  no_show: 0,
  delay: 0,
  lists: false,
  check_in: true,
  online: true,
  automatic: false,
  dispute_window: 600,
  capacity: 512,
  options: {},
  cut_format: "knockout",
  grand_final_reset: true,
  best_of: 1,
};

/** What a new tournament gets, unless its organiser chooses. @param {Settings} settings */
export function usualTiebreaks({ format, best_of: bestOf }) {
  /** @type {Record<string, boolean>} */
  const wanted = { buchholz: format !== "round_robin", game_difference: bestOf > 1 };
  return Object.keys(TIEBREAKS).filter((one) => wanted[one] ?? true);
}

/** @type {Record<Knockout, string>} */
export const KNOCKOUTS = { knockout: "Knockout", double_elimination: "Double elimination" };

/** @type {Record<Format, string>} */
export const FORMATS = { swiss: "Swiss", round_robin: "Round robin", ...KNOCKOUTS };

/** @type {Record<number, string>} */
export const LENGTHS = { 1: "One game", 3: "Best of three" };

/** @param {Settings} settings */
export const hasGrandFinal = ({ format, cut_format: cutFormat }) =>
  [format, cutFormat].includes("double_elimination");

/** @type {Record<Settings["drawn_knockout"], string>} */
export const DRAWN_KNOCKOUTS = {
  seed: "The better seed goes through",
  scores: "The higher score goes through",
  dice: "A toss decides",
  replay: "It is played again",
};

/** @param {TournamentView} view @returns {Settings} */
export const settingsOf = ({ settings }) => ({
  ...DEFAULTS,
  ...settings,
  points: { ...DEFAULTS.points, ...settings.points },
});

/** @param {Settings} settings */
export const hasClocks = ({ clock, no_show }) => no_show > 0 || Object.values(clock).some(Boolean);

/** @param {Settings} settings */
export const scoring = ({ points: { win, draw, loss, bye } }) =>
  `A win gets ${win}, a draw ${draw}, a loss ${loss} and a bye ${bye ?? win}`;

/** What an entrant would ask first. @param {TournamentView} view */
export function outline(view) {
  const settings = settingsOf(view);
  const { format, rounds, cut, clock, no_show, online, best_of, cut_best_of } = settings;
  const planned = view.planned_rounds || rounds;
  return [
    planned ? `${FORMATS[format]}, ${counted(planned, "round")}` : FORMATS[format],
    best_of > 1 && "best of three",
    cut && `top ${cut} cut${hasGrandFinal(settings) ? " to double elimination" : ""}`,
    cut_best_of && cut_best_of !== best_of && `${LENGTHS[cut_best_of].toLowerCase()} in the cut`,
    clock.limit && `${duration(clock.limit)} a round`,
    clock.bank && `${duration(clock.bank)} each`,
    clock.decision && `${duration(clock.decision)} a decision`,
    no_show && `${duration(no_show)} to arrive`,
    !online && "on real tables",
  ].filter(Boolean);
}
