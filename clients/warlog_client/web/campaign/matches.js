// Challenges and battles, each with what the user can do about it.

import { deedButton } from "web/campaign/deeds.js";
import { player } from "web/campaign/owners.js";
import { disputed, isUnderWay, matchName, nameOf } from "web/campaign/view.js";
import { listOf, openDisputes, rulingNote } from "web/hosted/cards.js";
import { goToTable } from "web/hosted/redirect.js";
import { attempt } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { html, nothing } from "web/vendor/libraries.js";

const NAMES_SHOWN = 6;

/** @param {CampaignView} view @param {CampaignMatch} match */
function news(view, { status, players, result, dispute }) {
  if (status === "offered") return `Waiting for ${nameOf(view, players[1])} to answer.`;
  if (status === "fighting") return dispute ? "Paused for a ruling." : "Being fought.";
  return status === "off" ? `Off. ${result}.` : result;
}

/** @param {CampaignView} view @param {number[]} [party] */
function partyNames(view, party = []) {
  const names = party.map((id) => view.sheets[id].name);
  const rest = names.length > NAMES_SHOWN + 1 ? names.splice(NAMES_SHOWN).length : 0;
  return names.join(", ") + (rest ? ` and ${rest} more` : "");
}

/** @param {CampaignUser} user @param {CampaignMatch} match @param {string} type @param {number} [entrant]
 * @param {string} [look] @param {string} [label] */
function answer(user, match, type, entrant, look, label) {
  const deed = user.live.view.deeds.find((one) => one.type === type);
  const given = { match: match.number };
  if (!deed) return nothing;
  // The challenger's `decline` is the same command, with none of the consequences.
  const wording = entrant === match.players[0] ? { label: "Take it back", text: "" } : {};
  return deedButton(user, { deed: { ...deed, ...wording }, entrant, given }, look, label);
}

/** Why either answer to a challenge is not offered. @param {CampaignUser} user @param {CampaignMatch} match */
function hindrances({ live, entrant }, { number, players }) {
  if (players[1] !== entrant?.number) return nothing;
  return ["accept", "decline"].map((type) => {
    const refusal = live.trials.of({ type, entrant: entrant.number, match: number })?.refusal;
    return refusal
      ? html`<p class="soft">You cannot ${type} now. <bdi>${refusal.message}</bdi></p>`
      : nothing;
  });
}

/** @param {CampaignUser} user @param {CampaignMatch} match */
function ownButtons(user, match) {
  const own = user.entrant?.number;
  if (match.status === "fighting") {
    const go = () => attempt(goToTable(user, match.battle));
    return html`<button class="primary" @click=${go}>
      ${user.isElsewhere ? "Play on this device" : "Go to your table"}</button>`;
  }
  return match.players[0] === own
    ? answer(user, match, "decline", own, "small")
    : [answer(user, match, "accept", own, "primary"), answer(user, match, "decline", own, "")];
}

/** @param {CampaignUser} user @param {CampaignMatch} match */
function organisersButtons(user, match) {
  const challenged = match.players[1];
  const name = nameOf(user.live.view, challenged);
  const answers = [
    answer(user, match, "accept", challenged, "small", `Accept for ${name}`),
    answer(user, match, "decline", challenged, "small", `Decline for ${name}`),
  ];
  const mayAnswer = match.status === "offered" && challenged !== user.entrant?.number;
  return [
    mayAnswer ? answers : nothing,
    answer(user, match, "cancel", undefined, "small", "Cancel"),
  ];
}

/** @param {CampaignUser} user @param {CampaignMatch} match @param {boolean} isOrganiser */
export function matchCard(user, match, isOrganiser) {
  const { view } = user.live;
  const { number, ground, players, parties, battle } = match;
  const isLive = isUnderWay(match);
  const isOwn = isLive && players.includes(user.entrant?.number ?? 0);
  const asked = match.is_ally
    ? `${nameOf(view, players[0])} asks you to fight beside them, as an ally.`
    : "You are challenged.";
  const link = html`<a class="button small" href="/battles/${battle}">${isLive ? "Watch" : "Replay"}</a>`;
  return html`
    <li class="case match ${isOwn ? "mine" : ""}">
      <div class="grow">
        <h3>Match ${number}, at <bdi>${ground}</bdi></h3>
        ${players.map((one, seat) => html`<p>${player(view, one)} <small><bdi>${partyNames(view, parties[seat])}</bdi></small></p>`)}
        <p><bdi>${isOwn && !battle && players[1] === user.entrant?.number ? asked : news(view, match)}</bdi></p>
        ${isOwn && match.status === "offered" ? hindrances(user, match) : nothing}
        ${match.rulings.map(({ ruling }) => ruling && rulingNote(ruling, ruling.verdict === "awarded" ? html`<bdi>${match.result}</bdi>` : nothing))}
      </div>
      <div class="row wrap">
        ${isOwn ? ownButtons(user, match) : battle && (isLive || match.hash) ? link : nothing}
        ${isLive && isOrganiser ? organisersButtons(user, match) : nothing}
      </div>
    </li>`;
}

/** Those under way first, and then the newest. @param {CampaignUser} user */
export function allMatches(user) {
  const matches = Object.values(user.live.view.matches)
    .reverse()
    .sort((one, other) => Number(isUnderWay(other)) - Number(isUnderWay(one)));
  const cards = matches.map((one) => matchCard(user, one, user.isOrganiser));
  return listOf("cases", cards, "Nobody has made a challenge yet.");
}

/** @param {CampaignUser} user */
export function callsForReferee(user) {
  const { live } = user;
  const call = (/** @type {CampaignMatch} */ match) => html`
    <li class="case unruled">
      ${icon("flag")}
      <div class="grow">
        <h3>A dispute. <bdi>${matchName(live.view, match)}</bdi></h3>
        <p><bdi>${match.dispute}</bdi></p>
      </div>
      <a class="button primary" href="/battles/${match.battle}">Rule at the table</a>
    </li>`;
  return openDisputes(user, disputed(live.view).map(call));
}
