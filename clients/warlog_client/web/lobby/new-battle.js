// The form for a new battle. Its fields, and the map that they give, come from the ruleset.
import { chooseArmy, savedArmies } from "../army/shelf.js";
import { thumbnail } from "../board/thumbnail.js";
import { randomHex } from "../proof/bytes.js";
import { fileButton, problem, select, submitting } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { redraw } from "../ui/render.js";
import { durationField } from "../ui/time.js";
import { capitalised, SIDES } from "../ui/words.js";
import { html, nothing } from "../vendor/libraries.js";
import { nameField } from "./identity.js";
import { clockFields, optionField } from "./options.js";

/** @import {Army} from "../army/shelf.js" */
/** @import {Session} from "../net/session.js" */
/** @import {Field, Json, TimeControl} from "../types.js" */
/** @import {Game} from "./screen.js" */

const FRIEND = "";
/** @type {[string, string][]} */
const AUDIENCES = [
  ["open", "Anyone may join or watch"],
  ["public", "Join by link; anyone may watch"],
  ["unlisted", "Join by link; not listed"],
  ["private", "Private: only by link"],
];

/** @param {Session} session @param {Game} game @param {"friend" | "bot"} against
 * @param {string | null} [army] the id of a saved one */
export function askForBattle(session, game, against, army) {
  const form = new NewBattle(
    session,
    game,
    against === "bot" ? (game.bots.at(-1) ?? FRIEND) : FRIEND,
  );
  form.bring(form.armies.find(({ id }) => id === army));
  openDialog(`A battle of ${game.name}`, () => form.draw(), "wide");
}

class NewBattle {
  /** Sent twice, it makes one battle. */
  #id = randomHex(12);
  /** @type {Json} */
  #options = {};
  /** By seat, where it is not the usual opponent. @type {Map<number, string>} */
  #sitters = new Map();
  /** With none, its creator is the referee. @type {number | null} */
  #seat = 0;
  /** @type {TimeControl} */
  #clock = {};
  #delay = 0;
  #audience = "public";
  /** @type {Army | undefined} */
  #army;
  #error = "";
  #opponent;

  /** @param {Session} session @param {Game} game @param {string} opponent a bot, or FRIEND */
  constructor(session, game, opponent) {
    this.session = session;
    this.game = game;
    this.view = game.view;
    this.armies = savedArmies(game.id);
    this.#opponent = opponent;
  }

  /** @param {Promise<unknown>} work */
  async #try(work) {
    this.#error = "";
    await work.catch((error) => {
      this.#error = error.message;
    });
    redraw();
  }

  /** @param {string} name @param {unknown} value */
  #set(name, value) {
    this.#options = { ...this.#options, [name]: value ?? undefined };
    return this.#preview();
  }

  async #preview() {
    const options = this.#options;
    const { view } = await this.session.query(this.game.id, "preview", options);
    if (this.#options !== options) return;
    this.view = view;
    if ((this.#seat ?? 0) >= view.seats.length) this.#seat = 0;
  }

  /** @param {Army | undefined} army */
  bring(army) {
    this.#army = army;
    if (army) this.#try(this.#set("size", army.size));
  }

  /** @param {File} file */
  async #load(file) {
    const text = await this.session.readText(file);
    const { name, cost, size, faults } = await this.session.query(this.game.id, "army", { text });
    if (faults.length) {
      const told = faults.map(
        (/** @type {Json} */ one) => `${capitalised(one.place)}: ${one.problem}`,
      );
      throw new Error(`That list is not legal. ${told.slice(0, 5).join(" ")}`);
    }
    this.armies.unshift({
      id: "",
      ruleset: this.game.id,
      name,
      cost,
      size,
      text,
      isLegal: true,
      fields: {},
    });
    this.bring(this.armies[0]);
  }

  /** @param {Record<string, string>} typedIn */
  async #create({ name, title }) {
    const { session, game } = this;
    // The options may have changed too lately for the map, and the seats, to have followed.
    await this.#preview();
    await session.enrol(name);
    const { log } = await session.link.request({
      type: "create",
      id: this.#id,
      ruleset: game.id,
      title: title.trim(),
      options: this.#options,
      seat: this.#seat,
      bots: this.view.seats.map((_, seat) =>
        seat === this.#seat ? null : this.#sitter(seat) || null,
      ),
      referee: this.#seat === null,
      clock: this.#clock,
      delay: this.#delay,
      lobby: this.#audience === "open",
      visibility: this.#audience === "open" ? "public" : this.#audience,
    });
    this.#id = randomHex(12);
    if (this.#army && this.#seat !== null) chooseArmy(log, this.#army.text);
    location.assign(`/battles/${log}`);
  }

  get #hasOneOpponent() {
    return this.#seat !== null && this.view.seats.length === 2;
  }

  /** @param {number} seat */
  #sitter(seat) {
    if (this.#hasOneOpponent) return this.#opponent;
    // House bots give no entropy, so a referee's battle needs a guest.
    return this.#sitters.get(seat) ?? (this.#seat === null && seat === 0 ? FRIEND : this.#opponent);
  }

  /** @param {Field} field */
  #field(field) {
    const { name } = field;
    return optionField(field, this.#options[name], (value) => this.#try(this.#set(name, value)));
  }

  #players() {
    const { seats } = this.view;
    /** @type {[string, string][]} */
    const sitters = this.game.bots.map((bot) => [bot, `A bot: ${bot}`]);
    sitters.unshift([FRIEND, "A friend"]);
    /** @param {number} seat */
    const label = (seat) =>
      `${SIDES[seats[seat].side]}${seats.length > 2 ? `, seat ${seat + 1}` : ""}`;
    const others = seats.map((_, seat) =>
      seat === this.#seat
        ? nothing
        : select(
            this.#hasOneOpponent ? "Opponent" : label(seat),
            sitters,
            this.#sitter(seat),
            (sitter) => {
              if (this.#hasOneOpponent) this.#opponent = sitter;
              else this.#sitters.set(seat, sitter);
            },
          ),
    );
    /** @type {[number | null, string][]} */
    const places = seats.map((_, seat) => [seat, label(seat)]);
    const own = select("I play", [...places, [null, "I am the referee"]], this.#seat, (seat) => {
      this.#seat = seat;
      redraw();
    });
    return [own, others];
  }

  #armyFields() {
    /** @type {[Army | undefined, string][]} */
    const armies = this.armies.map((army) => [army, `${army.name}, ${army.cost} BP`]);
    armies.unshift([undefined, "Choose later"]);
    return html`
      ${select("My army", armies, this.#army, (army) => this.bring(army))}
      ${fileButton("Use a list file…", (file) => this.#try(this.#load(file)))}`;
  }

  draw() {
    const { fields, takes_lists: takesLists } = this.game.form;
    return html`
      <form class="stack" @submit=${submitting((typedIn) => this.#try(this.#create(typedIn)))}>
        <div class="setup">
          <div class="fields">
            ${nameField(this.session)}${this.#players()}
            ${fields.filter((field) => field.is_main).map((field) => this.#field(field))}
            ${takesLists && this.#seat !== null ? this.#armyFields() : nothing}
            ${clockFields(this.#clock, (clock) => {
              this.#clock = clock;
            })}
            ${durationField("Spectators' delay", this.#delay, (delay) => {
              this.#delay = delay;
            })}
            <div class="whole">${select("Who may come", AUDIENCES, this.#audience, (audience) => {
              this.#audience = audience;
            })}</div>
          </div>
          ${thumbnail(this.view.board)}
        </div>
        <details>
          <summary>More options</summary>
          <div class="fields many">
            <label class="field"><span>Title</span><input name="title" placeholder="A battle of ${this.game.name}"></label>
            ${fields.filter((field) => !field.is_main).map((field) => this.#field(field))}
          </div>
        </details>
        ${problem(this.#error)}
        <button class="primary large">Start the battle</button>
      </form>`;
  }
}
