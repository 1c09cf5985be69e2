// The fields of a deed: players, matches, sheets and lists.

import {
  filledCells,
  fullName,
  matchesOf,
  matchesUnderWay,
  matchName,
  places,
} from "web/campaign/view.js";
import { savedLists } from "web/site/saved-armies.js";
import { fileButton, tick } from "web/ui/fields.js";
import { FormFields } from "web/ui/form-fields.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Trying} from "web/ui/forms.js" */

/** Those that can go in a field. With no entrant, it is one of the organiser's deeds.
 * @param {Field} field @param {CampaignView} view @param {number} [entrant] */
export function sheetsFor({ kind, of }, view, entrant) {
  /** @param {Sheet} sheet */
  const isFit = ({ owner, lent_to: lentTo, absence }) =>
    entrant === owner
      ? kind === "sheet" || !absence
      : kind === "sheets" && entrant === lentTo && !absence;
  return Object.values(view.sheets)
    .filter((sheet) => !sheet.match && (!of || sheet.kind === of))
    .filter((sheet) => !entrant || (!sheet.is_gone && isFit(sheet)));
}

/** @param {Field} field @param {CampaignView} view @param {number} [entrant]
 * @returns {[unknown, string][] | undefined} */
export function choicesFor(field, view, entrant) {
  switch (field.kind) {
    case "choice":
      return field.choices ?? [];
    case "entrant":
      return Object.values(view.entrants)
        .filter(({ number }) => number !== entrant)
        .map(({ number, name }) => [number, name]);
    case "match":
      return (entrant ? matchesOf(view, entrant) : matchesUnderWay(view)).map((match) => [
        match.number,
        matchName(view, match),
      ]);
    case "sheet":
    case "sheets":
      return sheetsFor(field, view, entrant).map((sheet) => [
        sheet.id,
        sheet.owner === entrant ? sheet.name : fullName(view, sheet),
      ]);
  }
}

export class DeedFields extends FormFields {
  /** Set by the dialog, which shows why a file cannot be read. @type {Trying} */
  trying = async () => {};
  /** Lists from files, and those saved in this browser. @type {[string, string][]} */
  #lists;
  #live;
  #entrant;
  #given;

  /** What is `given` is not asked for.
   * @param {CampaignUser["live"]} live @param {Form} deed @param {number | undefined} entrant @param {Json} given */
  constructor(live, deed, entrant, given) {
    super(deed);
    this.#live = live;
    this.#entrant = entrant;
    this.#given = given;
    this.#lists = savedLists(live.view.ruleset);
    Object.assign(this.values, given);
    for (const field of this.blanks.filter((one) => !one.is_optional && !(one.name in given))) {
      const [only, other] = choicesFor(field, live.view, entrant) ?? [];
      if (only && !other) this.values[field.name] = field.kind === "sheets" ? [only[0]] : only[0];
    }
  }

  /** @param {Field} field @returns {[unknown, string][] | undefined} */
  choices(field) {
    const { view } = this.#live;
    if (field.kind === "file") return [...this.#lists, ...(field.choices ?? [])];
    if (this.type === "correct" && field.name === "field") {
      const fields = view.correctable[view.sheets[this.values.sheet]?.kind] ?? [];
      return field.choices?.filter(([name]) => fields.includes(String(name)));
    }
    return field.name === "ground" ? this.#grounds(field) : choicesFor(field, view, this.#entrant);
  }

  /** A place on the map is named with its holder, unless it cannot be fought over.
   * @param {Field} field @returns {[unknown, string][]} */
  #grounds({ choices = [] }) {
    const { view } = this.#live;
    return choices.flatMap(([ground, name]) => {
      const place = places(view).find((one) => one.name === name);
      if (place && (place.match || place.owner === this.#entrant)) return [];
      return [[ground, place ? fullName(view, place) : name]];
    });
  }

  /** @param {Field} field */
  isWide(field) {
    return this.blanks.length <= 3 || field.kind === "file" || super.isWide(field);
  }

  /** What was picked may have stopped being a choice while the form was open. @param {Field} field */
  value(field) {
    const [value, choices] = [super.value(field), this.choices(field)];
    if (!choices || field.name in this.#given) return value;
    const isOffered = (/** @type {unknown} */ picked) => choices.some(([one]) => one === picked);
    if (field.kind !== "sheets") return isOffered(value) ? value : undefined;
    // They go as they are, to be refused: with none, others might be sent in their place.
    return value?.length ? value : undefined;
  }

  /** @param {Field} field */
  field(field) {
    if (field.name in this.#given) return nothing;
    if (field.kind === "sheets") return this.#party(field);
    if (field.kind !== "file") return super.field(field);
    const button = fileButton("Use a list file…", (file) => this.trying(this.#load(field, file)));
    return html`${super.field(field)}<div class="whole">${button}</div>`;
  }

  /** @param {Field} field @param {File} file */
  async #load(field, file) {
    // The line break marks it as a file's text, however short.
    const text = `${await this.#live.session.readText(file)}\n`;
    this.#lists = [[text, `File: ${file.name}`], ...this.#lists.filter(([one]) => one !== text)];
    this.set(field, text);
  }

  /** @param {Field} field */
  #party(field) {
    const { view } = this.#live;
    /** @type {() => number[]} */
    const picked = () => this.values[field.name] ?? [];
    const free = sheetsFor(field, view, this.#entrant).map(({ id }) => id);
    const ids = [...new Set([...free, ...picked()])].sort((one, other) => one - other);
    const row = (/** @type {Sheet} */ sheet) => {
      const name = sheet.owner === this.#entrant ? sheet.name : fullName(view, sheet);
      const gist = filledCells(sheet).filter(([, value]) => value !== 0);
      const label = html`<bdi>${name}</bdi>
        <small>${gist.map((cell) => cell.join(" ")).join(" · ")}</small>`;
      return tick(label, picked().includes(sheet.id), (isOn) => {
        const rest = picked().filter((id) => id !== sheet.id);
        this.set(field, isOn ? [...rest, sheet.id] : rest);
      });
    };
    return html`
      <fieldset class="ticks party whole"><legend>${field.label}</legend>
        ${ids.length ? ids.map((id) => row(view.sheets[id])) : html`<p class="soft">None is fit and free.</p>`}
      </fieldset>`;
  }
}
