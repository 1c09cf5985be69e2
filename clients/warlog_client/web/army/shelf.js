// The army lists that this browser keeps.
import { recall, remember } from "../ui/storage.js";

/** @import {Json} from "../types.js" */
/**
 * @typedef {{id: string, ruleset: string, name: string, fields: Json, text: string, cost: number,
 *   size: string, isLegal: boolean}} Army
 */

/** The one last changed comes first. @returns {Army[]} */
export const allArmies = () => recall("armies") ?? [];

/** Those fit to bring to a battle. @param {string} ruleset */
export const savedArmies = (ruleset) =>
  allArmies().filter((army) => army.ruleset === ruleset && army.isLegal);

/** @param {{name: string, cost: number}} army */
export const armyLabel = ({ name, cost }) => `${name}, ${cost} BP`;

/** The same, as texts to choose among. @param {string} ruleset @returns {[string, string][]} */
export const savedLists = (ruleset) =>
  savedArmies(ruleset).map((army) => [army.text, `Saved: ${armyLabel(army)}`]);

/** @param {string} id */
const without = (id) => allArmies().filter((army) => army.id !== id);

/** False if the browser has no room. @param {Army} army */
export const keepArmy = (army) => remember("armies", [army, ...without(army.id)]);

/** @param {string} id */
export const dropArmy = (id) => remember("armies", without(id));

/** Holds a list until its battle asks for one. @param {string} log @param {string} text */
export const chooseArmy = (log, text) => remember("chosen", { ...recall("chosen"), [log]: text });

/** @param {string} log @returns {string | undefined} */
export function takeChosenArmy(log) {
  const { [log]: text, ...rest } = recall("chosen") ?? {};
  if (text) remember("chosen", rest);
  return text;
}
