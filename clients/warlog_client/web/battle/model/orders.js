// Walking the server's options towards a command. Nothing is sent until the last step.
import { Refused } from "web/net/connection.js";
import { toast } from "web/ui/dialogs.js";
import { redraw } from "web/ui/render.js";
import { refusalLink } from "web/ui/rules.js";

/** @import {LiveBattle} from "web/battle/model/live.js" */

const PEEK_DELAY = 120;
/** A step that is answered sooner than this needs no word. */
const NOTICEABLE = 300;
/** @type {Option} */
const START = { label: "", command: {}, done: false };

export class Orders {
  /** @type {Prompt | undefined} */
  prompt;
  /** Each choice so far, with the option that led to it. @type {{choice: Choice, via: Option}[]} */
  trail = [];
  /** Picked, with its odds on show, and not yet confirmed. @type {Option | undefined} */
  aimed;
  /** Under the pointer, or the keyboard's focus. @type {Option | undefined} */
  pointed;
  /** What would follow from the option pointed at. @type {Choice | undefined} */
  peeked;
  /** What a guide points at. @type {Option | undefined} */
  suggested;
  search = "";
  /** The player's own line, for an option that asks for one. */
  words = "";
  error = "";
  /** The code of the refusal that `error` tells of. */
  code = "";
  isBusy = false;
  /** The next choice is taking a while to come. */
  isSlow = false;
  onChoice = () => {};
  #battle;
  /** @type {number | undefined} */
  #peeking;

  /** @param {LiveBattle} battle */
  constructor(battle) {
    this.#battle = battle;
  }

  /** @returns {Choice | undefined} */
  get choice() {
    return this.trail.at(-1)?.choice;
  }

  /** The piece that is being given orders. */
  get subject() {
    return this.prompt?.piece ?? this.trail.find(({ via }) => via.piece)?.via.piece;
  }

  /** Where it has been told to stand. */
  get planned() {
    return this.trail.findLast(({ via }) => via.cell)?.via;
  }

  get canGoBack() {
    return !!this.aimed || this.trail.slice(0, -1).some(({ choice }) => !onlyWay(choice));
  }

  /** Starts afresh if a new decision is owed. @param {Prompt | undefined} prompt */
  follow(prompt) {
    if (prompt?.id === this.prompt?.id) return;
    [this.prompt, this.isBusy, this.error] = [prompt, false, ""];
    this.#show([]);
    if (prompt) this.take(START);
  }

  /** A first pick shows an option's odds or asks for its words, and a second commits to it.
   * @param {Option} option */
  pick(option) {
    const words = this.words.trim();
    if (option.done && (option.odds || option.asks) && this.aimed !== option) {
      this.aimed = option;
      this.onChoice();
    } else if (option.done && option.asks && words) {
      this.take({ ...option, command: { ...option.command, [option.asks]: words } });
    } else {
      this.take(option);
    }
  }

  /** @param {Option} option @param {number} [depth] how much of the trail leads to it */
  async take(option, depth = this.trail.length) {
    const { prompt } = this;
    if (!prompt || this.isBusy) return;
    [this.isBusy, this.error] = [true, ""];
    redraw();
    const waiting = setTimeout(() => {
      this.isSlow = this.trail.length > 0;
      redraw();
    }, NOTICEABLE);
    try {
      // It stays busy after a command, until the record brings the next prompt.
      if (option.done) return await this.#battle.send(option.command, prompt.id);
      const trail = await this.#walk(this.trail.slice(0, depth), option);
      if (this.prompt !== prompt) return;
      this.isBusy = false;
      this.#show(trail);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (this.prompt === prompt)
        [this.isBusy, this.error, this.code] = [false, error.message, error.code];
      else if (option.done)
        toast([`Your move was not accepted. ${error.message}`, refusalLink(error.code)]);
    } finally {
      clearTimeout(waiting);
      this.isSlow = false;
      redraw();
    }
  }

  /** Steps that leave nothing to choose are passed through.
   * @param {Orders["trail"]} trail @param {Option | undefined} via */
  async #walk(trail, via) {
    while (via) {
      const choice = await this.#battle.options(via.command);
      trail.push({ choice, via });
      via = onlyWay(choice);
    }
    return trail;
  }

  /** @param {string} text a file's */
  upload(text) {
    const depth = this.trail.findIndex(({ choice }) => choice.upload);
    /** @type {Json | undefined} */
    const command = this.trail[depth]?.choice.upload?.command;
    if (command) return this.take({ ...START, command: { ...command, text } }, depth + 1);
  }

  back() {
    if (this.isBusy || !this.canGoBack) return;
    const trail = this.trail.slice(0, this.aimed ? undefined : -1);
    while (onlyWay(trail[trail.length - 1].choice)) trail.pop();
    this.error = "";
    this.#show(trail);
  }

  /** @param {Option | undefined} option */
  point(option) {
    if (option === this.pointed) return;
    [this.pointed, this.peeked] = [option, undefined];
    clearTimeout(this.#peeking);
    if (option?.cell && !option.done) {
      this.#peeking = setTimeout(() => this.#peek(option), PEEK_DELAY);
    }
    redraw();
  }

  /** @param {Option} option */
  async #peek(option) {
    const choice = await this.#battle.options(option.command).catch(() => undefined);
    if (this.pointed === option) this.peeked = choice;
    redraw();
  }

  /** @param {Orders["trail"]} trail */
  #show(trail) {
    [this.trail, this.aimed, this.search, this.words] = [trail, undefined, "", ""];
    this.point(undefined);
    this.onChoice();
  }
}

/** @param {Choice} choice */
function onlyWay({ options, upload }) {
  return options.length === 1 && !options[0].done && !upload ? options[0] : undefined;
}

/** The kinds of cell on offer: the plain kind first. @param {Choice} choice */
export const groupsOf = (choice) => [...new Set(["", ...choice.options.map((o) => o.group ?? "")])];

/** The pieces that an option is about, or would hurt. @param {Option} option */
export const piecesOf = (option) => [
  ...new Set([...(option.piece ? [option.piece] : []), ...(option.odds ?? []).map((o) => o.piece)]),
];
