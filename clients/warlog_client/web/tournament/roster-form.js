// Entering a roster: its preview, and the organiser's answers to whatever is in doubt.

import { ifLate } from "web/tournament/entry-forms.js";
import { fileButton, select, typed } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { problem } from "web/ui/problem.js";
import { counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/**
 * @typedef {{name_columns?: number[], club_column?: number, heading?: boolean, stop_at?: number,
 *   skip_lines?: number[], keep_lines?: number[]}} Layout
 */
/** @typedef {{people: Person[], ignored: string[], skipped: number[]}} Read */
/**
 * @typedef {{read?: Read | null, problem: string, line: number, columns: string[], layout: Layout,
 *   passed_over: string[], question?: "columns" | "heading" | "line" | null}} Preview
 */
/** @typedef {(changes: Layout) => void} Say */

/** @type {[boolean | undefined, string][]} */
const FIRST_LINES = [
  [true, "A heading or title"],
  [false, "A player"],
];

/** @param {TournamentUser} user */
export function uploadRoster(user) {
  const { session, view } = user.live;
  /** @type {{text: string, layout: Layout}} */
  let asked = { text: "", layout: {} };
  /** @type {Preview | undefined} */
  let seen;
  /** @param {string} text @param {Layout} layout */
  const preview = async (text, layout) => {
    const own = { text, layout };
    if (text !== asked.text) seen = undefined;
    asked = own;
    if (!text.trim()) return;
    const entered = Object.values(user.live.view.entrants).map(({ name }) => name);
    // A reply to what has since been changed is of no use, even a refusal.
    const answer = await session
      .query(view.ruleset, "roster_preview", { ...own, entered }, "tournament")
      .catch((refusal) => {
        if (asked === own) throw refusal;
      });
    if (asked === own) seen = answer;
  };
  /** @param {File} file */
  const load = async (file) => {
    // If it cannot be read, the last one must not be entered in its place.
    await preview("", {});
    await preview(await session.readText(file), {});
  };
  return ask({
    title: "Enter a roster",
    kind: "wide",
    body: (trying) => {
      /** @type {Say} */
      const say = (changes) => trying(preview(asked.text, { ...asked.layout, ...changes }));
      // The reply to the last choice may still be on its way.
      const shown = seen && { ...seen, layout: { ...seen.layout, ...asked.layout } };
      return html`
        <p class="soft">A CSV file with a name column, and perhaps club, seed, mu and sigma; or just
          one name a line. Anyone who is already entered is passed over.</p>
        ${fileButton("Choose a file…", (file) => trying(load(file)))}
        <label class="field"><span>Or paste it</span>
          <textarea rows="3" .value=${asked.text}
            @input=${(/** @type {Event} */ event) => trying(preview(typed(event), {}))}></textarea>
        </label>
        ${shown ? [problem(shown.problem), lineFields(shown, say), columnFields(shown, say)] : nothing}
        ${seen?.read ? people(seen.read, seen.passed_over) : nothing}${ifLate(user)}`;
    },
    yes: "Enter them",
    act: async ({ reason }) => {
      if (!asked.text.trim()) throw new Error("Choose a file, or paste some names.");
      if (seen?.question) throw new Error("First say how the roster is to be read, above.");
      await user.asOfficial({ type: "roster", ...asked, reason });
    },
  });
}

/** @param {Preview} seen @param {Say} say */
function columnFields({ columns, layout }, say) {
  const { name_columns: names = [], club_column: club = 0, heading } = layout;
  /** @type {[number, string][]} */
  const choices = columns.map((cell, at) => [at + 1, `${at + 1}: ${cell}`]);
  /** @param {number} part @param {string} label @param {string} none */
  const namePart = (part, label, none) =>
    select(label, [[0, none], ...choices], names[part] ?? 0, (column) => {
      const picked = [names[0], names[1]].with(part, column);
      say({ name_columns: [...new Set(picked.filter(Boolean))] });
    });
  /** @type {typeof FIRST_LINES} */
  const lines = heading === undefined ? [[undefined, "Choose…"], ...FIRST_LINES] : FIRST_LINES;
  const ofTable = [
    namePart(0, "Column of the name", "Choose…"),
    namePart(1, "Rest of the name", "None"),
    select("Column of the club", [[0, "None"], ...choices], club, (at) => say({ club_column: at })),
  ];
  return html`
    <div class="fields many">
      <div class="whole">${select("The first line is", lines, heading, (is) => say({ heading: is }))}</div>
      ${columns.length > 1 ? ofTable : nothing}
    </div>`;
}

/** @param {Preview} seen @param {Say} say */
function lineFields({ question, line, layout }, say) {
  const { stop_at: stop, skip_lines: skip = [], keep_lines: keep = [] } = layout;
  /** @param {string} label @param {Layout} changes */
  const button = (label, changes) =>
    html`<button type="button" class="small" @click=${() => say(changes)}>${label}</button>`;
  const answers = [
    button(`Leave out all from line ${line}`, { stop_at: line }),
    button("Leave out that line alone", { skip_lines: [...skip, line] }),
    button("It is a player", { keep_lines: [...keep, line] }),
  ];
  const left = [...skip.map((one) => `line ${one}`), ...(stop ? [`all from line ${stop}`] : [])];
  const undo = button("Ask again", { stop_at: undefined, skip_lines: [], keep_lines: [] });
  return html`
    ${question === "line" ? html`<div class="row wrap">${answers}</div>` : nothing}
    ${left.length || keep.length ? html`<p class="row wrap">${left.length ? `Left out: ${left.join(", ")}.` : nothing} ${undo}</p>` : nothing}`;
}

/** @param {Read} read @param {string[]} passedOver */
const people = ({ people, ignored, skipped }, passedOver) => html`
  <p role="status"><b>${counted(people.length - passedOver.length, "person", "people")} to enter.</b>
    ${passedOver.length ? html`Passed over, since someone of that name is entered: <bdi>${passedOver.join(", ")}</bdi>. To enter a namesake, change the name so as to tell the two apart.` : nothing}
    ${ignored.length ? html`Columns left out, and never stored: <bdi>${ignored.join(", ")}</bdi>.` : nothing}
    ${skipped.length ? `Lines taken for titles, comments or totals: ${skipped.join(", ")}.` : nothing}
  </p>
  <div class="scroller short" tabindex="0" role="region" aria-label="The roster, as it is read">
    <table class="ledger">
      <thead><tr><th>Name</th><th>Club</th><th class="figure">Seed</th><th class="figure">Rating</th></tr></thead>
      <tbody>${people.map(
        ({ name, club, seed, mu }) => html`
          <tr><td><bdi>${name}</bdi> ${passedOver.includes(name) ? html`<span class="pill">Passed over</span>` : nothing}</td><td><bdi>${club}</bdi></td>
            <td class="figure">${seed}</td><td class="figure">${mu?.toFixed(1)}</td></tr>`,
      )}</tbody>
    </table>
  </div>`;
