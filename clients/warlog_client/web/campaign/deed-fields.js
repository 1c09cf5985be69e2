// The fields of a deed: players, matches, sheets and lists.

import {
  filledCells,
  fullName,
  matchesOf,
  matchesUnderWay,
  matchName,
  places,
} from "web/campaign/view.js";
import { fittingLists } from "web/hosted/lists.js";
import { Trials } from "web/hosted/trials.js";
import { savedLists } from "web/site/saved-armies.js";
import { fileButton, tick } from "web/ui/fields.js";
import { FormFields } from "web/ui/form-fields.js";
import { problem } from "web/ui/problem.js";
import { redraw } from "web/ui/render.js";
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
  /** From files, saved in this browser, and ready-made. @type {[string, string][]} */
  #lists = [];
  /** @type {unknown} */
  #listsLeftOut = nothing;
  /** The server's latest word on what is filled in. @type {Trial} */
  #trial = { choices: {}, most: {} };
  #trials;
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
    this.#trials = new Trials(live, true);
    Object.assign(this.values, given);
    for (const field of this.fields.filter((one) => one.kind === "sheets" && !one.is_optional)) {
      const [only, other] = sheetsFor(field, live.view, entrant);
      if (only && !other) this.values[field.name] = [only.id];
    }
  }

  /** Learns what to offer, before it is first drawn. */
  async prepare() {
    const file = this.fields.find(({ kind }) => kind === "file");
    if (file) {
      const ready = /** @type {[string, string][]} */ (file.choices ?? []);
      const all = [...savedLists(this.#live.view.ruleset), ...ready];
      const bringing = (/** @type {string} */ text) => ({ ...this.#command, [file.name]: text });
      const { offered, note } = await fittingLists(this.#live, all, bringing);
      [this.#lists, this.#listsLeftOut] = [offered, note];
    } else if (this.#isTried) {
      [this.#trial] = await this.#trials.ask([this.#command]);
    }
  }

  /** A correction, or a list from a file, is judged when it is sent. */
  get #isTried() {
    return this.type !== "correct" && this.fields.every(({ kind }) => kind !== "file");
  }

  /** As far as it is picked. What is typed would change with each key. */
  get #command() {
    const picked = this.fields.filter(
      (one) => one.choices?.length || !["text", "number"].includes(one.kind),
    );
    const values = Object.fromEntries(picked.map((field) => [field.name, this.value(field)]));
    return { type: this.type, entrant: this.#entrant, ...values };
  }

  draw() {
    const trial = this.#isTried ? this.#trials.of(this.#command) : undefined;
    if (trial && trial !== this.#trial) {
      this.#trial = trial;
      // It may have left one choice, or ruled out one that was made.
      redraw();
    }
    return [super.draw(), problem(trial?.refusal?.message ?? "")];
  }

  /** @param {Field} field @param {unknown} value */
  #allows({ name }, value) {
    return this.#trial.choices[name]?.includes(value) ?? true;
  }

  /** With what the rules now make of it. @param {Field} field @returns {Field} */
  #narrowed(field) {
    const isList = !["text", "sheets"].includes(field.kind);
    const isOptional = field.is_optional && (!isList || this.#allows(field, null));
    return { ...field, is_optional: isOptional, most: this.#trial.most[field.name] ?? field.most };
  }

  /** @param {Field} field @returns {[unknown, string][] | undefined} */
  choices(field) {
    return this.#allChoices(field)?.filter(([value]) => this.#allows(field, value));
  }

  /** @param {Field} field @returns {[unknown, string][] | undefined} */
  #allChoices(field) {
    const { view } = this.#live;
    if (field.kind === "file") return this.#lists;
    if (this.type === "correct" && field.name === "field") {
      const fields = view.correctable[view.sheets[this.values.sheet]?.kind] ?? [];
      return field.choices?.filter(([name]) => fields.includes(String(name)));
    }
    return field.name === "ground" ? this.#grounds(field) : choicesFor(field, view, this.#entrant);
  }

  /** A place on the map is named with its holder.
   * @param {Field} field @returns {[unknown, string][]} */
  #grounds({ choices = [] }) {
    const { view } = this.#live;
    return choices.map(([ground, name]) => {
      const place = places(view).find((one) => one.name === name);
      return [ground, place ? fullName(view, place) : name];
    });
  }

  /** @param {Field} field */
  isWide(field) {
    return (
      this.fields.length <= 3 || ["file", "choice"].includes(field.kind) || super.isWide(field)
    );
  }

  /** What was picked may have stopped being a choice while the form was open. @param {Field} field */
  value(field) {
    const [value, choices] = [super.value(field), this.choices(field)];
    if (!choices || field.name in this.#given) return value;
    // They go as they are, to be refused: with none, others might be sent in their place.
    if (field.kind === "sheets") return value?.length ? value : undefined;
    if (choices.some(([one]) => one === value)) return value;
    return choices.length === 1 && !this.#narrowed(field).is_optional ? choices[0][0] : undefined;
  }

  /** @param {Field} field */
  field(field) {
    if (field.name in this.#given) return nothing;
    if (field.kind === "sheets") return this.#party(field);
    if (field.kind === "text" && field.choices?.length) return this.#several(field, field.choices);
    if (field.kind !== "file") return super.field(this.#narrowed(field));
    const button = fileButton("Use a list file…", (file) => this.trying(this.#load(field, file)));
    return html`${super.field(field)}<div class="whole stack">${this.#listsLeftOut}<div>${button}</div></div>`;
  }

  /** @param {Field} field @param {File} file */
  async #load(field, file) {
    // The line break marks it as a file's text, however short.
    const text = `${await this.#live.session.readText(file)}\n`;
    this.#lists = [[text, `File: ${file.name}`], ...this.#lists.filter(([one]) => one !== text)];
    this.set(field, text);
  }

  /** @param {Field} field @param {[unknown, string][]} choices */
  #several(field, choices) {
    /** @type {unknown[]} */
    const picked = this.value(field)?.split(",") ?? [];
    const rows = choices
      .filter(([id]) => picked.includes(id) || this.#allows(field, id))
      .map(([id, label]) =>
        tick(label, picked.includes(id), (isOn) =>
          this.set(field, (isOn ? [...picked, id] : picked.filter((one) => one !== id)).join(",")),
        ),
      );
    return rows.length
      ? html`<details class="whole"><summary>${field.label}${picked.length ? `: ${picked.length}` : ""}</summary>
          <fieldset class="ticks party" aria-label=${field.label}>${rows}</fieldset></details>`
      : nothing;
  }

  /** @param {Field} field */
  #party(field) {
    const { view } = this.#live;
    /** @type {() => number[]} */
    const picked = () => this.values[field.name] ?? [];
    const free = sheetsFor(field, view, this.#entrant).map(({ id }) => id);
    const ids = [...new Set([...free, ...picked()])].sort((one, other) => one - other);
    const isBarred = (/** @type {number} */ id) =>
      !picked().includes(id) && !this.#allows(field, id);
    const row = (/** @type {Sheet} */ sheet) => {
      const name = sheet.owner === this.#entrant ? sheet.name : fullName(view, sheet);
      const gist = filledCells(sheet).filter(([, value]) => value !== 0);
      const label = html`<bdi>${name}</bdi>
        <small>${gist.map((cell) => cell.join(" ")).join(" · ")}</small>`;
      /** @param {boolean} isOn */
      const set = (isOn) => {
        const rest = picked().filter((id) => id !== sheet.id);
        this.set(field, isOn ? [...rest, sheet.id] : rest);
      };
      return tick(label, picked().includes(sheet.id), set, isBarred(sheet.id));
    };
    return html`
      <fieldset class="ticks party whole"><legend>${field.label}</legend>
        ${ids.length ? ids.map((id) => row(view.sheets[id])) : html`<p class="soft">None is fit and free.</p>`}
        ${ids.some(isBarred) ? html`<p class="soft">Those in grey cannot go to this battle with those that are ticked.</p>` : nothing}
      </fieldset>`;
  }
}
