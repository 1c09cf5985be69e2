// The deck builder. The server says which cards a deck may take, and what is wrong with it.

import { Workbench } from "web/army/workbench.js";
import { siteMasthead } from "web/site/masthead.js";
import { recoveryNotice } from "web/site/recovery.js";
import { select, typed } from "web/ui/fields.js";
import { problem } from "web/ui/problem.js";
import { show } from "web/ui/render.js";
import { entryOf, HOUSE_RULE, paragraphs, ruleLink } from "web/ui/rules.js";
import { html, live, nothing, repeat } from "web/vendor/libraries.js";

/** @import {Draft} from "web/army/draft.js" */
/** @import {Session} from "web/net/session.js" */

const RULE = "building";

/** @param {Session} session */
export async function showDecks(session) {
  const { lists } = await session.query("penance", "lists");
  const bench = await new Workbench(session, {
    ruleset: "penance",
    noun: "deck",
    rule: RULE,
    blank: { name: "My deck", faction: "church", frame: "warden", cards: {} },
    ready: () => lists,
  }).start();

  document.title = "Decks · warlog";
  show(() => {
    const { draft, catalog } = bench;
    return html`
      ${siteMasthead(session)}
      <main class="builder deck">
        <h1 class="unseen">Deck builder</h1>
        <section class="panel stack" aria-label="Your deck">
          ${recoveryNotice(session)}${bench.toolbar()}${bench.problems()}${about(draft, catalog)}
          ${draft.report.faults.map((fault) => problem(fault.problem, "illegal_list"))}
          <div class="soft stack">${paragraphs(entryOf(RULE)?.house, HOUSE_RULE)}</div>
        </section>
        <section class="panel stack" aria-label="Cards">
          ${bench.budget("cards")}
          <div class="entries">${repeat(
            cardsOf(draft),
            ({ name }) => name,
            (card) => cardRow(draft, card),
          )}</div>
        </section>
      </main>`;
  });
}

/** @param {Draft} draft @param {Json} catalog */
function about(draft, catalog) {
  const { fields } = draft;
  /** @param {string} label @param {string} field @param {Json[]} entries */
  const one = (label, field, entries) =>
    select(
      label,
      entries.map(({ id, name }) => [id, name]),
      fields[field],
      (id) => draft.set(fields, field, id),
    );
  return html`
    <div class="fields many">
      <label class="field"><span>Deck name</span>
        <input maxlength="40" .value=${live(fields.name ?? "")}
          @input=${(/** @type {Event} */ event) => draft.set(fields, "name", typed(event))}>
      </label>
      ${one("Faction", "faction", catalog.factions)}${one("Class", "frame", catalog.frames)}
    </div>`;
}

/** With any that it holds from a pack that has gone. @param {Draft} draft @returns {Json[]} */
function cardsOf({ fields, report: { cards } }) {
  const lost = Object.keys(fields.cards).filter((name) => !cards.some((one) => one.name === name));
  return [...cards, ...lost.map((name) => ({ name, most: 0 }))];
}

/** @param {Draft} draft @param {Json} card */
function cardRow(draft, { id, name, type, text, most }) {
  const { cards } = draft.fields;
  const copies = Object.hasOwn(cards, name) ? cards[name] : 0;
  /** @param {number} count */
  const hold = (count) => {
    const held = Object.entries({ ...cards, [name]: count }).filter(([, one]) => one > 0);
    draft.set(draft.fields, "cards", Object.fromEntries(held));
  };
  return html`
    <article class="entry stack" aria-label=${name}>
      <div class="row">
        <h3 class="grow">${ruleLink(id, name)} ${type ? html`<small>${type}</small>` : nothing}</h3>
        <button aria-label="One fewer ${name}" ?disabled=${!copies} @click=${() => hold(copies - 1)}>−</button>
        <b class="copies">${copies}<small>/${most}</small></b>
        <button aria-label="One more ${name}" ?disabled=${copies >= most} @click=${() => hold(copies + 1)}>+</button>
      </div>
      ${text ? html`<p>${text}</p>` : nothing}
    </article>`;
}
