// Handing in an army list: a file, one saved in this browser, or the ruleset's ready-made ones.

import { fittingLists } from "web/hosted/lists.js";
import { reasonField } from "web/hosted/reason.js";
import { savedLists } from "web/site/saved-armies.js";
import { battleOptions } from "web/tournament/settings-dialog.js";
import { bound, fileButton, select } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { iconButton } from "web/ui/icons.js";
import { redraw } from "web/ui/render.js";
import { html, nothing } from "web/vendor/libraries.js";

const ONLY_ITS_NAME =
  "From then on everyone can see its name, which gives a ready-made list away. The rest is secret until a battle fields it or the tournament ends.";
const ALL_OF_IT = "It is secret until then, and from then on everyone can see all of it.";

/** @param {TournamentUser} user @param {Entrant} entrant @param {"organiser" | "entrant"} role */
export async function handInList(user, entrant, role) {
  const { session, view } = user.live;
  const [{ lists }, form] = await Promise.all([
    session.query(view.ruleset, "lists"),
    session.form(view.ruleset),
  ]);

  /** @type {[string, string][]} */
  const all = [...savedLists(view.ruleset), ...lists];
  /** @param {string} text */
  const handing = (text) => ({ type: "list", text, entrant: entrant.number });
  // Only a whole list can be tried.
  const { offered, note } = form.takes_lists
    ? await fittingLists(user.live, all, handing)
    : { offered: all, note: nothing };
  /** @type {[string, string][]} */
  const choices = [["", "Choose…"], ...offered];
  // A game with no list files makes a list of several ready-made parts.
  const picks = [""];
  /** @param {() => unknown} change */
  const changing = (change) => () => {
    change();
    redraw();
  };
  /** @param {File} file */
  const load = async (file) => {
    picks[0] = await session.readText(file);
    choices.splice(1, 0, [picks[0], `File: ${file.name}`]);
  };
  /** @param {string} _ @param {number} index */
  const pickField = (_, index) => html`
    <div class="row low">
      <div class="grow">${select(index ? `And, ${index + 1}` : "List", choices, ...bound(picks, index))}</div>
      ${
        index
          ? iconButton(
              "close",
              `Remove ${index + 1}`,
              changing(() => picks.splice(index, 1)),
            )
          : nothing
      }
    </div>`;
  const isLocked = () => user.live.view.status !== "open" && entrant.has_list;
  return ask({
    title: role === "entrant" ? "Hand in your list" : `The list of ${entrant.name}`,
    body: (trying) => html`
      <p class="soft">It is checked now, and locked once the tournament has started. ${
        form.takes_lists ? ONLY_ITS_NAME : ALL_OF_IT
      }</p>
      <p>${battleOptions(view, form)
        .map((option) => option.join(": "))
        .join(" · ")}</p>
      ${picks.map(pickField)}${note}
      ${
        form.takes_lists
          ? fileButton("Use a list file…", (file) => trying(load(file)))
          : html`<button type="button" @click=${changing(() => picks.push(""))}>Add another</button>`
      }
      ${role === "organiser" && isLocked() ? reasonField() : nothing}`,
    yes: "Hand it in",
    act: async ({ reason }) => {
      const text = picks.filter(Boolean).join(", ");
      if (picks.length > 1 && text.includes("\n"))
        throw new Error("A deck of your own makes a whole list. Add nothing to it.");
      if (!text) throw new Error("Choose a list first.");
      const command = { ...handing(text), reason };
      await (role === "entrant" ? user.asEntrant(command) : user.asOfficial(command));
    },
  });
}
