// How things stand, under the seats: whose turn it is, any pause, and what else to keep in mind.

import { objectiveOf } from "web/battle/panels/mission.js";
import { attempt } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { isServed } from "web/ui/render.js";
import { isFree, isOut, REFEREE } from "web/ui/sides.js";
import { hasOwnReferee, hostOf } from "web/ui/terms.js";
import { duration } from "web/ui/time.js";
import { listed } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {ClockFaces} from "web/battle/panels/clocks.js" */
/** @import {LiveBattle} from "web/battle/model/live.js" */
/** @import {Playhead} from "web/battle/model/playhead.js" */

/** @type {Record<Hold, string>} */
const PAUSED = {
  agreement: "by agreement",
  dispute: "until the referee rules",
  referee: "by the referee",
  tournament: "with the whole tournament",
};

/** The milliseconds for which a roll waits before that is worth a word. */
export const WITNESS_MOMENT = 600;

/** Answers are logged together, so of several witnesses it cannot tell which is late.
 * @param {LiveBattle} live */
function awaitedWitnesses({ history: { checker, latest }, now, seat }) {
  const { declared } = checker.pledges;
  if (!declared || now - declared.time < WITNESS_MOMENT) return "";
  const others = declared.witnesses.filter((one) => one !== seat);
  const names = (others.length ? others : declared.witnesses).map((one) => latest.seats[one]?.name);
  return listed(names, "disjunction");
}

/** @param {View} view @param {number | null} own */
function situation({ outcome, prompts, seats, holds, terms }, own) {
  /** @param {Prompt[]} owed */
  const names = (owed) =>
    owed.map(({ seat }) => (seat === REFEREE ? "the referee" : seats[seat].name)).join(" and ");
  const decisions = prompts.filter(({ kind }) => kind !== "entropy");
  const absent = hostOf(terms) || terms?.rated ? prompts.filter(({ seat }) => seat !== own) : [];
  if (outcome) return outcome.text;
  if (holds?.length) return `Paused ${holds.map((hold) => PAUSED[hold]).join(", and ")}`;
  if (seats.some(isFree)) return "Waiting for players";
  if (decisions.length) return `Waiting for ${names(decisions)}`;
  return absent.length ? `Waiting for ${names(absent)} to arrive` : "Getting ready…";
}

/** @param {LiveBattle} live */
function cutOff(live) {
  const unsent = live.unsent.length ? "Still sending. " : "";
  const runs = live.isOnTheClock ? "is still running" : "may be running";
  const clock = live.isTimed
    ? ` Your clock ${runs}, unless the server is down. It is shown as it last stood.`
    : "";
  return `${unsent}Reconnecting…${clock}`;
}

/**
 * @param {{view: View, live: LiveBattle | undefined, playhead: Playhead, faces: ClockFaces,
 *   hasTurn: boolean, isSending: boolean}} scene
 */
export function banner({ view, live, playhead, faces, hasTurn, isSending }) {
  /** @param {string} kind @param {string} text @param {unknown} [extra] */
  const saying = (kind, text, extra) => html`
    <div class="banner row ${kind}">
      <span role="status">${kind === "paused" ? icon("pause") : nothing} ${text}</span>${extra}
    </div>`;
  /** @param {string} label @param {() => void} act */
  const button = (label, act) =>
    html`<button class="small primary" @click=${act}>${label}</button>`;
  const [isOver, own] = [!!live?.history.latest.outcome, live?.seat ?? null];
  const isBehind = !playhead.isFollowing && !view.outcome;
  const back = isOver ? "To the result" : hasTurn ? "Back to your turn" : "Back to the present";
  const toPresent =
    isBehind && live ? button(back, () => playhead.seek(Number.POSITIVE_INFINITY)) : nothing;
  if (live && !live.session.connection.isUp && !isOver) {
    return saying("cut-off", cutOff(live), toPresent);
  }
  if (isBehind) return saying("", `Record ${playhead.at}`, toPresent);
  const awaited = live && !live.halted && awaitedWitnesses(live);
  if (awaited) return saying("", `Waiting for ${awaited} to witness the roll`);
  if (isSending) return saying(hasTurn ? "owed" : "", "Sending…");
  if (hasTurn && playhead.isAtEnd)
    return saying("owed", live?.isGameMaster ? "Your turn, for the neutral forces" : "Your turn");
  if (live && own !== null && view.holds?.includes("agreement")) {
    const resume = button("Resume", () => attempt(live.send({ type: "resume" })));
    return saying("paused", situation(view, own), resume);
  }
  const overturned = view.outcome && live?.host.overturned;
  if (overturned) return saying("over", `${overturned.text} At the table: ${view.outcome?.text}`);
  const kind = view.outcome ? "over" : view.holds?.length ? "paused" : "";
  return saying(kind, situation(view, own), faces.noShow());
}

/** @param {Practice} practice */
function practiceNote({ log, record }) {
  const origin = `record ${record} of another battle`;
  const link = html`<a href="/battles/${encodeURIComponent(log)}?record=${record}">${origin}</a>`;
  return html`<li><b>Practice</b> from ${isServed ? link : origin}</li>`;
}

/** @param {LiveBattle | undefined} live @param {Terms} [terms] */
export function reminders(live, terms) {
  const { outcome, status } = live?.history.latest ?? {};
  const delay = live?.delay && duration(live.delay);
  const behind = status === "open" ? `Play will be shown ${delay} late` : `You are ${delay} behind`;
  const objective = live && !outcome && objectiveOf(live.history.latest, live.seat);
  const host = hostOf(terms);
  const referee = live?.isReferee
    ? html`<li>You are the referee</li>`
    : hasOwnReferee(terms) && html`<li>Referee: <bdi>${terms?.referee}</bdi></li>`;
  return html`
    <ul class="reminders">
      ${terms?.rated && !outcome ? html`<li><b>Rated</b></li>` : nothing}
      ${terms?.practice ? practiceNote(terms.practice) : nothing}
      ${live && isOut(live.history.latest, live.seat) ? html`<li><b>Your side is out, and the rest play on</b></li>` : nothing}
      ${live?.isContending && !outcome && live.history.checker.pledges.format < 2 ? html`<li>In this battle's older log format, no move is signed and no roll witnessed</li>` : nothing}
      ${objective ? html`<li class="objective"><b>Your objective</b> ${objective}</li>` : nothing}
      ${delay ? html`<li>${behind}</li>` : nothing}
      ${referee && !outcome ? referee : nothing}
      ${host && !outcome ? html`<li><a href=${host.path}>The ${host.kind}</a></li>` : nothing}
    </ul>`;
}

/** For when there is no more to do at this table. @param {LiveBattle} live */
export function wayBack(live) {
  const { terms, outcome } = live.history.latest;
  const host = hostOf(terms);
  if (!host || !(outcome || live.hasLostSeat)) return nothing;
  const next = live.host.nextTable;
  const moved = html`
    <h2 role="status">Your seat has moved to another device</h2>
    <p class="soft">Your personal link was opened elsewhere, or replaced, so here you only watch. To
      play on this device, open your current link on it.</p>`;
  return html`
    <div class="orders way-back">
      ${outcome ? nothing : moved}
      ${next ? html`<button class="primary large" @click=${() => attempt(next())}>Go to your next table</button>` : nothing}
      <a class="button large ${next ? "" : "primary"}" href=${host.path}>Back to the ${host.kind}</a>
    </div>`;
}
