// What the builders of armies and of decks share: the open draft, its pack, and the toolbar.

import { Draft } from "web/army/draft.js";
import { PackChoice } from "web/site/pack-choice.js";
import {
  allArmies,
  armyLabel,
  BUILDERS,
  buildingFor,
  chooseArmy,
  dropArmy,
  saveArmy,
} from "web/site/saved-armies.js";
import { attempt, confirmed, toast } from "web/ui/dialogs.js";
import { fileButton, menu } from "web/ui/fields.js";
import { icon } from "web/ui/icons.js";
import { problem } from "web/ui/problem.js";
import { redraw } from "web/ui/render.js";
import { useRules } from "web/ui/rules.js";
import { device } from "web/ui/storage.js";
import { counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @import {Army} from "web/site/saved-armies.js" */
/**
 * `rule` is the entry that says what is legal. `ready` lists the examples, by name and label.
 * @typedef {{ruleset: string, noun: string, rule: string, blank: Json,
 *   ready: (catalog: Json) => [string, string][]}} Builder
 */

export class Workbench {
  draft = /** @type {Draft} */ (/** @type {unknown} */ (undefined));
  /** With the draft's pack in it. @type {Json} */
  catalog = {};
  #battle = buildingFor();
  #session;
  #builder;
  #packs;

  /** @param {Session} session @param {Builder} builder */
  constructor(session, builder) {
    this.#session = session;
    this.#builder = builder;
    this.#packs = new PackChoice(session, builder.ruleset);
  }

  async start() {
    const { ruleset } = this.#builder;
    useRules(ruleset, await this.#session.reference(ruleset), () => this.#packs.texts);
    await this.#packs.use(this.#battle?.pack);
    const last = this.#battle ? undefined : this.#mine[0];
    await this.#edit(this.#reopen(last).catch(() => this.#reopen(undefined)));
    const catchUp = () => attempt(this.#catchUp());
    device.watch("armies", catchUp);
    // A tab that was asleep is not told of what changed meanwhile.
    document.addEventListener("visibilitychange", catchUp);
    return this;
  }

  get #mine() {
    return allArmies().filter(({ ruleset }) => ruleset === this.#builder.ruleset);
  }

  /** @param {string | Json} text */
  #open(text) {
    return Draft.open(this.#session, this.#builder.ruleset, text, this.#packs.pack);
  }

  /** @param {Army | undefined} army */
  #reopen(army) {
    return army ? Draft.reopen(this.#session, army) : this.#open(this.#builder.blank);
  }

  /** @param {Promise<Draft>} opening */
  async #edit(opening) {
    const draft = await opening;
    if (!this.draft || draft.pack !== this.draft.pack) await this.#usePackOf(draft);
    this.draft = draft;
    redraw();
  }

  async #catchUp() {
    const [{ draft }, { pack }] = [this, this.draft];
    await draft.catchUp();
    if (draft === this.draft && draft.pack !== pack) await this.#usePackOf(draft);
    redraw();
  }

  /** @param {Draft} draft */
  async #usePackOf({ ruleset, pack }) {
    await this.#packs.use(pack);
    this.catalog = await this.#session.query(ruleset, "catalog", { pack });
  }

  /** @param {Promise<void>} choosing */
  async #repack(choosing) {
    await choosing;
    const [{ draft }, { pack }] = [this, this.#packs];
    if (pack === draft.pack) return redraw();
    this.catalog = await this.#session.query(draft.ruleset, "catalog", { pack });
    draft.pack = pack;
    await draft.changed();
  }

  /** One that comes from a file is kept as a new one, unless it is kept already.
   * @param {string} text */
  async #adopt(text) {
    const loaded = await this.#open(text);
    const same = this.#mine.find(
      (army) =>
        army.isChecked !== false && army.text === loaded.report.text && army.pack === loaded.pack,
    );
    const opened = same ? await this.#reopen(same) : loaded;
    opened.unread = loaded.report.unread;
    if (same) toast(`You already have ${same.name}, so that is opened.`);
    else await loaded.changed();
    return opened;
  }

  /** @param {string} name */
  async #example(name) {
    const { text } = await this.#session.query(this.#builder.ruleset, "example", { name });
    return this.#adopt(text);
  }

  async #discard() {
    const { id, name } = this.draft;
    if (!(await confirmed(`Delete ${name}?`, "Files that you saved are not touched.", "Delete")))
      return;
    dropArmy(id);
    attempt(this.#edit(this.#reopen(this.#mine[0])));
  }

  #fight() {
    const [{ draft }, log] = [this, this.#battle?.log];
    if (!log && !draft.isLegal) return nothing;
    if (!log)
      return html`<a class="button primary" href="/?play=${draft.ruleset}&army=${draft.id}">Fight with it</a>`;
    return draft.isLegal
      ? html`<a class="button primary" href="/battles/${log}" @click=${() => chooseArmy(log, draft.report.text)}>Bring it to the battle</a>`
      : html`<a class="button" href="/battles/${log}">Back to the battle</a>`;
  }

  toolbar() {
    const [{ ruleset, noun, rule, ready }, session] = [this.#builder, this.#session];
    /** @param {() => Promise<Draft>} open @param {string} label @returns {[() => void, string]} */
    const item = (open, label) => [() => attempt(this.#edit(open())), label];
    const lists = [
      item(() => this.#reopen(undefined), `A new, empty ${noun}`),
      ...this.#mine.map((army) => item(() => this.#reopen(army), `Mine: ${armyLabel(army)}`)),
      ...ready(this.catalog).map(([name, label]) =>
        item(() => this.#example(name), `Ready-made: ${label}`),
      ),
    ];
    /** @param {File} file */
    const load = async (file) => this.#adopt(await session.readText(file));
    return html`
      <div class="toolbar">
        ${menu(`Open a ${noun}`, "Open…", lists)}
        ${fileButton("Load a file", (file) => attempt(this.#edit(load(file))))}
        <button @click=${() => attempt(saveArmy(session, this.draft))}>${icon("download")} Save as a file</button>
        <button @click=${() => this.#discard()}>Delete</button>
        <a class="button" href="/rules/${ruleset}#${rule}">Rules</a>
        ${Object.entries(BUILDERS).map(([id, page]) => (id === ruleset || this.#battle ? nothing : html`<a class="button" href=${page?.[0]}>${page?.[1]}</a>`))}
        ${this.#packs.draw((choosing) => attempt(this.#repack(choosing)))}
        ${this.#fight()}
      </div>`;
  }

  /** @param {unknown} measure what is counted */
  budget(measure) {
    const { report, isLegal, isChecked } = this.draft;
    const { cost, budget, faults } = report;
    const word = !isChecked ? "Checking…" : isLegal ? "Legal" : counted(faults.length, "fault");
    return html`
      <div class="budget ${isLegal ? "good" : "bad"}" role="status">
        <div class="row">
          <b class="grow">${cost} of ${budget} ${measure}</b>
          <span class="pill">${icon(isLegal ? "check" : "alert")} ${word}</span>
        </div>
        <span class="meter"><i .style=${`width: ${Math.min(100, (100 * cost) / budget)}%`}></i></span>
      </div>`;
  }

  problems() {
    const { error, unread } = this.draft;
    return [problem(error), unread.map((text) => problem(`Left out of the file: ${text}`))];
  }
}
