// Everything that a tournament is set to, for whoever is thinking of playing in it.
import { openDialog } from "../ui/dialogs.js";
import { duration } from "../ui/time.js";
import { html } from "../vendor/libraries.js";
import { DRAWN_KNOCKOUTS, FORMATS, scoring, settingsOf, TIEBREAKS } from "./settings.js";

/** @import {Form} from "../types.js" */
/** @import {LiveTournament} from "./live.js" */
/** @import {TournamentView} from "./types.js" */

/** The main ones, and any that were changed, by label. @param {TournamentView} view @param {Form} form */
export function battleOptions(view, { fields }) {
  const { options } = settingsOf(view);
  return fields
    .filter(({ name, is_main }) => is_main || name in options)
    .map(({ name, label, default: usual, choices }) => {
      const value = options[name] ?? usual;
      return [label, choices?.find(([one]) => one === value)?.[1] ?? String(value ?? "Automatic")];
    });
}

/** @param {LiveTournament} live */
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
    ["Time to arrive", timed(settings.no_show)],
    ["Spectators' delay", timed(settings.delay)],
    ["Armies", settings.lists ? "One list, locked at the start" : "Chosen for each battle"],
    ["Rounds follow", settings.automatic ? "By themselves" : "When the organiser says"],
    ["Most entrants", view.settings.capacity],
    ["Game", session.gameName(view.ruleset)],
    ...battleOptions(view, await session.query(view.ruleset, "form")),
  ].filter(([, text]) => text);
  openDialog(
    "Settings",
    () =>
      html`<dl class="facts">${facts.map(([label, text]) => html`<dt>${label}</dt><dd>${text}</dd>`)}</dl>`,
  );
}
