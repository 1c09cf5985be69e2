// The organiser's acts on entrants.

import { reasonField } from "web/hosted/reason.js";
import { isOut } from "web/tournament/facts.js";
import { attempt } from "web/ui/dialogs.js";
import { numberField, numberIn, textField } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Entrant, Visitor} from "web/tournament/types.js" */

/** @param {Visitor} visitor */
export const ifLate = ({ live }) =>
  live.view.status === "open"
    ? nothing
    : html`<p class="soft">A late entry gets no points for the rounds missed.</p>${reasonField()}`;

/** @param {Entrant} [entrant] */
const personFields = (entrant) => html`
  ${textField("name", "Name", { value: entrant?.name, isFirst: true })}
  <div class="fields">
    ${textField("club", "Club", { value: entrant?.club, isOptional: true })}
    ${numberField("seed", "Seed", { least: 1, value: entrant?.seed, isOptional: true })}
  </div>`;

/** @param {Visitor} visitor */
export const addEntrant = (visitor) =>
  ask({
    title: "Add an entrant",
    body: () => [personFields(), ifLate(visitor)],
    yes: "Enter them",
    act: ({ name, club, seed, reason }) =>
      visitor.order({ type: "enter", people: [{ name, club, seed: numberIn(seed) }], reason }),
  });

/** @param {Visitor} visitor @param {Entrant} entrant */
export const amend = (visitor, entrant) =>
  ask({
    title: `Amend ${entrant.name}`,
    body: () => [personFields(entrant), reasonField()],
    yes: "Amend",
    act: ({ seed, ...typedIn }) =>
      visitor.order({
        type: "amend",
        entrant: entrant.number,
        seed: numberIn(seed) ?? 0,
        ...typedIn,
      }),
  });

/** @param {Visitor} visitor @param {Entrant} entrant */
export function checkIn(visitor, entrant) {
  const { number, name } = entrant;
  const command = { type: "check_in", entrant: number };
  if (!isOut(entrant)) return attempt(visitor.order(command));
  return ask({
    title: `Take back ${name}`,
    body: () => html`<p>They will be ranked, and paired in any round that has not begun.</p>
      ${reasonField({ isFirst: true })}`,
    yes: "Take back",
    act: ({ reason }) => visitor.order({ ...command, reason }),
  });
}

/** @param {Visitor} visitor @param {Entrant} entrant */
export const withdraw = (visitor, { number, name }) =>
  ask({
    title: `Withdraw ${name}`,
    body: () => html`<p>They will be paired no more, and lose any game under way. They keep their
      rank, and could still win.</p>
      ${reasonField({ isFirst: true })}`,
    yes: "Withdraw",
    isGrave: true,
    act: ({ reason }) => visitor.order({ type: "withdraw", entrant: number, reason }),
  });

/** @param {Visitor} visitor @param {Entrant} entrant */
export const disqualify = (visitor, { number, name }) =>
  ask({
    title: `Disqualify ${name}`,
    body: () => html`<p>They leave the ranking, and all below them move up. They lose any game under
      way, and their earlier results stand.</p>
      ${reasonField({ isFirst: true })}`,
    yes: "Disqualify",
    isGrave: true,
    act: ({ reason }) => visitor.order({ type: "disqualify", entrant: number, reason }),
  });

export const pointsField = () =>
  numberField("points", "Points to add, or with a minus to take away", {
    least: -100,
    most: 100,
    step: 0.5,
    isFirst: true,
  });

/** @param {Visitor} visitor @param {Entrant} entrant */
export const adjust = (visitor, { number, name }) =>
  ask({
    title: `Adjust the points of ${name}`,
    body: () => [pointsField(), reasonField()],
    yes: "Adjust",
    act: ({ points, reason }) =>
      visitor.order({ type: "adjust", entrant: number, points: Number(points), reason }),
  });
