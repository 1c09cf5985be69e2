// The list's own fields and its lines of units, with each fault beside its cause.

import { isUnit, STATS, UPGRADES } from "web/army/catalogue.js";
import { menu, select, typed } from "web/ui/fields.js";
import { icon, iconButton } from "web/ui/icons.js";
import { problem } from "web/ui/problem.js";
import { ruleLink, ruleMark } from "web/ui/rules.js";
import { capitalised } from "web/ui/words.js";
import { html, live, nothing, repeat } from "web/vendor/libraries.js";

/** @import {Draft} from "web/army/draft.js" */

/** A value that a file brought is offered too, even if the catalogue lacks it.
 * @param {string} label @param {string} none @param {string[]} names
 * @param {string | undefined} value @param {(name: string) => void} pick */
function nameSelect(label, none, names, value, pick) {
  const all = value && !names.includes(value) ? [value, ...names] : names;
  return select(
    label,
    [["", none], ...all.map((name) => /** @type {[string, string]} */ ([name, capitalised(name)]))],
    value ?? "",
    pick,
  );
}

/** @param {Json[]} entries @returns {string[]} */
const namesOf = (entries) => entries.map(({ name }) => name);

/** @param {Draft} draft @param {Json} holder @param {string} field @param {string} label */
const textField = (draft, holder, field, label) => html`
  <label class="field"><span>${label}</span>
    <input .value=${live(holder[field] ?? "")}
      @input=${(/** @type {Event} */ event) => draft.set(holder, field, typed(event))}>
  </label>`;

/** @param {Draft} draft @param {Json} line @param {string} field @param {number} least @param {number} [most] */
const numberField = (draft, line, field, least, most) => html`
  <label class="field number"><span>${capitalised(field)}</span>
    <input type="number" min=${least} max=${most ?? nothing} placeholder=${field === "count" ? 1 : ""}
      .value=${live(String(line[field] ?? ""))}
      @input=${(/** @type {Event} */ event) => draft.set(line, field, typed(event))}>
  </label>`;

/** What follows the figures of its budget. @param {Draft} draft */
export const measure = ({ report: { size, cohesion } }) =>
  html`${ruleLink("cost", "BP")} <small>${capitalised(size)} · ${ruleLink("cohesion", "cohesion")} ${cohesion}</small>`;

/** @param {Draft} draft @param {Json} catalog */
export function roster(draft, catalog) {
  const { fields, report } = draft;
  /** @param {string} field @param {string} none @param {Json[]} entries */
  const one = (field, none, entries) =>
    nameSelect(capitalised(field), none, namesOf(entries), fields[field], (name) =>
      draft.set(fields, field, name),
    );
  /** @type {string[]} */
  const themes = fields.themes ?? [];
  const themeSelects = Array.from({ length: Math.max(2, themes.length) }, (_, n) =>
    nameSelect(`Theme ${n + 1}`, "None", ["roll", ...namesOf(catalog.themes)], themes[n], (name) =>
      draft.set(fields, "themes", themes.toSpliced(n, 1, name).filter(Boolean)),
    ),
  );
  const custom = () => draft.add("custom", Object.fromEntries(STATS.map((stat) => [stat, 2])));
  return html`
    <div class="fields many">
      ${textField(draft, fields, "name", "Army name")}
      ${one("size", "The smallest that fits", catalog.sizes)}
      ${one("faction", (!fields.faction && report.faction && `${report.faction}, by its leader`) || "None", catalog.factions)}${themeSelects}${one("trait", "None", catalog.traits)}
    </div>
    ${report.faults.filter(({ row }) => row === null).map((fault) => problem(fault.problem, "illegal_list"))}
    ${repeat(
      draft.units,
      (line) => line,
      (line, row) => unitLine(draft, catalog, line, row),
    )}
    <button @click=${custom}>${icon("plus")} Design a custom unit</button>`;
}

/** @param {Draft} draft @param {Json} catalog @param {Json} line @param {number} row */
function unitLine(draft, catalog, line, row) {
  const { costs, faults, custom } = draft.report;
  const isCustom = line.unit === "custom";
  const printed = catalog.units.find((/** @type {Json} */ { name }) => name === line.unit);
  const hasDomain = isCustom || line.domain || printed?.tags.includes("land-or-sea");
  /** @param {string} field @param {string} none @param {string[]} names */
  const one = (field, none, names) =>
    nameSelect(capitalised(field), none, names, line[field], (name) =>
      draft.set(line, field, name),
    );
  return html`
    <article class="line stack" aria-label=${line.unit}>
      <div class="row">
        <h3 class="grow">${ruleLink(`unit-${printed?.id}`, capitalised(line.unit ?? "no unit"))}</h3>
        ${typeof costs[row] === "number" ? html`<span class="pill">${costs[row]} BP each</span>` : nothing}
        ${iconButton("close", `Remove ${line.unit}`, () => draft.remove(row))}
      </div>
      <div class="line-fields">
        ${numberField(draft, line, "count", 1)}${textField(draft, line, "name", "Name")}
        ${upgradeSelect(draft, catalog, line, draft.isChecked ? draft.report.upgrades[row] : undefined)}
        ${isCustom ? one("kind", "Soldier", custom.kinds.slice(1)) : nothing}
        ${hasDomain ? one("domain", "The usual", custom.domains) : nothing}
        ${STATS.filter((stat) => isCustom || stat in line).map((stat) => numberField(draft, line, stat, 0, custom[stat]))}
      </div>
      ${bought(draft, catalog, line)}
      ${faults.filter((fault) => fault.row === row).map((fault) => problem(fault.problem, "illegal_list"))}
    </article>`;
}

/** @param {Draft} draft @param {Json} catalog @param {Json} line
 * @param {string[] | undefined} fitting undefined until the server has said */
function upgradeSelect(draft, catalog, line, fitting) {
  /** @type {[() => void, string][]} */
  const upgrades = UPGRADES.flatMap((kind) =>
    catalog[kind]
      .filter(
        (/** @type {Json} */ upgrade) =>
          !isUnit(upgrade) && (fitting?.includes(upgrade.id) ?? true),
      )
      .map((/** @type {Json} */ { name, cost }) => [
        () => draft.set(line, kind, [...(line[kind] ?? []), name]),
        `${capitalised(kind)}: ${name}, ${cost} BP`,
      ]),
  );
  return menu("Give it", "Gear, perk or ability…", upgrades);
}

/** @param {Draft} draft @param {Json} catalog @param {Json} line */
function bought(draft, catalog, line) {
  const chips = UPGRADES.flatMap((kind) => {
    /** @type {string[]} */
    const names = line[kind] ?? [];
    return names.map((name, n) => {
      const { id, text } =
        catalog[kind].find((/** @type {Json} */ upgrade) => upgrade.name === name) ?? {};
      return html`
        <button class="small" title=${text ?? nothing} aria-label="Take away ${name}"
          @click=${() => draft.set(line, kind, names.toSpliced(n, 1))}>${name} ${icon("close")}</button>${ruleMark(id)}`;
    });
  });
  return chips.length ? html`<div class="row wrap">${chips}</div>` : nothing;
}
