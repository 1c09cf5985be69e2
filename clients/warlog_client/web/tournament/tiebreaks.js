// The tie-breaks' names. Each is worked out in the engine's tournament/tiebreaks.py.

/** @type {Record<string, string>} */
export const TIEBREAKS = {
  buchholz: "Buchholz",
  sonneborn_berger: "Sonneborn-Berger",
  head_to_head: "Head to head",
  game_difference: "Game difference",
  margin: "Margin",
};
