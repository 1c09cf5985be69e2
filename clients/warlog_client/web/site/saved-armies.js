// The army lists that this browser keeps.
import { saveFile } from "web/ui/sharing.js";
import { device, recall, remember } from "web/ui/storage.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/**
 * @typedef {{id: string, ruleset: string, name: string, fields: Json, text: string, cost: number,
 *   size?: string, measure?: string, pack?: string | Json, isLegal: boolean,
 *   isChecked?: boolean}} Army
 */

/** The one last changed comes first. @returns {Army[]} */
export const allArmies = () => device.recall("armies") ?? [];

/** It has no unit, or no card. @param {Army} army */
export const isBlank = ({ fields }) => !Object.keys(fields.units ?? fields.cards ?? {}).length;

/** What an edit changes, as text to compare. @param {Pick<Army, "fields" | "pack">} [army] */
export const contentOf = (army) => army && JSON.stringify([army.fields, army.pack]);

/** Those fit to bring to a battle. @param {string} ruleset */
export const savedArmies = (ruleset) =>
  allArmies().filter((army) => army.ruleset === ruleset && army.isLegal);

/** @param {{name: string, cost: number, measure?: string}} army */
export const armyLabel = ({ name, cost, measure = "BP" }) => `${name}, ${cost} ${measure}`;

/** The page of the builder for a game, if it has one. @type {Record<string, [string, string] | undefined>} */
export const BUILDERS = { damn: ["/armies", "Armies"], penance: ["/decks", "Decks"] };

/** The same, as texts to choose among. @param {string} ruleset @returns {[string, string][]} */
export const savedLists = (ruleset) =>
  savedArmies(ruleset)
    .filter((army) => !army.pack)
    .map((army) => [army.text, `Saved: ${armyLabel(army)}`]);

/** @param {string} id */
export const keptArmy = (id) => allArmies().find((army) => army.id === id);

/** As a file. @param {Session} session @param {Pick<Army, "ruleset" | "name" | "fields" | "pack">} army */
export async function saveArmy(session, { ruleset, name, fields, pack }) {
  const { text } = await session.query(ruleset, "draft", { text: fields, pack });
  saveFile(`${name.replace(/^[^\p{L}\p{N}]*$/u, "army")}.toml`, [text]);
}

/** Prices those that were last edited while the server was away. @param {Session} session */
export async function checkArmies(session) {
  for (const { id, ruleset, fields, pack } of allArmies().filter(
    (one) => !one.isLegal && !one.isChecked,
  )) {
    const report = await session
      .query(ruleset, "draft", { text: fields, pack })
      .catch(() => undefined);
    if (!report || contentOf(keptArmy(id)) !== contentOf({ fields, pack })) continue;
    const { text, cost, size, faults } = report;
    const found = { text, cost, size, isLegal: faults.length === 0, isChecked: true };
    device.remember(
      "armies",
      allArmies().map((army) => (army.id === id ? { ...army, ...found } : army)),
    );
  }
}

/** So that none seems to be lost. @param {string} ruleset */
export function illegalArmies(ruleset) {
  const names = allArmies()
    .filter((army) => army.ruleset === ruleset && !army.isLegal && !isBlank(army))
    .map(({ name }) => name);
  return names.length
    ? html`<p class="soft whole">Not offered until legal: <bdi>${names.join(", ")}</bdi>. See
        <a class="plain-link" href=${BUILDERS[ruleset]?.[0]}>${BUILDERS[ruleset]?.[1]}</a>.</p>`
    : nothing;
}

/** @param {string} id */
const without = (id) => allArmies().filter((army) => army.id !== id);

/** False if the browser has no room. @param {Army} army */
export const keepArmy = (army) => device.remember("armies", [army, ...without(army.id)]);

/** @param {string} id */
export const dropArmy = (id) => device.remember("armies", without(id));

/** Holds a list until its battle asks for one. @param {string} log @param {string} text */
export const chooseArmy = (log, text) => remember("chosen", { ...recall("chosen"), [log]: text });

/** @param {string} log @returns {string | undefined} */
export function takeChosenArmy(log) {
  const { [log]: text, ...rest } = recall("chosen") ?? {};
  if (text) remember("chosen", rest);
  return text;
}

/** Goes to the builder, with the pack of a battle to come back to. @param {string} log @param {View} view */
export function buildFor(log, { ruleset, pack }) {
  remember("building", { log, pack });
  location.assign(`${BUILDERS[ruleset]?.[0]}?battle=${log}`);
}

/** The battle that the builder was opened from. @returns {{log: string, pack?: Json} | undefined} */
export function buildingFor() {
  const battle = recall("building");
  return battle?.log === new URLSearchParams(location.search).get("battle") ? battle : undefined;
}
