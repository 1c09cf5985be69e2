// Everything that a tournament is set to, for whoever is thinking of playing in it.

import { DRAWN_KNOCKOUTS, FORMATS, scoring, settingsOf } from "web/tournament/settings.js";
import { TIEBREAKS } from "web/tournament/tiebreaks.js";
import { openDialog } from "web/ui/dialogs.js";
import { factList } from "web/ui/figures.js";
import { optionsInWords } from "web/ui/form-fields.js";
import { WITNESS_REQUIRED } from "web/ui/terms.js";
import { duration } from "web/ui/time.js";

/** @param {TournamentView} view @param {Options} form */
export const battleOptions = (view, { fields }) => optionsInWords(fields, settingsOf(view).options);

/** @param {TournamentUser["live"]} live */
export async function showSettings({ view, session }) {
  const settings = settingsOf(view);
  const { format, cut, clock, tiebreaks } = settings;
  const timed = (/** @type {number | undefined} */ seconds) => seconds && duration(seconds);
  const facts = [
    ["Format", FORMATS[format]],
    ["Cut", cut && `The top ${cut} go on to a knockout`],
    ["Points", scoring(settings)],
    ["Tie-breaks", format !== "knockout" && tiebreaks.map((one) => TIEBREAKS[one]).join(", ")],
    ["Drawn knockout", (cut || format === "knockout") && DRAWN_KNOCKOUTS[settings.drawn_knockout]],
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
