// A campaign's commands: which to offer where, and the dialog for each.

import { choicesFor, DeedBlanks, sheetsFor } from "web/campaign/blanks.js";
import { matchName, nameOf, sheetsOf } from "web/campaign/facts.js";
import { reasonField } from "web/hosted/reason.js";
import { ask } from "web/ui/forms.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {CampaignView, Deed, Sheet, Visitor} from "web/campaign/types.js" */
/** A deed, whose it is unless it is the organiser's, and the blanks that are already settled.
 * @typedef {{deed: Deed, entrant?: number, given?: Json}} Intent */

const NEEDS_NO_REASON = ["enter"];
const GRAVE = ["decline", "cancel", "finish"];

/** @param {Deed} deed @param {Blank["kind"]} kind */
const blanksOf = ({ blanks }, kind) => blanks.filter((blank) => blank.kind === kind);

/** Whether each blank has something to go in it. @param {CampaignView} view @param {Intent} intent */
const canBeFilled = (view, { deed, entrant }) =>
  deed.blanks.every((one) => one.is_optional || choicesFor(one, view, entrant)?.length !== 0);

/** The organiser may act for anyone. @param {Visitor} visitor @param {number} entrant */
const mayActFor = (visitor, entrant) =>
  !!entrant && (visitor.isOrganiser || visitor.entrant?.number === entrant);

/** A game's first deed makes a player's first sheets, and a list is brought only then. Those that
 * answer a challenge are offered with it.
 * @param {CampaignView} view @param {number} entrant @returns {Intent[]} */
export function playersDeeds(view, entrant) {
  const deeds = view.deeds.filter(
    (deed) => deed.who === "entrant" && !blanksOf(deed, "match").length,
  );
  const isNew = sheetsOf(view, entrant).length === 0;
  return (isNew ? deeds.slice(0, 1) : deeds.filter((deed) => !blanksOf(deed, "file").length))
    .map((deed) => ({ deed, entrant }))
    .filter((intent) => canBeFilled(view, intent));
}

/** @param {CampaignView} view @returns {Intent[]} */
export const organisersDeeds = (view) =>
  view.deeds
    .map((deed) => ({ deed }))
    .filter((intent) => intent.deed.who === "organiser" && canBeFilled(view, intent));

/** Those that take this one sheet, or name it as a place. @param {Visitor} visitor @param {Sheet} sheet
 * @returns {Intent[]} */
export function deedsOn(visitor, sheet) {
  const { view } = visitor.live;
  if (view.outcome || sheet.match) return [];
  const actor = sheet.place ? (visitor.entrant?.number ?? 0) : sheet.owner;
  const intents = [
    ...(mayActFor(visitor, actor) ? playersDeeds(view, actor) : []),
    ...(visitor.isOrganiser ? organisersDeeds(view) : []),
  ];
  return intents.flatMap(
    /** @returns {Intent[]} */ ({ deed, entrant }) => {
      const [blank, second] = blanksOf(deed, "sheet");
      if (blank && !second && sheetsFor(blank, view, entrant).includes(sheet)) {
        return [{ deed, entrant, given: { [blank.name]: sheet.id } }];
      }
      const isGround = deed.type === "challenge" && sheet.place && sheet.owner !== entrant;
      const grounds = isGround ? deed.blanks.find(({ name }) => name === "ground")?.choices : [];
      const [ground] = grounds?.find(([, name]) => name === sheet.name) ?? [];
      // Its holder is the other player.
      const given = sheet.owner ? { ground, against: sheet.owner } : { ground };
      return ground === undefined ? [] : [{ deed, entrant, given }];
    },
  );
}

/** What a form is about, since it does not ask. @param {CampaignView} view @param {Intent} intent */
function subjects(view, { deed, given = {} }) {
  return deed.blanks
    .filter(({ name }) => name in given)
    .map(({ name, kind, choices }) => {
      const value = given[name];
      if (kind === "sheet") return view.sheets[value].name;
      if (kind === "match") return matchName(view, view.matches[value]);
      if (kind === "entrant") return `against ${nameOf(view, value)}`;
      return choices?.find(([one]) => one === value)?.[1];
    })
    .join(", ");
}

/** The cell that a correction would change, if one has the field's label.
 * @param {CampaignView} view @param {DeedBlanks} form */
function presentValue(view, { type, blanks, values }) {
  if (type !== "correct") return nothing;
  const fields = blanks.find(({ name }) => name === "field")?.choices;
  const label = fields?.find(([name]) => name === values.field)?.[1];
  const cell = view.sheets[values.sheet]?.cells.find(([one]) => one === label);
  return cell
    ? html`<p class="soft">It is now <bdi>${cell[1] === "" ? "none" : cell[1]}</bdi>.</p>`
    : nothing;
}

/** @param {Visitor} visitor @param {Intent} intent */
function askForDeed(visitor, intent) {
  const { deed, entrant, given = {} } = intent;
  const { live } = visitor;
  const form = new DeedBlanks(live, deed, entrant, given);
  const isOwn = !!entrant && entrant === visitor.entrant?.number;
  const subject = subjects(live.view, intent);
  return ask({
    title: entrant && !isOwn ? `${deed.label}, for ${nameOf(live.view, entrant)}` : deed.label,
    body: (trying) => {
      form.trying = trying;
      return html`
        ${subject ? html`<p><b><bdi>${subject}</bdi></b></p>` : nothing}
        ${deed.text ? html`<p class="soft">${deed.text}</p>` : nothing}
        ${deed.blanks.some(({ name }) => !(name in given)) ? form.draw() : nothing}
        ${presentValue(live.view, form)}
        ${isOwn || NEEDS_NO_REASON.includes(deed.type) ? nothing : reasonField()}`;
    },
    yes: deed.label,
    isGrave: GRAVE.includes(deed.type),
    act: async ({ reason }) =>
      isOwn ? visitor.request(form.read()) : visitor.order({ entrant, ...form.read(), reason }),
  });
}

/** @param {Visitor} visitor @param {Intent} intent @param {string} [look] @param {string} [label] */
export const deedButton = (visitor, intent, look = "small", label = intent.deed.label) =>
  html`<button class=${look} @click=${() => askForDeed(visitor, intent)}>${label}…</button>`;
