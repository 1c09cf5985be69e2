// Everything that a tournament is set to, for whoever is thinking of playing in it.

import {
  DRAWN_KNOCKOUTS,
  FORMATS,
  hasGrandFinal,
  LENGTHS,
  scoring,
  settingsOf,
} from "web/tournament/settings.js";
import { TIEBREAKS } from "web/tournament/tiebreaks.js";
import { isKnockout } from "web/tournament/view.js";
import { openDialog } from "web/ui/dialogs.js";
import { factList } from "web/ui/figures.js";
import { optionsInWords } from "web/ui/form-fields.js";
import { WITNESS_REQUIRED } from "web/ui/terms.js";
import { dayAndTime, duration } from "web/ui/time.js";

/** @param {TournamentView} view @param {Options} form */
export function battleOptions(view, { fields }) {
  const { options } = settingsOf(view);
  return [...optionsInWords(fields, options), ...(options.pack ? [["Homebrew pack", "Yes"]] : [])];
}

/** @param {TournamentUser["live"]} live */
export async function showSettings({ view, session }) {
  const settings = settingsOf(view);
  const { format, cut, clock, tiebreaks } = settings;
  const timed = (/** @type {number | undefined} */ seconds) => seconds && duration(seconds);
  const reset = settings.grand_final_reset
    ? "Played again if the unbeaten player loses"
    : "Played once";
  const facts = [
    ["Format", FORMATS[format]],
    ["Start", view.starts_at && dayAndTime(view.starts_at)],
    ["Matches", LENGTHS[settings.best_of]],
    [
      "Cut",
      cut &&
        `The top ${cut} go on to ${hasGrandFinal(settings) ? "double elimination" : "a knockout"}`,
    ],
    ["Matches in the cut", settings.cut_best_of && LENGTHS[settings.cut_best_of]],
    ["Grand final", hasGrandFinal(settings) && reset],
    ["Points", scoring(settings)],
    ["Tie-breaks", !isKnockout(settings) && tiebreaks.map((one) => TIEBREAKS[one]).join(", ")],
    ["Drawn knockout", (cut || isKnockout(settings)) && DRAWN_KNOCKOUTS[settings.drawn_knockout]],
    ["Round", timed(clock.limit)],
    ["Bank", timed(clock.bank)],
    ["Increment", timed(clock.increment)],
    ["One decision", timed(clock.decision)],
    ["Witnesses", settings.witness === "required" && WITNESS_REQUIRED],
    ["Time to arrive", timed(settings.no_show)],
    ["Spectators' delay", timed(settings.delay)],
    ["Armies", settings.lists ? "One list, locked at the start" : "Chosen for each battle"],
    ["Rounds follow", settings.automatic ? "By themselves" : "When the organiser says"],
    ["Time for last disputes", settings.automatic && timed(settings.dispute_window)],
    ["Most entrants", view.settings.capacity],
    ["Game", session.gameName(view.ruleset)],
    ...battleOptions(view, await session.form(view.ruleset)),
  ];
  openDialog("Settings", () => factList(facts));
}
