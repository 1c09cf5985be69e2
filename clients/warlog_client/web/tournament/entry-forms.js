// The organiser's acts on entrants.

import { askWhy, reasonField } from "web/hosted/reason.js";
import { isOut } from "web/tournament/view.js";
import { attempt } from "web/ui/dialogs.js";
import { numberField, numberIn, textField } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { capitalised } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {TournamentUser} user */
export const ifLate = ({ live }) =>
  live.view.status === "open"
    ? nothing
    : html`<p class="soft">A late entry gets no points for the rounds missed.</p>${reasonField()}`;

/** Why it is too late for someone to check in, if it is. @param {TournamentUser} user @param {Entrant} entrant */
export function lateness({ live }, { number, status }) {
  if (live.view.status === "open" || status === "ready") return "";
  const refusal = live.trials.of({ type: "check_in", entrant: number })?.refusal;
  return refusal?.code === "too_late" ? refusal.message : "";
}

/** @param {Entrant} [entrant] */
const personFields = (entrant) => html`
  ${textField("name", "Name", { value: entrant?.name, isFirst: true })}
  <div class="fields">
    ${textField("club", "Club", { value: entrant?.club, isOptional: true })}
    ${numberField("seed", "Seed", { least: 1, most: 1_000_000, value: entrant?.seed, isOptional: true })}
  </div>`;

/** @param {TournamentUser} user */
export const addEntrant = (user) =>
  ask({
    title: "Add an entrant",
    body: () => [personFields(), ifLate(user)],
    yes: "Enter them",
    act: ({ name, club, seed, reason }) =>
      user.asOfficial({ type: "enter", people: [{ name, club, seed: numberIn(seed) }], reason }),
  });

/** @param {TournamentUser} user @param {Entrant} entrant */
export const amend = (user, entrant) =>
  ask({
    title: `Amend ${entrant.name}`,
    body: () => [personFields(entrant), reasonField()],
    yes: "Amend",
    act: ({ seed, ...typedIn }) =>
      user.asOfficial({
        type: "amend",
        entrant: entrant.number,
        seed: numberIn(seed) ?? 0,
        ...typedIn,
      }),
  });

/** @param {TournamentUser} user @param {Entrant} entrant */
export function checkIn(user, entrant) {
  const { number, name } = entrant;
  const command = { type: "check_in", entrant: number };
  if (!isOut(entrant)) return attempt(user.asOfficial(command));
  const effect = "They will be ranked, and paired in any round that has not begun.";
  return askWhy(user, command, { title: `Take back ${name}`, effect, yes: "Take back" });
}

const TAKING_OUT = {
  withdraw:
    "They will be paired no more, and lose any game under way. They keep their rank, and could still win.",
  disqualify:
    "They leave the ranking, and all below them move up. They lose any game under way, and their earlier results stand.",
};

/** @param {TournamentUser} user @param {Entrant} entrant @param {"withdraw" | "disqualify"} type */
export function takeOut(user, { number, name }, type) {
  const yes = capitalised(type);
  const wording = { title: `${yes} ${name}`, effect: TAKING_OUT[type], yes, isGrave: true };
  return askWhy(user, { type, entrant: number }, wording);
}

export const pointsField = () =>
  numberField("points", "Points to add, or with a minus to take away", {
    least: -100,
    most: 100,
    step: 0.5,
    isFirst: true,
  });

/** @param {TournamentUser} user @param {Entrant} entrant */
export const adjust = (user, { number, name }) =>
  ask({
    title: `Adjust the points of ${name}`,
    body: () => [pointsField(), reasonField()],
    yes: "Adjust",
    act: ({ points, reason }) =>
      user.asOfficial({ type: "adjust", entrant: number, points: Number(points), reason }),
  });
