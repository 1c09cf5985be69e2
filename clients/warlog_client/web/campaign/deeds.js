// A campaign's commands: which to offer where, and the dialog for each.

import { choicesFor, DeedFields, sheetsFor } from "web/campaign/deed-fields.js";
import { matchName, nameOf, sheetsOf } from "web/campaign/view.js";
import { reasonField } from "web/hosted/reason.js";
import { attempt } from "web/ui/dialogs.js";
import { ask } from "web/ui/forms.js";
import { listed } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** A deed, whose it is unless it is the organiser's, and the fields that are already settled.
 * @typedef {{deed: Form, entrant?: number, given?: Json}} Intent */

const NEEDS_NO_REASON = ["enter"];
const GRAVE = ["decline", "cancel", "finish"];

/** @param {Form} deed @param {Field["kind"]} kind */
const fieldsOf = ({ blanks }, kind) => blanks.filter((field) => field.kind === kind);

/** Whether each field has something to go in it. @param {CampaignView} view @param {Intent} intent */
const canBeFilled = (view, { deed, entrant }) =>
  deed.blanks.every((one) => one.is_optional || choicesFor(one, view, entrant)?.length !== 0);

/** Undefined until the server has said. A correction turns on what is typed, so it is not tried.
 * @param {CampaignUser} user @param {Intent} intent @returns {Pick<Trial, "refusal"> | undefined} */
const trialOf = ({ live }, { deed: { type }, entrant, given }) =>
  type === "correct" ? {} : live.trials.of({ type, entrant, ...given });

/** @param {CampaignUser} user @param {Intent} intent */
export function isOpen(user, intent) {
  const trial = trialOf(user, intent);
  // A list of the player's own may do, though no ready-made one does.
  return (
    !!trial &&
    (!trial.refusal ||
      (trial.refusal.code === "incomplete" && fieldsOf(intent.deed, "file").length > 0))
  );
}

/** The organiser may act for anyone. @param {CampaignUser} user @param {number} entrant */
const mayActFor = (user, entrant) =>
  !!entrant && (user.isOrganiser || user.entrant?.number === entrant);

/** A game's first deed makes a player's first sheets, and a list is brought only then. Those that
 * answer a challenge are offered with it.
 * @param {CampaignView} view @param {number} entrant @returns {Intent[]} */
export function playersDeeds(view, entrant) {
  const deeds = view.deeds.filter(
    (deed) => deed.who === "entrant" && !fieldsOf(deed, "match").length,
  );
  const isNew = sheetsOf(view, entrant).length === 0;
  return (isNew ? deeds.slice(0, 1) : deeds.filter((deed) => !fieldsOf(deed, "file").length))
    .map((deed) => ({ deed, entrant }))
    .filter((intent) => canBeFilled(view, intent));
}

/** @param {CampaignView} view @returns {Intent[]} */
export const organisersDeeds = (view) =>
  view.deeds
    .map((deed) => ({ deed }))
    .filter((intent) => intent.deed.who === "organiser" && canBeFilled(view, intent));

/** Those that take this one sheet, or name it as a place. @param {CampaignUser} user @param {Sheet} sheet
 * @returns {Intent[]} */
export function deedsOn(user, sheet) {
  const { view } = user.live;
  if (view.outcome || sheet.match) return [];
  const actor = sheet.place ? (user.entrant?.number ?? 0) : sheet.owner;
  const intents = [
    ...(mayActFor(user, actor) ? playersDeeds(view, actor) : []),
    ...(user.isOrganiser ? organisersDeeds(view) : []),
  ];
  return intents.flatMap(
    /** @returns {Intent[]} */ ({ deed, entrant }) => {
      const [field, second] = fieldsOf(deed, "sheet");
      if (field && !second && sheetsFor(field, view, entrant).includes(sheet)) {
        return [{ deed, entrant, given: { [field.name]: sheet.id } }];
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
 * @param {CampaignView} view @param {DeedFields} form */
function presentValue(view, { type, fields, values }) {
  if (type !== "correct") return nothing;
  const choices = fields.find(({ name }) => name === "field")?.choices;
  const label = choices?.find(([name]) => name === values.field)?.[1];
  const cell = view.sheets[values.sheet]?.cells.find(([one]) => one === label);
  return cell
    ? html`<p class="soft">It is now <bdi>${cell[1] === "" ? "none" : cell[1]}</bdi>.</p>`
    : nothing;
}

/** What there is to pay with: on the sheet that is picked, or else on the player's first that has it.
 * @param {CampaignView} view @param {Intent} intent @param {DeedFields} form */
function purse(view, { deed, entrant = 0 }, form) {
  const picked = fieldsOf(deed, "sheet").map((field) => view.sheets[form.value(field)]);
  const payer = (picked.length ? picked : sheetsOf(view, entrant)).find((sheet) =>
    sheet?.cells.some(([label]) => deed.spends?.includes(label)),
  );
  const cells = payer?.cells.filter(([label]) => deed.spends?.includes(label));
  const amounts = cells?.map(([label, value]) => `${value} ${label}`) ?? [];
  return payer ? html`<p><bdi>${payer.name}</bdi> has <b>${listed(amounts)}</b>.</p>` : nothing;
}

/** @param {CampaignUser} user @param {Intent} intent */
async function askForDeed(user, intent) {
  const { deed, entrant, given = {} } = intent;
  const { live } = user;
  const form = new DeedFields(live, deed, entrant, given);
  await form.prepare();
  const isOwn = !!entrant && entrant === user.entrant?.number;
  const subject = subjects(live.view, intent);
  return ask({
    title: entrant && !isOwn ? `${deed.label}, for ${nameOf(live.view, entrant)}` : deed.label,
    body: (trying) => {
      form.trying = trying;
      return html`
        ${subject ? html`<p><b><bdi>${subject}</bdi></b></p>` : nothing}
        ${deed.text ? html`<p class="soft">${deed.text}</p>` : nothing}
        ${purse(live.view, intent, form)}
        ${deed.blanks.some(({ name }) => !(name in given)) ? form.draw() : nothing}
        ${presentValue(live.view, form)}
        ${isOwn || NEEDS_NO_REASON.includes(deed.type) ? nothing : reasonField()}`;
    },
    yes: deed.label,
    isGrave: GRAVE.includes(deed.type),
    act: async ({ reason }) =>
      isOwn ? user.asEntrant(form.read()) : user.asOfficial({ entrant, ...form.read(), reason }),
  });
}

/** Nothing, if it would be refused.
 * @param {CampaignUser} user @param {Intent} intent @param {string} [look] @param {string} [label] */
export const deedButton = (user, intent, look = "small", label = intent.deed.label) =>
  isOpen(user, intent)
    ? html`<button class=${look} @click=${() => attempt(askForDeed(user, intent))}>${label}…</button>`
    : nothing;

/** Why each of these has no button. @param {CampaignUser} user @param {Intent[]} intents */
export const closedDeeds = (user, intents) =>
  intents.map((intent) => {
    const refusal = !isOpen(user, intent) && trialOf(user, intent)?.refusal;
    return refusal
      ? html`<p class="soft"><b>${intent.deed.label}:</b> not now. <bdi>${refusal.message}</bdi></p>`
      : nothing;
  });
