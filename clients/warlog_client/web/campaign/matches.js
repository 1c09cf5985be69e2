// Challenges and battles, each with what the visitor can do about it.

import { deedButton } from "web/campaign/deeds.js";
import { disputed, isUnderWay, matchName, nameOf } from "web/campaign/facts.js";
import { player } from "web/campaign/owners.js";
import { goToTable } from "web/campaign/usher.js";
import { attempt } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {CampaignView, Match, Visitor} from "web/campaign/types.js" */

const NAMES_SHOWN = 6;

/** @param {CampaignView} view @param {Match} match */
function news(view, { status, players, result, dispute }) {
  if (status === "offered") return `Waiting for ${nameOf(view, players[1])} to answer.`;
  if (status === "fighting") return dispute ? "Paused for a ruling." : "Being fought.";
  return status === "off" ? `Off. ${result}.` : result;
}

/** @param {CampaignView} view @param {number[]} [party] */
function roll(view, party = []) {
  const names = party.map((id) => view.sheets[id].name);
  const rest = names.length > NAMES_SHOWN + 1 ? names.splice(NAMES_SHOWN).length : 0;
  return names.join(", ") + (rest ? ` and ${rest} more` : "");
}

/** @param {Visitor} visitor @param {Match} match @param {string} type @param {number} [entrant]
 * @param {string} [look] @param {string} [label] */
function answer(visitor, match, type, entrant, look, label) {
  const deed = visitor.live.view.deeds.find((one) => one.type === type);
  const given = { match: match.number };
  if (!deed) return nothing;
  // The challenger's `decline` is the same command, with none of the consequences.
  const wording = entrant === match.players[0] ? { label: "Take it back", text: "" } : {};
  return deedButton(visitor, { deed: { ...deed, ...wording }, entrant, given }, look, label);
}

/** @param {Visitor} visitor @param {Match} match */
function ownButtons(visitor, match) {
  const own = visitor.entrant?.number;
  if (match.status === "fighting") {
    const go = () => attempt(goToTable(visitor, match.battle));
    return html`<button class="primary" @click=${go}>
      ${visitor.isElsewhere ? "Play on this device" : "Go to your table"}</button>`;
  }
  return match.players[0] === own
    ? answer(visitor, match, "decline", own, "small")
    : [
        answer(visitor, match, "accept", own, "primary"),
        answer(visitor, match, "decline", own, ""),
      ];
}

/** @param {Visitor} visitor @param {Match} match */
function organisersButtons(visitor, match) {
  const challenged = match.players[1];
  const name = nameOf(visitor.live.view, challenged);
  const answers = [
    answer(visitor, match, "accept", challenged, "small", `Accept for ${name}`),
    answer(visitor, match, "decline", challenged, "small", `Decline for ${name}`),
  ];
  const mayAnswer = match.status === "offered" && challenged !== visitor.entrant?.number;
  return [
    mayAnswer ? answers : nothing,
    answer(visitor, match, "cancel", undefined, "small", "Cancel"),
  ];
}

/** @param {Visitor} visitor @param {Match} match @param {boolean} isOrganiser */
export function matchCard(visitor, match, isOrganiser) {
  const { view } = visitor.live;
  const { number, ground, players, parties, battle } = match;
  const isLive = isUnderWay(match);
  const isOwn = isLive && players.includes(visitor.entrant?.number ?? 0);
  const link = html`<a class="button small" href="/battles/${battle}">${isLive ? "Watch" : "Replay"}</a>`;
  return html`
    <li class="case match ${isOwn ? "mine" : ""}">
      <div class="grow">
        <h3>Match ${number}, at <bdi>${ground}</bdi></h3>
        ${players.map((one, seat) => html`<p>${player(view, one)} <small><bdi>${roll(view, parties[seat])}</bdi></small></p>`)}
        <p><bdi>${isOwn && !battle && players[1] === visitor.entrant?.number ? "You are challenged." : news(view, match)}</bdi></p>
      </div>
      <div class="row wrap">
        ${isOwn ? ownButtons(visitor, match) : battle && (isLive || match.hash) ? link : nothing}
        ${isLive && isOrganiser ? organisersButtons(visitor, match) : nothing}
      </div>
    </li>`;
}

/** Those under way first, and then the newest. @param {Visitor} visitor */
export function allMatches(visitor) {
  const matches = Object.values(visitor.live.view.matches)
    .reverse()
    .sort((one, other) => Number(isUnderWay(other)) - Number(isUnderWay(one)));
  return matches.length
    ? html`<ul class="cases">${matches.map((one) => matchCard(visitor, one, visitor.isOrganiser))}</ul>`
    : html`<p class="nothing-yet">Nobody has made a challenge yet.</p>`;
}

/** Above everything else, since a table is waiting. @param {Visitor} visitor */
export function callsForReferee({ live, official }) {
  const open = official ? disputed(live.view) : [];
  if (!open.length) return nothing;
  const call = (/** @type {Match} */ match) => html`
    <li class="case unruled">
      ${icon("flag")}
      <div class="grow">
        <h3>A dispute. <bdi>${matchName(live.view, match)}</bdi></h3>
        <p><bdi>${match.dispute}</bdi></p>
      </div>
      <a class="button primary" href="/battles/${match.battle}">Rule at the table</a>
    </li>`;
  return html`<section role="alert" aria-label="Open disputes"><ul class="cases">${open.map(call)}</ul></section>`;
}
