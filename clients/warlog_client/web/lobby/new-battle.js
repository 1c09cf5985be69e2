// The form for a new battle. Its fields, and the map that they give, come from the ruleset.

import { thumbnail } from "web/board/thumbnail.js";
import { ArmyChoice } from "web/lobby/army-choice.js";
import { briefing, Scenarios } from "web/lobby/scenarios.js";
import { Seating } from "web/lobby/seating.js";
import { randomHex } from "web/proof/bytes.js";
import { nameField } from "web/site/identity.js";
import { PackChoice } from "web/site/pack-choice.js";
import { chooseArmy } from "web/site/saved-armies.js";
import { clockFields, witnessField } from "web/ui/clock-fields.js";
import { openDialog } from "web/ui/dialogs.js";
import { durationField } from "web/ui/duration-field.js";
import { folded, select, textField } from "web/ui/fields.js";
import { optionField } from "web/ui/form-fields.js";
import { RefusableForm } from "web/ui/forms.js";
import { redraw } from "web/ui/render.js";
import { useRules } from "web/ui/rules.js";
import { recall, remember } from "web/ui/storage.js";
import { html, keyed, nothing, repeat } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */

const REFEREEING =
  "You will see everything and can change the table. Players are told so before they sit.";
/** @type {[string, string][]} */
const AUDIENCES = [
  ["open", "Anyone may join or watch"],
  ["public", "Join by link; anyone may watch"],
  ["unlisted", "Join by link; not listed"],
  ["private", "Private: only by link"],
];

/** It is filled in as it last was, unless a link says what it is for.
 * @param {Session} session @param {Game} game
 * @param {{army: string | null}} [link] with the id of a saved army */
export function askForBattle(session, game, link) {
  let form = new NewBattle(session, game);
  let last = link ? null : recall(`setup.${game.id}`);
  if (last) form.restore(last);
  else form.army.bringSaved(link?.army);
  const reset = () => {
    [form, last] = [new NewBattle(session, game), null];
    redraw();
  };
  const asLast = html`
    <div class="row">
      <p class="soft grow">These are your last settings.</p>
      <button class="small" @click=${reset}>Reset</button>
    </div>`;
  const body = () => [last ? asLast : nothing, keyed(form, form.draw())];
  openForm(session, game, body, () => form);
}

/** While it is open, a refusal leads to this game's rules.
 * @param {Session} session @param {Game} game @param {() => unknown} body
 * @param {() => NewBattle} form */
async function openForm(session, game, body, form) {
  const closed = openDialog(`A battle of ${game.name}`, body, "wide");
  useRules(game.id, await session.reference(game.id), () => form().packs.texts);
  await closed;
  useRules("", undefined);
}

/** The form, filled in as a finished battle was. @param {Session} session @param {Game} game
 * @param {string} log */
export async function askForRematch(session, game, log) {
  const form = new NewBattle(session, game);
  /** @type {View | undefined} */
  let view;
  session.connection.listen(log, (push) => {
    view ??= push.view;
  });
  const following = await session.request({ type: "follow", log });
  if (view) form.repeat(view, following);
  openForm(
    session,
    game,
    () => form.draw(),
    () => form,
  );
}

class NewBattle {
  /** Sent twice, it makes one battle. */
  #id = randomHex(12);
  /** @type {Json} */
  #options = {};
  /** @type {TimeControl} */
  #clock = {};
  #delay = 0;
  /** @type {Witnessing} */
  #witness = "present";
  #audience = "public";
  #title = "";
  /** The battle whose game is set up again, in place of the options.
   * @type {{log: string, view: View} | undefined} */
  #like;
  #form = new RefusableForm();
  #try = this.#form.trying;
  #scenarios;
  #seating;

  /** @param {Session} session @param {Game} game */
  constructor(session, game) {
    this.session = session;
    this.game = game;
    this.view = game.view;
    this.packs = new PackChoice(session, game.id);
    this.army = new ArmyChoice(session, game.id, this.packs, (army) => this.#try(this.#fit(army)));
    this.#scenarios = new Scenarios(session, game);
    this.#seating = new Seating(game.bots);
  }

  /** @param {View} view an earlier battle's @param {Json} following the reply that it came with */
  repeat(view, { log, lobby, visibility }) {
    [this.#like, this.view, this.#title] = [{ log, view }, view, view.title];
    [this.#clock, this.#delay] = [view.terms?.clock ?? {}, view.terms?.delay ?? 0];
    this.#witness = view.terms?.witness ?? "present";
    this.#audience = lobby && visibility === "public" ? "open" : visibility;
    this.#seating.repeat(view.seats, this.session.welcome.guest);
  }

  /** @param {{size?: string, pack?: string | Json}} army */
  async #fit({ size, pack }) {
    if (size) this.#options = { ...this.#options, size };
    if (pack) await this.packs.use(pack);
    await this.#preview();
  }

  #setUpAfresh() {
    [this.#like, this.#title] = [undefined, ""];
    this.#try(this.#preview());
  }

  /** @param {View} view the earlier battle's */
  #asBefore({ terms }) {
    const lostReferee = terms?.referee && this.#seat !== null;
    return html`
      <div class="row whole">
        <p class="soft grow">The map, the scenario and the rules are those of the last battle.
          ${lostReferee ? html`For <bdi>${terms.referee}</bdi> to referee again, they must start it.` : nothing}</p>
        <button type="button" class="small" @click=${() => this.#setUpAfresh()}>Choose others</button>
      </div>`;
  }

  get #settings() {
    return {
      options: this.#options,
      seating: this.#seating.settings,
      army: this.army.chosen?.id,
      terms: [this.#clock, this.#delay, this.#witness, this.#audience],
    };
  }

  /** What came from a file, or is no longer offered, is left out. @param {Json} settings */
  restore({ options, seating, army, terms }) {
    const { fields, scenarios = [] } = this.game.form;
    /** @param {[string, unknown]} option */
    const isOffered = ([name, value]) => {
      const field = fields.find((one) => one.name === name);
      if (!field) return scenarios.some(({ id }) => id === value);
      if (Array.isArray(value)) return scenarios.some(({ id }) => id === options.scenario);
      return field.choices?.some(([one]) => one === value) ?? true;
    };
    this.army.bringSaved(army);
    this.#options = Object.fromEntries(Object.entries(options).filter(isOffered));
    this.#seating.settings = seating;
    [this.#clock, this.#delay, this.#witness, this.#audience] = terms;
    this.#try(this.#preview());
  }

  get #scenario() {
    return this.#scenarios.chosen("scenario", this.#options);
  }

  /** The options, less those that a scenario decides. They come back if it is dropped. */
  get #asked() {
    const decided = this.#scenarios.decided(this.#options);
    const options = Object.entries(this.#options).filter(([name]) => !decided.includes(name));
    return { ...Object.fromEntries(options), pack: this.packs.pack };
  }

  get #seat() {
    return this.#seating.own(this.view.seats);
  }

  /** @param {string} kind */
  #takes(kind) {
    return !this.#like && !!this.game.form.files?.includes(kind);
  }

  get #bringsArmy() {
    if (this.#like || this.#seat === null) return false;
    if (!this.game.form.takes_lists) return this.#takes("deck");
    return !this.#scenario?.roles[this.view.seats[this.#seat].side]?.units;
  }

  /** @param {string} name @param {unknown} value */
  #set(name, value) {
    this.#options = { ...this.#options, [name]: value ?? undefined };
    return this.#preview();
  }

  async #preview() {
    if (this.#like) return;
    const options = this.#options;
    const { view } = await this.session.query(this.game.id, "preview", this.#asked);
    if (this.#options === options) this.view = view;
  }

  /** Its sides are others, so each starts with one player. @param {string | undefined} id */
  #chooseScenario(id) {
    this.#options = { ...this.#options, team: undefined };
    return this.#set("scenario", id);
  }

  /** @param {File} file */
  async #loadScenario(file) {
    const loaded = await this.#scenarios.load(file);
    if (loaded?.kind === "scenario") return this.#chooseScenario(loaded.id);
    if (!loaded) return;
    this.#options = { ...this.#options, map: loaded.id };
    await (this.#scenario?.decides.includes("map")
      ? this.#chooseScenario(undefined)
      : this.#preview());
  }

  /** @param {Record<string, string>} typedIn */
  async #create({ name, title }) {
    const { session, game } = this;
    // The options may have changed too lately for the map, and the seats, to have followed.
    await this.#preview();
    await session.enrol(name);
    const { log } = await session.request({
      type: "create",
      id: this.#id,
      ruleset: game.id,
      title,
      options: this.#asked,
      like: this.#like?.log,
      seat: this.#seat,
      bots: this.#seating.bots(this.view.seats),
      referee: this.#seat === null,
      clock: this.#clock,
      delay: this.#delay,
      witness: this.#witness,
      lobby: this.#audience === "open",
      visibility: this.#audience === "open" ? "public" : this.#audience,
    });
    this.#id = randomHex(12);
    remember(`setup.${game.id}`, this.#settings);
    if (this.army.chosen && this.#bringsArmy) chooseArmy(log, this.army.chosen.text);
    location.assign(`/battles/${log}`);
  }

  /** @param {boolean} isMain */
  #fields(isMain) {
    if (this.#like) return nothing;
    const hidden = this.#scenarios.decided(this.#options);
    if (this.#scenario?.roles.length) hidden.push("team");
    return repeat(
      this.game.form.fields.filter(
        ({ name, is_main }) => !!is_main === isMain && !hidden.includes(name),
      ),
      ({ name }) => name,
      (field) =>
        optionField(this.#scenarios.widened(field), this.#options[field.name], (value) =>
          this.#try(this.#set(field.name, value)),
        ),
    );
  }

  /** How many players share each role. */
  #teams() {
    const roles = this.#scenario?.roles ?? [];
    const { most = 1 } = this.game.form.fields.find(({ name }) => name === "team") ?? {};
    /** @type {() => number[]} */
    const sizes = () => this.#options.team ?? roles.map(() => 1);
    return roles.map(({ name, units }, side) => {
      /** @type {[number, string][]} */
      const counts = Array.from({ length: Math.min(most, units || most) }, (_, n) => [
        n + 1,
        `${n + 1}`,
      ]);
      return select(`Players for ${name}`, counts, sizes()[side], (count) =>
        this.#try(this.#set("team", sizes().with(side, count))),
      );
    });
  }

  #body() {
    const [scenario, scenarios] = [this.#scenario, this.#scenarios];
    const title = textField("title", "Title", {
      value: this.#title || undefined,
      hint: this.view.title,
      isOptional: true,
    });
    return html`
      <div class="setup">
        <div class="fields">
          ${this.session.welcome.guest ? nothing : html`<div class="whole">${nameField(this.session)}</div>`}
          ${this.#like ? this.#asBefore(this.#like.view) : scenarios.field(this.#options, (id) => this.#try(this.#chooseScenario(id)))}
          ${this.#teams()}${this.#seating.fields(this.view.seats)}
          ${this.#seat === null ? html`<p class="soft whole">${REFEREEING}</p>` : nothing}
          ${this.#fields(true)}
          ${this.#bringsArmy ? html`<div class="fields whole">${this.army.fields(this.#try, this.#takes("deck"))}</div>` : nothing}
          ${clockFields(this.#clock, (clock) => {
            this.#clock = clock;
          })}
          ${witnessField(this.#witness, (witness) => {
            this.#witness = witness;
          })}
          ${durationField("Spectators' delay", this.#delay, (delay) => {
            this.#delay = delay;
          })}
          <div class="whole">${select("Who may come", AUDIENCES, this.#audience, (audience) => {
            this.#audience = audience;
          })}</div>
        </div>
        <div class="stack outlook">
          ${thumbnail(this.view.board)}${scenario ? briefing(scenario) : nothing}
          ${this.#like ? nothing : scenarios.upload((file) => this.#try(this.#loadScenario(file)))}
          ${this.#takes("pack") ? this.packs.draw(this.#try) : nothing}
        </div>
      </div>
      ${folded("More options", [title, this.#fields(false)])}`;
  }

  draw() {
    return this.#form.draw({
      body: () => this.#body(),
      yes: "Start the battle",
      look: "primary large",
      act: (typedIn) => this.#create(typedIn),
    });
  }
}
