// Handing out a tournament's or campaign's links.

import { reasonField } from "web/hosted/reason.js";
import { ORGANISER } from "web/hosted/types.js";
import { attempt, openDialog } from "web/ui/dialogs.js";
import { ask } from "web/ui/forms.js";
import { redraw } from "web/ui/render.js";
import { linkField, qrCode } from "web/ui/sharing.js";
import { tabs } from "web/ui/tabs.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Visitor} from "web/hosted/visitor.js" */
/** @typedef {{label: string, code?: string, about: string, reissuable?: string | number}} Offer */
/** What two of the links are good for. With no `signUp`, it is too late for that one.
 * @typedef {{signUp?: string, referee: string}} Uses */

/** @param {string} label @param {string} link */
const linkAndCode = (label, link) => html`${linkField(label, link)}${qrCode(link)}`;

/** @param {Visitor} visitor @param {number | string} link @param {string} effect */
const reissue = (visitor, link, effect) =>
  ask({
    title: "Reissue this link",
    body: () => html`<p>${effect}</p>${reasonField({ isFirst: true })}`,
    yes: "Reissue",
    isGrave: true,
    act: ({ reason }) => visitor.reissue(link, reason),
  });

/** An entrant's link, for the organiser to show or replace.
 * @param {Visitor} visitor @param {number} entrant */
export async function personalLink(visitor, entrant) {
  const current = async () =>
    (await visitor.codes()).entrants.find(({ seat }) => seat === entrant)?.code;
  let code = await current();
  const effect = "The old one stops working, and its device loses the seat, even in mid-battle.";
  return {
    draw: () => linkAndCode("Personal link", visitor.live.linkTo(code)),
    replace: async () => {
      if (await reissue(visitor, entrant, effect)) code = await current();
      redraw();
    },
  };
}

/** @param {Visitor} visitor @param {Uses} uses @returns {Promise<Record<string, Offer>>} */
async function offers(visitor, uses) {
  const codes = visitor.isOrganiser ? await visitor.codes() : undefined;
  /** @type {Record<string, Offer>} */
  const found = {};
  if (codes && uses.signUp) {
    const about = uses.signUp;
    found["Sign-up"] = { label: "Sign-up link", code: codes.sign_up, about, reissuable: "sign_up" };
  }
  found.Spectators = { label: "Spectators' link", about: "It lets anyone watch, and no more." };
  if (visitor.official) {
    found.Referees = {
      label: "Referees' link",
      code: codes?.referee ?? visitor.official.code,
      about: uses.referee,
      reissuable: codes && "referee",
    };
  }
  if (codes) {
    found.Organiser = {
      label: "Organiser's link",
      code: visitor.official?.code,
      about: `Keep a copy, and keep it secret: it can do everything, and read every other link. Only whoever created the ${visitor.live.kind} can replace it.`,
      reissuable: visitor.isCreator ? ORGANISER : undefined,
    };
  }
  return found;
}

/** One at a time, so that a screen shown to the room gives away no other.
 * @param {Visitor} visitor @param {Uses} uses */
export async function offerLinks(visitor, uses) {
  let all = await offers(visitor, uses);
  const names = Object.keys(all);
  let [current] = names;
  const pick = (/** @type {string} */ name) => {
    current = name;
  };
  const replace = async (/** @type {string | number} */ link) => {
    if (!(await reissue(visitor, link, "The old one stops working at once."))) return;
    all = { ...all, ...(await offers(visitor, uses)) };
    redraw();
  };
  openDialog("Links", () => {
    const { label, code, about, reissuable } = all[current];
    return html`
      ${names.length > 1 ? tabs("Whose link", names, current, pick) : nothing}
      <p>${about}</p>
      ${linkAndCode(label, visitor.live.linkTo(code))}
      ${reissuable === undefined ? nothing : html`<button @click=${() => attempt(replace(reissuable))}>Reissue…</button>`}`;
  });
}

/** @param {Visitor} visitor */
export const showOwnLink = ({ live, entrant }) =>
  openDialog(
    "Your personal link",
    () => html`
      <p>Copy it, or take a screenshot: it brings you back on any device. <b>Anyone who has it can
        play as you.</b></p>
      ${linkAndCode("Your personal link", live.linkTo(entrant?.code))}`,
  );
