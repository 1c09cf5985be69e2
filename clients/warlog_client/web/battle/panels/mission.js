// A scenario and how it stands: objectives, score, events and special rules.

import { areaFacts, isInScenario } from "web/board/areas.js";
import { statList } from "web/ui/figures.js";
import { HOUSE_RULE, ruleLink } from "web/ui/rules.js";
import { sideMark } from "web/ui/sides.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {Counter[]} counters */
const tally = (counters) =>
  ruleLink("counters", counters.map(([name, value]) => `${name} ${value}`).join(", "));

/** @param {Counter[]} counters */
const counterList = (counters) =>
  statList(counters.map(([name, value]) => [ruleLink("counters", name), value]));

/** Items for the list over the board. @param {View} view */
export function scoreboard({ mission }) {
  if (!mission) return nothing;
  const scores = mission.roles.map(({ name, counters }, side) =>
    counters.length
      ? html`<li class="score">${sideMark(side)} <b><bdi>${name}</bdi></b> ${tally(counters)}</li>`
      : nothing,
  );
  return [
    scores,
    mission.counters.map(
      ([name, value]) => html`<li class="score"><b>${ruleLink("counters", name)}</b> ${value}</li>`,
    ),
  ];
}

/** What a seat is playing for. @param {View} view @param {number | null} seat */
export const objectiveOf = ({ mission, seats }, seat) =>
  seat === null ? undefined : mission?.roles[seats[seat].side]?.objective;

/** @param {View} view @param {number | null} own */
export function missionPanel({ mission, seats, board }, own) {
  if (!mission) return nothing;
  const { name, text, roles, counters, events, rules } = mission;
  const places = board.areas
    .filter(isInScenario)
    .map((area) => `${area.name}: ${areaFacts(area)}, at (${area.cell.join(", ")})`);
  return html`
    <h3><bdi>${name}</bdi></h3>
    ${text ? html`<p class="soft">${text}</p>` : nothing}
    ${roles.map((role, side) => roleCard(role, side, own !== null && seats[own].side === side))}
    ${counters.length ? html`<div class="role side-none"><h3>Shared</h3>${counterList(counters)}</div>` : nothing}
    ${listed(
      "Latest events",
      events
        .toReversed()
        .map(
          ([round, event]) =>
            html`<small>${round ? `Round ${round}` : "Setting up"}</small> ${event}`,
        ),
    )}
    ${listed("Special rules", rules.map(specialRule))}
    ${listed("On the board", places)}`;
}

/** @param {Role} role @param {number} side @param {boolean} isOwn */
const roleCard = ({ name, objective, counters, secret, notes }, side, isOwn) => html`
  <div class="role side-${side}">
    <h3>${sideMark(side)} <bdi>${name}</bdi> <small>${isOwn ? "you" : ""}</small></h3>
    <p>${objective}</p>
    ${secret ? html`<p class="secret"><b>Secret objective:</b> ${secret}</p>` : nothing}
    ${counterList(counters)}
    ${notes.length ? html`<ul class="tags">${notes.map((note) => html`<li>${note}</li>`)}</ul>` : nothing}
  </div>`;

/** @param {Mission["rules"][number]} rule */
const specialRule = ({ name, text, house }) => html`
  <b><bdi>${name}</bdi>.</b> ${text}
  ${house ? html`<p class="soft">${HOUSE_RULE}${house}</p>` : nothing}`;

/** @param {string} title @param {unknown[]} items */
const listed = (title, items) =>
  items.length
    ? html`<h3>${title}</h3><ul class="mission-list" aria-label=${title}>${items.map((item) => html`<li>${item}</li>`)}</ul>`
    : nothing;
