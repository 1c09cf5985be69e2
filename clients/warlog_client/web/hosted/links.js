// Handing out a tournament's or campaign's links.

import { KINDS } from "web/hosted/kinds.js";
import { askWhy } from "web/hosted/reason.js";
import { ORGANISER } from "web/hosted/user.js";
import { attempt, openDialog } from "web/ui/dialogs.js";
import { bound } from "web/ui/fields.js";
import { redraw } from "web/ui/render.js";
import { linkField, qrCode } from "web/ui/sharing.js";
import { tabs } from "web/ui/tabs.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @typedef {{label: string, code?: string, about: string, reissuable?: string | number}} Offer */

/** @param {string} label @param {string} link */
const linkAndCode = (label, link) => html`${linkField(label, link)}${qrCode(link)}`;

/** @param {HostUser} user @param {number | string} link @param {string} effect */
const reissue = (user, link, effect) =>
  askWhy(
    user,
    { type: "reissue", link },
    { title: "Reissue this link", effect, yes: "Reissue", isGrave: true },
  );

/** An entrant's link, for the organiser to show or replace.
 * @param {HostUser} user @param {number} entrant */
export async function personalLink(user, entrant) {
  const current = async () =>
    (await user.codes()).entrants.find(({ seat }) => seat === entrant)?.code;
  let code = await current();
  const effect = "The old one stops working, and its device loses the seat, even in mid-battle.";
  return {
    draw: () => linkAndCode("Personal link", user.live.linkTo(code)),
    replace: async () => {
      if (await reissue(user, entrant, effect)) code = await current();
      redraw();
    },
  };
}

/** @param {HostUser} user @returns {Promise<Record<string, Offer>>} */
async function offers(user) {
  const { signUpLink: about, refereeLink, entryAt } = KINDS[user.live.kind];
  const codes = user.isOrganiser ? await user.codes() : undefined;
  /** @type {Record<string, Offer>} */
  const found = {};
  if (codes && entryAt.includes(user.live.view.status)) {
    found["Sign-up"] = { label: "Sign-up link", code: codes.sign_up, about, reissuable: "sign_up" };
  }
  found.Spectators = { label: "Spectators' link", about: "It lets anyone watch, and no more." };
  if (user.official) {
    found.Referees = {
      label: "Referees' link",
      code: codes?.referee ?? user.official.code,
      about: refereeLink,
      reissuable: codes && "referee",
    };
  }
  if (codes) {
    found.Organiser = {
      label: "Organiser's link",
      code: user.official?.code,
      about: `Keep a copy, and keep it secret: it can do everything, and read every other link. Only whoever created the ${user.live.kind} can replace it.`,
      reissuable: user.isCreator ? ORGANISER : undefined,
    };
  }
  return found;
}

/** One at a time, so that a screen shown to the room gives away no other.
 * @param {HostUser} user */
export async function showLinks(user) {
  let all = await offers(user);
  const names = Object.keys(all);
  const shown = { tab: names[0] };
  const replace = async (/** @type {string | number} */ link) => {
    if (!(await reissue(user, link, "The old one stops working at once."))) return;
    all = { ...all, ...(await offers(user)) };
    redraw();
  };
  openDialog("Links", () => {
    const { label, code, about, reissuable } = all[shown.tab];
    return html`
      ${names.length > 1 ? tabs("Whose link", names, ...bound(shown, "tab")) : nothing}
      <p>${about}</p>
      ${linkAndCode(label, user.live.linkTo(code))}
      ${reissuable === undefined ? nothing : html`<button @click=${() => attempt(replace(reissuable))}>Reissue…</button>`}`;
  });
}

/** @param {HostUser} user */
export const showOwnLink = ({ live, entrant }) =>
  openDialog(
    "Your personal link",
    () => html`
      <p>Copy it, or take a screenshot: it brings you back on any device. <b>Anyone who has it can
        play as you.</b></p>
      ${linkAndCode("Your personal link", live.linkTo(entrant?.code))}`,
  );
