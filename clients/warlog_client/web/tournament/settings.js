// A tournament's settings: their defaults, and their words.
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
};

/** What a new tournament gets, unless its organiser chooses. @param {Format} format */
export const usualTiebreaks = (format) =>
  DEFAULTS.tiebreaks.filter((one) => one !== "buchholz" || format !== "round_robin");

/** @type {Record<Format, string>} */
export const FORMATS = { swiss: "Swiss", round_robin: "Round robin", knockout: "Knockout" };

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
  const { format, rounds, cut, clock, no_show, online } = settingsOf(view);
  const planned = view.planned_rounds || rounds;
  return [
    planned ? `${FORMATS[format]}, ${counted(planned, "round")}` : FORMATS[format],
    cut && `top ${cut} cut`,
    clock.limit && `${duration(clock.limit)} a round`,
    clock.bank && `${duration(clock.bank)} each`,
    clock.decision && `${duration(clock.decision)} a decision`,
    no_show && `${duration(no_show)} to arrive`,
    !online && "on real tables",
  ].filter(Boolean);
}
