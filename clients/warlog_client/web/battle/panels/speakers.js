// Who said a line, whether this guest hears them, and the way to mute, block or report them.

import { IGNORING } from "web/site/ignored.js";
import { playerDialog } from "web/site/protection.js";
import { icon } from "web/ui/icons.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Said} from "web/battle/model/history.js" */
/** @import {LiveBattle} from "web/battle/model/live.js" */

/** After the battle its referee is among them. @param {LiveBattle} live
 * @returns {{guest?: string, name?: string}[]} */
const people = ({ postgame, history }) => postgame.view?.members ?? history.latest.seats;

/** @param {LiveBattle | undefined} live @param {Said | undefined} said */
export const isHeard = (live, said) =>
  !(live && said && live.session.welcome.ignored[people(live)[said.seat]?.guest ?? ""]);

/** @param {LiveBattle | undefined} live @param {Said} said */
export function lineButton(live, { seat, text, record, chat }) {
  const { guest, name } = (live && people(live)[seat]) ?? {};
  if (!live || !guest || guest === live.session.welcome.guest) return nothing;
  const open = () => {
    const at = record === undefined ? { log: live.postgame.log, chat } : { record };
    playerDialog(live.session, { guest, name, where: live.about("report"), line: { text, at } });
  };
  return html`<button class="bare" aria-label="Mute, block or report" title="Mute, block or report" @click=${open}>${icon("more")}</button>`;
}

/** For those who have said nothing, too. @param {LiveBattle} live */
export function otherPeople(live) {
  const { session } = live;
  const buttons = people(live).flatMap(({ guest, name }) => {
    if (!guest || guest === session.welcome.guest) return [];
    const how = session.welcome.ignored[guest];
    const open = () => playerDialog(session, { guest, name, where: live.about("report") });
    return html`<button class="small" @click=${open}><bdi>${name}</bdi>${how ? html` <small>${IGNORING[how]}</small>` : nothing}</button>`;
  });
  return buttons.length
    ? html`<div class="row wrap speakers"><small>Mute, block or report</small>${buttons}</div>`
    : nothing;
}
