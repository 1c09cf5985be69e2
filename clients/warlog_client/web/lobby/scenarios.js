// A new battle's scenario: one of the ruleset's, or a scenario or map from a file.

import { faultList } from "web/ui/faults.js";
import { fileButton, select } from "web/ui/fields.js";
import { sideMark } from "web/ui/sides.js";
import { counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @typedef {"scenario" | "map"} Kind */

export class Scenarios {
  /** A file's `id` is its text. @type {Record<Kind, ScenarioSummary[]>} */
  #known;
  /** @type {import("web/ui/faults.js").RefusedFile | undefined} */
  #refused;
  #session;
  #ruleset;
  #takesMaps;

  /** @param {Session} session @param {Game} game */
  constructor(session, game) {
    this.#session = session;
    this.#ruleset = game.id;
    this.#takesMaps = game.form.files?.includes("map");
    this.#known = { scenario: game.form.scenarios ?? [], map: [] };
  }

  /** @param {Kind} kind @param {Json} options */
  chosen(kind, options) {
    return this.#known[kind].find(({ id }) => id === options[kind]);
  }

  /** The options that those chosen leave no say in. @param {Json} options */
  decided(options) {
    const byScenario = this.chosen("scenario", options)?.decides ?? [];
    const byMap = byScenario.includes("map") ? [] : (this.chosen("map", options)?.decides ?? []);
    return [...byScenario, ...byMap.filter((name) => name !== "map")];
  }

  /** With the maps from files among its choices, if it is the map's. @param {Field} field @returns {Field} */
  widened(field) {
    /** @type {[unknown, string][]} */
    const files = this.#known.map.map(({ id, name }) => [id, name]);
    return field.name === "map"
      ? { ...field, choices: [...(field.choices ?? []), ...files] }
      : field;
  }

  /** Checks a file and keeps it. With faults, it keeps those to show instead.
   * @param {File} file @returns {Promise<{kind: Kind, id: string} | undefined>} */
  async load(file) {
    this.#refused = undefined;
    const text = await this.#session.readText(file);
    const report = await this.#session.query(this.#ruleset, "scenario", { text });
    if (!report.playable) {
      this.#refused = { file: file.name, faults: report.faults };
      return undefined;
    }
    /** @type {Kind} */
    const kind = report.kind;
    const name = `${report.name} (${file.name})`;
    const others = this.#known[kind].filter((one) => one.id !== text && one.name !== name);
    this.#known[kind] = [...others, { ...report, id: text, name }];
    return { kind, id: text };
  }

  /** It goes in a `.fields` grid. @param {Json} options @param {(id: string | undefined) => void} pick */
  field(options, pick) {
    if (this.#known.scenario.length === 0) return nothing;
    /** @type {[string | undefined, string][]} */
    const choices = this.#known.scenario.map(({ id, name }) => [id, name]);
    choices.unshift([undefined, "None"]);
    /** @param {string | undefined} id */
    const choose = (id) => {
      this.#refused = undefined;
      pick(id);
    };
    return html`<div class="whole">${select("Scenario", choices, options.scenario, choose)}</div>`;
  }

  /** @param {(file: File) => void} take */
  upload(take) {
    const kinds = this.#known.scenario.length ? "scenario or map" : this.#takesMaps && "map";
    return kinds ? [fileButton(`Use a ${kinds} file…`, take), faultList(this.#refused)] : nothing;
  }
}

/** @param {ScenarioSummary} scenario */
export const briefing = ({ text, roles }) => html`
  <section class="briefing" aria-label="Briefing">
    <p>${text}</p>
    ${roles.map(
      ({ name, objective, units }, side) => html`
        <div>
          <h3>${sideMark(side)} <bdi>${name}</bdi> <small>${units ? counted(units, "unit") : "brings an army"}</small></h3>
          <p class="soft">${objective}</p>
        </div>`,
    )}
  </section>`;
