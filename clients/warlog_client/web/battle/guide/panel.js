// The guide of a tutorial or a quick battle: one lesson at a time, and what to play next.

import { placeIn, wayTo } from "web/battle/guide/lessons.js";
import { rollButton } from "web/battle/panels/dice.js";
import { panelText, pieceCard } from "web/battle/panels/inspector.js";
import { quickBots, startGuided } from "web/site/guided.js";
import { afterRedraw, redraw } from "web/ui/render.js";
import { entryOf, ruleLink } from "web/ui/rules.js";
import { recall, remember } from "web/ui/storage.js";
import { html, keyed, nothing } from "web/vendor/libraries.js";

/** @import {LiveBattle} from "web/battle/model/live.js" */
/** @import {Orders} from "web/battle/model/orders.js" */
/** @import {Context} from "web/battle/panels/story.js" */

const MOST_QUOTED = 3;

export class GuidePanel {
  #live;
  #guides;
  #guide;
  #isTutorial;
  #lessons;
  /** The last prompt that was answered for the player. @type {string | undefined} */
  #opened;
  /** What was last brought into sight. @type {unknown} */
  #inSight;

  /** Only for the player of a guided battle. @param {LiveBattle} live */
  static async of(live) {
    const { terms, ruleset } = live.history.latest;
    if (!terms?.guide || live.seat !== 0) return undefined;
    return new GuidePanel(live, await live.session.query(ruleset, "guides"), terms.guide);
  }

  /** @param {LiveBattle} live @param {Guides} guides @param {GuideName} name */
  constructor(live, guides, name) {
    this.#live = live;
    this.#guides = guides;
    this.#guide = guides[name] ?? {};
    this.#isTutorial = name === "tutorial";
    this.#lessons = this.#guide.lessons ?? [];
  }

  /** Reading leaves no mark in the log, so this browser keeps it. @returns {Record<number, number>} */
  get #passed() {
    return recall(`lessons.${this.#live.log}`) ?? {};
  }

  get #place() {
    return placeIn(this.#lessons, this.#live.history, this.#passed);
  }

  /** @returns {Lesson | undefined} */
  get #lesson() {
    return this.#lessons[this.#place.index];
  }

  /** @param {number} index */
  #pass(index) {
    remember(`lessons.${this.#live.log}`, { ...this.#passed, [index]: this.#live.history.number });
    redraw();
  }

  sawRoll() {
    if (this.#lesson?.opens) this.#pass(this.#place.index);
  }

  /** Deploys for the player. If that is refused, they are asked as usual. @param {Orders} orders */
  open(orders) {
    const { prompt, choice } = orders;
    const command = prompt && this.#guide.opening?.[prompt.kind];
    if (!command || !choice || this.#opened === prompt.id) return;
    this.#opened = prompt.id;
    orders.take({ label: "", command, done: true });
  }

  /** Whether the player's orders wait, for the opening or for a lesson to be read.
   * @param {Orders | undefined} orders */
  holds(orders) {
    if (this.#guide.opening?.[orders?.prompt?.kind ?? ""]) return !orders?.error;
    const lesson = this.#lesson;
    return !!lesson && !lesson.until;
  }

  /** @param {Orders} orders */
  point(orders) {
    const [{ choice, prompt }, lesson] = [orders, this.#lesson];
    orders.suggested = undefined;
    if (!choice || !lesson) return;
    const commands = [...(lesson.press ?? []), ...(this.#guide.otherwise ?? [])];
    const piece = this.#live.history.latest.pieces[prompt?.piece ?? ""];
    const first = orders.canGoBack ? undefined : choice.options[0];
    orders.suggested = orders.aimed ?? wayTo(commands, choice, piece) ?? first;
  }

  /** @param {Context} context @param {Orders | undefined} orders */
  draw(context, orders) {
    const { index, since, isCutShort } = this.#place;
    const [lesson, { outcome }] = [this.#lessons[index], this.#live.history.latest];
    if (lesson || outcome) {
      this.#bringIntoSight(orders?.aimed?.command ?? orders?.suggested ?? lesson ?? outcome);
    }
    if (!lesson && this.#isTutorial) return this.#graduation(isCutShort);
    if (!lesson && outcome) return this.#nextBattle(outcome);
    if (!lesson) {
      const { aim } = this.#guide;
      return aim ? html`<p class="aim"><b>The aim.</b> ${aim}</p>` : nothing;
    }
    const isRead = !lesson.until && !lesson.opens;
    const count = this.#isTutorial ? `${index + 1} of ${this.#lessons.length}` : "";
    return html`
      <section class="guide" aria-label="Guide" data-lesson=${index}>
        <div class="stack" aria-live="polite">
          <h2>${lesson.title} <small>${count}</small></h2>
          <p>${lesson.text} ${entryOf(lesson.rule ?? "") ? ruleLink(lesson.rule, "The full rule") : nothing}</p>
          ${this.#exhibit(lesson, since, context)}
        </div>
        <div class="row">
          <p class="grow" aria-live="polite">${orders ? cue(orders) : nothing}</p>
          ${keyed(
            isRead,
            html`<button class=${isRead ? "primary suggested" : "small"} @click=${() => this.#pass(index)}>${isRead ? "Next" : "Skip"}</button>`,
          )}
        </div>
      </section>`;
  }

  /** @param {Lesson} lesson @param {number} since @param {Context} context */
  #exhibit({ piece, panel, quotes = [], opens }, since, context) {
    const { latest, chapters, checker } = this.#live.history;
    const lines = chapters[since].story.filter(({ kind = "" }) => quotes.includes(kind));
    const quoted = lines
      .slice(0, MOST_QUOTED)
      .map(({ text, roll }) =>
        roll ? rollButton(checker.rolls[roll - 1], context) : html`<p class="quote">${text}</p>`,
      );
    const roll = opens && checker.rolls.findLast((one) => one.roll.faces.length);
    const shown = latest.panels[panel ?? ""];
    return [
      shown
        ? html`<div class="quote"><p><b>${shown.label}</b> ${panelText(shown)}</p></div>`
        : nothing,
      piece && piece in latest.pieces
        ? html`<div class="quote">${pieceCard(latest, piece)}</div>`
        : nothing,
      quoted,
      roll ? html`<div class="suggested">${rollButton(roll, context)}</div>` : nothing,
    ];
  }

  /** On a phone the guide covers the foot of the page. @param {unknown} wanted */
  #bringIntoSight(wanted) {
    if (wanted === this.#inSight) return;
    this.#inSight = wanted;
    afterRedraw(() => {
      const height = document.querySelector(".guide")?.clientHeight ?? 0;
      document.documentElement.style.setProperty("--guide-height", `${height}px`);
      const marked = [".orders .suggested, .next-battle", ".hands .suggested"];
      const isAimed = document.querySelector(".commit.suggested");
      const targets = [
        ".board",
        ".playing .gauges",
        ".playing .tray",
        ...(isAimed ? [".orders .odds"] : []),
        ...marked,
      ];
      for (const one of targets) document.querySelector(one)?.scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {string} label @param {string} look @param {string} [bot] with none, the tutorial */
  #starter(label, look, bot) {
    const { session, history } = this.#live;
    const start = () =>
      startGuided(session, history.latest.ruleset, bot ? "quick" : "tutorial", bot);
    return html`<button class=${look} @click=${start}>${label}</button>`;
  }

  /** @param {boolean} isCutShort */
  #graduation(isCutShort) {
    const [bot] = quickBots(this.#guides);
    return html`
      <section class="guide" aria-label="Guide">
        <h2>${isCutShort ? "The battle ended before the lessons did" : "You have finished the tutorial"}</h2>
        <p>Now try a real battle, against a bot that chooses its moves at random.</p>
        <div class="row wrap">
          ${this.#starter(`Play the ${bot} bot`, "primary", bot)}
          ${this.#starter("Start the tutorial again", "")}
        </div>
      </section>`;
  }

  /** A winner is offered a stronger bot, and anyone else a weaker. @param {Outcome} outcome */
  #nextBattle({ winner }) {
    const [{ seats }, bots] = [this.#live.history.latest, quickBots(this.#guides)];
    const [{ side }, { bot }] = seats;
    const hasWon = winner === side;
    const other = bots[bots.indexOf(bot) + (hasWon ? 1 : -1)];
    return html`
      <div class="orders way-back next-battle">
        ${other ? this.#starter(`Play a ${hasWon ? "stronger" : "weaker"} bot: ${other}`, "primary", other) : nothing}
        ${this.#starter(`Play the ${bot} bot again`, other ? "" : "primary", bot)}
        ${!hasWon && this.#guides.tutorial ? this.#starter("Learn to play", "") : nothing}
      </div>`;
  }
}

/** What to press, for whoever cannot see it marked. @param {Orders} orders */
function cue({ choice, suggested, aimed }) {
  if (!choice) return nothing;
  const label = aimed ? "Confirm" : suggested ? suggested.brief || suggested.label : "Back";
  return html`Press <b>${label.split(":")[0]}</b>`;
}
