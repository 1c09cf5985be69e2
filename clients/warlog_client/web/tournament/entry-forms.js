// The organiser's acts on entrants.

import { reasonField } from "../hosted/reason.js";
import { attempt } from "../ui/dialogs.js";
import { fileButton, numberField, numberIn, textField, typed } from "../ui/fields.js";
import { ask } from "../ui/forms.js";
import { counted } from "../ui/words.js";
import { html, nothing } from "../vendor/libraries.js";

/** @import {Entrant, Person, Visitor} from "./types.js" */

/** @param {Visitor} visitor */
const ifLate = ({ live }) =>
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

/** @param {Visitor} visitor */
export function uploadRoster(visitor) {
  const { session, view } = visitor.live;
  let text = "";
  /** @type {{people: Person[], ignored: string[], skipped: number[]} | undefined} */
  let read;
  /** @param {string} given */
  const preview = async (given) => {
    [text, read] = [given, undefined];
    if (!given.trim()) return;
    const reply = session.query(view.ruleset, "roster", { text }, "tournament");
    // A reply to what has since been typed over is of no use, even a refusal.
    const answer = await reply.catch((refusal) => {
      if (text === given) throw refusal;
    });
    if (text === given) read = answer;
  };
  return ask({
    title: "Enter a roster",
    kind: "wide",
    body: (trying) => html`
      <p class="soft">A CSV file with a name column, and perhaps club, seed, mu and sigma; or just
        one name a line. Anyone who is already entered is passed over.</p>
      ${fileButton("Choose a file…", (file) => trying(session.readText(file).then(preview)))}
      <label class="field"><span>Or paste it</span>
        <textarea rows="3" .value=${text}
          @input=${(/** @type {Event} */ event) => trying(preview(typed(event)))}></textarea>
      </label>
      ${read ? rosterPreview(read) : nothing}${ifLate(visitor)}`,
    yes: "Enter them",
    act: async ({ reason }) => {
      if (!text.trim()) throw new Error("Choose a file, or paste some names.");
      await visitor.order({ type: "roster", text, reason });
    },
  });
}

/** @param {{people: Person[], ignored: string[], skipped: number[]}} read */
const rosterPreview = ({ people, ignored, skipped }) => html`
  <p role="status"><b>${counted(people.length, "person", "people")}.</b>
    ${ignored.length ? html`Columns left out, and never stored: <bdi>${ignored.join(", ")}</bdi>.` : nothing}
    ${skipped.length ? `Lines taken for titles, comments or totals: ${skipped.join(", ")}.` : nothing}
  </p>
  <div class="scroller short" tabindex="0" role="region" aria-label="The roster, as it is read">
    <table class="ledger">
      <thead><tr><th>Name</th><th>Club</th><th class="figure">Seed</th><th class="figure">Rating</th></tr></thead>
      <tbody>${people.map(
        ({ name, club, seed, mu }) => html`
          <tr><td><bdi>${name}</bdi></td><td><bdi>${club}</bdi></td>
            <td class="figure">${seed}</td><td class="figure">${mu?.toFixed(1)}</td></tr>`,
      )}</tbody>
    </table>
  </div>`;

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
export function checkIn(visitor, { number, name, status }) {
  const command = { type: "check_in", entrant: number };
  if (status !== "withdrawn") return attempt(visitor.order(command));
  return ask({
    title: `Take back ${name}`,
    body: () => html`<p>They will be paired again from the next draw.</p>
      ${reasonField({ isFirst: true })}`,
    yes: "Take back",
    act: ({ reason }) => visitor.order({ ...command, reason }),
  });
}

/** @param {Visitor} visitor @param {Entrant} entrant */
export const withdraw = (visitor, { number, name }) =>
  ask({
    title: `Withdraw ${name}`,
    body: () => html`<p>They will be paired no more, and lose any game under way.</p>
      ${reasonField({ isFirst: true })}`,
    yes: "Withdraw",
    isGrave: true,
    act: ({ reason }) => visitor.order({ type: "withdraw", entrant: number, reason }),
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
