// The present choice as a list, with the odds of whatever is pointed at.

import { groupsOf, piecesOf } from "web/battle/model/orders.js";
import { oddsCard } from "web/battle/panels/odds.js";
import { miniature } from "web/board/tokens.js";
import { armyLabel, BUILDERS, buildFor, savedArmies } from "web/site/saved-armies.js";
import { attempt } from "web/ui/dialogs.js";
import { fileButton, searchField, typed } from "web/ui/fields.js";
import { submitting } from "web/ui/forms.js";
import { icon } from "web/ui/icons.js";
import { problem } from "web/ui/problem.js";
import { redraw } from "web/ui/render.js";
import { entryOf, ruleMark } from "web/ui/rules.js";
import { matches, spaced } from "web/ui/words.js";
import { html, keyed, live, nothing } from "web/vendor/libraries.js";

/** @import {LiveBattle} from "web/battle/model/live.js" */
/** @import {Orders} from "web/battle/model/orders.js" */

const MOST_LISTED = 30;
/** Refusals that are of the moment, and not of what was asked about. */
const MOVED_ON = ["paused", "not_your_turn", "stale_prompt", "ended"];

/** @param {Orders} orders @param {View} view @param {LiveBattle} battle */
export function ordersPanel(orders, view, battle) {
  const { choice, aimed, pointed } = orders;
  if (!choice) return problem(orders.error, orders.code);
  const steps = orders.trail.map(({ via }) => via.label).filter(Boolean);
  const body = aimed
    ? html`
        <form class="stack" @submit=${submitting(() => orders.pick(aimed))}>
          ${aimed.asks ? wordsField(orders, aimed.asks) : nothing}
          <button class="primary commit ${orders.suggested ? "suggested" : ""}">Confirm: ${aimed.label}</button>
        </form>
        <p class="note soft">${steps.join(" › ")}</p>
        ${aimed.note ? html`<p class="note soft">${aimed.note}</p>` : nothing}`
    : choice.kind === "cell"
      ? cellHelp(orders, choice, view)
      : optionList(orders, choice, view);
  return html`
    <div class="orders" aria-busy=${orders.isBusy} data-kind=${aimed ? "aimed" : choice.kind}>
      <div class="row">
        <h2>${choice.label}</h2>
        ${
          orders.canGoBack
            ? html`<button class="small back" @click=${() => orders.back()}>${icon("back")} Back</button>`
            : nothing
        }
      </div>
      ${problem(orders.error, orders.code)}
      ${choice.note && !aimed ? html`<p class="note soft">${choice.note}</p>` : nothing}
      ${choice.upload ? uploads(orders, choice.upload, view, battle) : nothing}
      ${keyed(aimed ?? choice, body)}
      ${aimed?.odds?.map(oddsCard)}
      ${!aimed && pointed?.odds ? html`<div class="preview">${pointed.odds.slice(0, 2).map(oddsCard)}</div>` : nothing}
    </div>`;
}

/** @param {Orders} orders @param {string} name */
const wordsField = (orders, name) => html`
  <label class="field"><span>Your ${spaced(name)}, if you like</span>
    <input class="words" autocomplete="off" .value=${live(orders.words)}
      @input=${(/** @type {Event} */ event) => {
        orders.words = typed(event);
      }}></label>`;

/** @param {Orders} orders @param {Option} option @param {View} view */
function optionButton(orders, option, view) {
  const piece = view.pieces[option.piece ?? ""];
  const label = option.brief || option.label;
  const others = piecesOf(option).length - 1;
  const first = option.odds?.[0];
  // Odds that every option shares tell none apart.
  const isShared = orders.choice?.options.every((one) => one.odds?.[0]?.summary === first?.summary);
  const detail =
    first && others > 0
      ? `${first.label}: ${first.summary}; and ${others} more`
      : (isShared && option.note) || (first?.summary ?? option.note);
  const button = html`
    <button class="option ${option.card && option.brief ? "of-card" : ""} ${label.length > 24 ? "long" : ""} ${option === orders.suggested ? "suggested" : ""}" @click=${() => orders.pick(option)}
      @pointerenter=${(/** @type {PointerEvent} */ event) => event.pointerType === "mouse" && orders.point(option)}
      @pointerleave=${() => orders.point(undefined)}
      @focus=${(/** @type {Event} */ event) => /** @type {Element} */ (event.target).matches(":focus-visible") && orders.point(option)}>
      ${piece ? miniature(piece) : nothing}
      <span>${label}${detail ? html`<small>${detail}</small>` : nothing}</span>
    </button>`;
  const { rule = "" } = option;
  return entryOf(rule) ? html`<div class="with-rule">${button}${ruleMark(rule)}</div>` : button;
}

/** @param {Orders} orders @param {Choice} choice @param {View} view */
function optionList(orders, { options }, view) {
  const found = options.filter(({ label }) => matches(label, orders.search));
  /** @param {string} text */
  const search = (text) => {
    orders.search = text;
  };
  const hint = `Search ${options.length} options`;
  return html`
    ${options.length > MOST_LISTED ? searchField("Search the options", orders.search, search, hint) : nothing}
    <div class="options">${found.slice(0, MOST_LISTED).map((one) => optionButton(orders, one, view))}</div>
    ${found.length > MOST_LISTED ? html`<p class="soft">And ${found.length - MOST_LISTED} more: search, or use the board.</p>` : nothing}`;
}

/** @param {Orders} orders @param {Choice} choice @param {View} view */
function cellHelp(orders, choice, view) {
  const here = String(view.pieces[orders.subject ?? ""]?.cell);
  // Staying put, and whatever is no place at all, cannot be pointed out on the board.
  const listed = choice.options.filter(
    (one) => !one.cell || String(one.cell) === here || one === orders.suggested,
  );
  const place = listed.some((one) => one === orders.pointed) ? undefined : orders.pointed;
  const groups = groupsOf(choice);
  return html`
    <p class="soft">${place?.label ?? "Pick a marked place on the board."}</p>
    ${
      groups.length > 1
        ? html`<ul class="legend">
            ${groups.map((name, index) => html`<li><i class="swatch reach-${index}"></i>${name || "In reach"}</li>`)}
          </ul>`
        : nothing
    }
    <div class="options">${listed.map((one) => optionButton(orders, one, view))}</div>`;
}

/** By a saved army's text, why this battle would refuse it. @type {Map<string, string>} */
const refusals = new Map();

/** @param {LiveBattle} battle @param {Json} command @param {string} text */
function refusalOf(battle, command, text) {
  if (!refusals.has(text)) {
    refusals.set(text, "");
    battle.options({ ...command, text }).catch(({ code, message }) => {
      if (!MOVED_ON.includes(code)) refusals.set(text, message);
      redraw();
    });
  }
  return refusals.get(text);
}

/** @param {Orders} orders @param {{label: string, command: Json}} upload @param {View} view
 * @param {LiveBattle} battle */
const uploads = (orders, { label, command }, view, battle) => html`
  <div class="options">
    ${savedArmies(view.ruleset).map((army) => {
      const refusal = refusalOf(battle, command, army.text);
      return html`
        <button class="option" ?disabled=${!!refusal} @click=${() => orders.upload(army.text)}>
          <span>${armyLabel(army)}<small>${refusal || `From your ${army.measure ? "deck" : "army"} builder`}</small></span>
        </button>`;
    })}
  </div>
  ${view.pack && BUILDERS[view.ruleset] ? html`<button @click=${() => buildFor(battle.log, view)}>Build your own with this pack</button>` : nothing}
  ${fileButton(label, (file) => attempt(battle.session.readText(file).then((text) => orders.upload(text))))}`;
