// Browsing what there is to buy.

import { miniature } from "web/board/tokens.js";
import { searchField } from "web/ui/fields.js";
import { statList } from "web/ui/figures.js";
import { icon } from "web/ui/icons.js";
import { ruleLink } from "web/ui/rules.js";
import { tabs } from "web/ui/tabs.js";
import { capitalised, matches, signed } from "web/ui/words.js";
import { guard, html, nothing } from "web/vendor/libraries.js";

export const STATS = ["damage", "armor", "movement", "notoriety"];
/** What a unit can be given, by the field of a list that holds it. */
export const UPGRADES = ["gear", "perks", "abilities"];
/** Gear that is bought as a unit of its own. @param {Json} upgrade */
export const isUnit = (upgrade) => upgrade.for === "a unit";

/** @param {Json} entry */
const ruleOf = (entry) =>
  `${entry.group || isUnit(entry) ? "unit-" : entry.roll ? "theme-" : ""}${entry.id}`;

export class Catalogue {
  #search = "";
  #section = "";
  /** @type {Map<string, Json[]>} */
  #sections = new Map();
  #add;

  /** @param {Json} catalog @param {(unit: string) => void} add */
  constructor(catalog, add) {
    this.catalog = catalog;
    for (const unit of catalog.units) {
      const group = capitalised(unit.group);
      this.#sections.set(group, [...(this.#sections.get(group) ?? []), unit]);
    }
    this.#sections.set(
      "Gear",
      UPGRADES.flatMap((kind) => catalog[kind]),
    );
    this.#sections.set("Themes", [...catalog.themes, ...catalog.traits]);
    [this.#section] = this.#sections.has("Homebrew") ? ["Homebrew"] : this.#sections.keys();
    this.#add = add;
  }

  draw() {
    /** @param {string} section @param {string} search */
    const look = (section, search) => {
      [this.#section, this.#search] = [section, search];
    };
    return html`
      ${searchField("Search the catalogue", this.#search, (text) => look(this.#section, text), "Search names and abilities")}
      ${tabs("Sections", [...this.#sections.keys()], this.#section, (name) => look(name, ""))}
      <div class="entries" role="tabpanel" aria-label=${this.#section} tabindex="0">
        ${guard([this, this.#section, this.#search], () => this.#entries())}
      </div>`;
  }

  #entries() {
    /** @param {Json} entry @returns {string} */
    const words = ({ name, text = "", tags = [], abilities = [], gear = [] }) =>
      [name, text, ...tags, ...[...abilities, ...gear].map(words)].join(" ");
    const found = this.#search
      ? [...this.#sections.values()].flat().filter((entry) => matches(words(entry), this.#search))
      : (this.#sections.get(this.#section) ?? []);
    return found.length
      ? found.map((entry) => this.#entry(entry))
      : html`<p class="soft">Nothing has all of those words.</p>`;
  }

  /** @param {Json} entry */
  #entry(entry) {
    const { name, cost, text, group } = entry;
    const abilities = group ? [...entry.abilities, ...entry.gear] : [];
    const stats = STATS.filter((stat) => stat in entry).map((stat) => [
      ruleLink(stat, stat),
      group ? entry[stat] : signed(entry[stat]),
    ]);
    if (group) stats.push([ruleLink("range", "range"), entry.range ? `${entry.range}″` : "melee"]);
    return html`
      <article class="entry stack">
        <div class="row">
          ${group ? miniature({ side: 0, icon: entry.icon }) : nothing}
          <h3 class="grow">${ruleLink(ruleOf(entry), name)}</h3>
          ${cost === undefined ? nothing : html`<span class="pill">${ruleLink("cost", `${cost} BP`)}</span>`}
          ${
            group || isUnit(entry)
              ? html`<button class="small" aria-label="Add ${name}" @click=${() => this.#add(name)}>${icon("plus")} Add</button>`
              : nothing
          }
        </div>
        ${statList(stats)}
        ${group ? html`<p class="soft">${entry.size.join("×")} · ${entry.domain === "land" ? "land" : ruleLink(entry.domain, entry.domain)} · ${entry.tags.join(", ")}</p>` : nothing}
        ${text ? html`<p>${text}${entry.for && entry.for !== "any" && !isUnit(entry) ? ` For: ${entry.for}.` : ""}</p>` : nothing}
        ${entry.clashes ? html`<p class="soft">Clashes with ${entry.clashes}.</p>` : nothing}
        ${abilities.map((ability) => html`<p><b>${ruleLink(ability.id, ability.name)}.</b> ${ability.text}</p>`)}
      </article>`;
  }
}
