// What can be read from a tournament's view.
import { KNOCKOUTS } from "web/tournament/settings.js";
import { playerName } from "web/ui/names.js";

/** @type {Record<number, string>} */
const LAST_ROUNDS = { 1: "Final", 2: "Semi-finals", 4: "Quarter-finals" };
const NAMED_TABLES = 8;
const RULING_FIRST = "A dispute needs a ruling first.";
const THROUGH_BY = {
  seed: "as the better seed",
  scores: "with the higher score",
  dice: "by a toss",
};

/** @type {Record<Entrant["status"], string>} */
export const STATUSES = {
  entered: "Not checked in",
  ready: "Checked in",
  absent: "Absent",
  withdrawn: "Withdrawn",
  disqualified: "Disqualified",
};

export const BRACKETS = {
  winners: "winners' bracket",
  losers: "losers' bracket",
  final: "grand final",
};

/** @param {{format: Format}} roundOrSettings */
export const isKnockout = ({ format }) => format in KNOCKOUTS;

/** Only the organiser can take them back. @param {Entrant} entrant */
export const isOut = ({ status }) => status === "withdrawn" || status === "disqualified";

/** @param {TournamentView} view */
export const roundsBegun = (view) =>
  Object.values(view.rounds).filter(({ phase }) => phase === "playing").length;

/** @param {Entrant} entrant @param {number} round */
export const sitsOut = (entrant, round) => entrant.sit_outs.find((one) => one.round === round);

/** @param {TournamentView} view @returns {Round | undefined} */
export const latestRound = (view) => Object.values(view.rounds).at(-1);

/** By table. A table's games come in order. @param {TournamentView} view @param {Round} [round] */
export const matchesIn = (view, round) =>
  Object.values(view.matches)
    .filter((match) => match.round === round?.number && !match.is_void)
    .sort((one, other) => one.table - other.table);

/** @param {TournamentMatch} match */
export const playersIn = ({ first, second }) => (second ? [first, second] : [first]);

/** A best-of-three's games as far as this one, or else this match alone.
 * @param {TournamentView} view @param {TournamentMatch} match @returns {TournamentMatch[]} */
export function gamesAt(view, match) {
  const before = view.matches[match.follows ?? 0];
  return before ? [...gamesAt(view, before), match] : [match];
}

/** A best-of-three's is with its last game. @param {TournamentMatch} match @returns {Result | null | undefined} */
export const resultOf = ({ game, overall, result }) => (game ? overall : result);

/** Their score, if there are any, or the games that they have won in a best-of-three.
 * @param {TournamentView} view @param {TournamentMatch} match @param {number} entrant */
export function figureOf(view, match, entrant) {
  const [{ game, overall, result }, seat] = [match, Number(entrant !== match.first)];
  if (!game) return result?.scores.some(Boolean) ? result.scores[seat] : undefined;
  if (overall) return overall.games[seat];
  const games = gamesAt(view, match).filter((one) => one.result);
  return games.length ? games.filter((one) => winnerOf(one) === entrant).length : undefined;
}

/** Its place in a double-elimination bracket. @param {TournamentView} view @param {TournamentMatch} match */
export const tieOf = (view, { round, table }) =>
  view.bracket?.find((tie) => tie.step === view.rounds[round].step && tie.table === table);

/** In the latest round. @param {TournamentView} view @param {number} entrant */
export const matchOf = (view, entrant) =>
  matchesIn(view, latestRound(view)).findLast((match) => playersIn(match).includes(entrant));

/** @param {TournamentView} view @param {Entrant["status"]} status */
export const entrantsWho = (view, status) =>
  Object.values(view.entrants).filter((entrant) => entrant.status === status);

/** @param {Entrant} one @param {Entrant} other */
export const byName = (one, other) => one.name.localeCompare(other.name, "en", { numeric: true });

/** @param {TournamentView} view */
export const openCases = (view) =>
  Object.entries(view.cases).filter(([, { dispute }]) => !dispute.ruling);

/** @param {TournamentView} view @param {number} entrant */
export const named = (view, entrant) => playerName(view.entrants[entrant], { isInLink: true });

/** @param {number} tables */
export const knockoutName = (tables) => LAST_ROUNDS[tables] ?? `Last ${2 * tables}`;

/** @param {Round} round */
export const roundName = ({ format, number, tables }) =>
  format === "knockout" ? knockoutName(tables.length) : `Round ${number}`;

/** @param {TournamentMatch} match */
export const placeOf = ({ round, table, game }) =>
  `round ${round}, table ${table}${game ? `, game ${game}` : ""}`;

/** @param {Result} result */
export const isByHand = ({ source }) => ["entered", "awarded", "corrected"].includes(source);

/** @param {TournamentMatch} match @param {Result | null} [result] by default, that of its one game */
export const winnerOf = (match, result = match.result) =>
  result?.through ?? { ...match, draw: null, neither: null }[result?.winner ?? "neither"];

/** Of a drawn knockout match: who goes through, and why.
 * @param {TournamentView} view @param {TournamentMatch} match */
export function afterDraw(view, match) {
  const [result, by] = [resultOf(match), match.through_by];
  if (result?.winner !== "draw" || !isKnockout(view.rounds[match.round])) return "";
  return by && result.through
    ? `${view.entrants[result.through].name} goes through ${THROUGH_BY[by]}.`
    : "It is played again.";
}

/** Those who are ready, but came too late for the Swiss round under way. @param {TournamentView} view */
export function unpaired(view) {
  const round = latestRound(view);
  if (round?.format !== "swiss" || round.phase !== "playing") return [];
  const paired = new Set(matchesIn(view, round).flatMap(playersIn));
  return entrantsWho(view, "ready").filter(
    (one) => !paired.has(one.number) && !sitsOut(one, round.number),
  );
}

/** Why the view has no `next`. @param {TournamentView} view */
export function obstacle(view) {
  const round = latestRound(view);
  if (round?.phase === "pairing") return "The pairings are being worked out.";
  if (round?.phase === "draft") {
    return view.is_paused
      ? "The tournament is paused. Resume it to begin the round."
      : RULING_FIRST;
  }
  const waiting = matchesIn(view, round).filter((match) => !match.result);
  if (waiting.length > NAMED_TABLES) return `Waiting for ${waiting.length} results.`;
  if (waiting.length) {
    const tables = waiting.map(({ table }) => table).join(", ");
    return `Waiting for ${waiting.length > 1 ? "tables" : "table"} ${tables}.`;
  }
  if (openCases(view).length) return RULING_FIRST;
  if (view.status === "open") return "To start, two entrants or more must be checked in.";
  return "The last battles are being closed.";
}
