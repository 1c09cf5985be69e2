// The army builder, for the ruleset that takes lists.

import { Catalogue } from "web/army/catalogue.js";
import { Draft } from "web/army/draft.js";
import { budget, roster } from "web/army/roster.js";
import { siteMasthead } from "web/site/masthead.js";
import { recoveryNotice } from "web/site/recovery.js";
import { allArmies, armyLabel, dropArmy, saveArmy } from "web/site/saved-armies.js";
import { attempt, confirmed, toast } from "web/ui/dialogs.js";
import { fileButton, menu } from "web/ui/fields.js";
import { icon } from "web/ui/icons.js";
import { problem } from "web/ui/problem.js";
import { redraw, show } from "web/ui/render.js";
import { useRules } from "web/ui/rules.js";
import { device } from "web/ui/storage.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @import {Army} from "web/site/saved-armies.js" */

const RULESET = "damn";
const BLANK = { name: "My army", size: "Squad", units: [] };

/** @param {Session} session */
export async function showArmies(session) {
  /** @param {Army | undefined} army */
  const reopen = (army) =>
    army ? Draft.reopen(session, army) : Draft.open(session, RULESET, BLANK);
  /** @type {Json} */
  const catalog = await session.query(RULESET, "catalog");
  useRules(RULESET, await session.reference(RULESET));
  let draft = await reopen(allArmies()[0]).catch(() => reopen(undefined));
  const catalogue = new Catalogue(catalog, (unit) => draft.add(unit));

  /** @param {Promise<Draft>} opening */
  const edit = (opening) =>
    attempt(
      opening.then((opened) => {
        draft = opened;
        redraw();
      }),
    );
  /** A list that comes from a file is kept as a new one, unless it is kept already.
   * @param {string} text */
  const adopt = async (text) => {
    const loaded = await Draft.open(session, RULESET, text);
    const same = allArmies().find(
      (army) => army.isChecked !== false && army.text === loaded.report.text,
    );
    const opened = same ? await reopen(same) : loaded;
    opened.unread = loaded.report.unread;
    if (same) toast(`You already have ${same.name}, so that is opened.`);
    else await loaded.changed();
    return opened;
  };
  /** @param {string} name */
  const example = async (name) => adopt((await session.query(RULESET, "example", { name })).text);
  const discard = async () => {
    if (
      !(await confirmed(`Delete ${draft.name}?`, "Files that you saved are not touched.", "Delete"))
    )
      return;
    dropArmy(draft.id);
    edit(reopen(allArmies()[0]));
  };
  const catchUp = () => attempt(draft.catchUp());
  device.watch("armies", catchUp);
  // A tab that was asleep is not told of what changed meanwhile.
  document.addEventListener("visibilitychange", catchUp);

  const toolbar = () => {
    /** @type {[() => Promise<Draft>, string][]} */
    const lists = [
      [() => reopen(undefined), "A new, empty list"],
      ...allArmies().map((army) => [() => reopen(army), `Mine: ${armyLabel(army)}`]),
      ...catalog.squads.map((/** @type {Army} */ one) => [
        () => example(one.id),
        `Ready-made: ${armyLabel(one)}`,
      ]),
    ];
    return html`
      <div class="toolbar">
        ${menu(
          "Open a list",
          "Open…",
          lists.map(([open, name]) => [() => edit(open()), name]),
        )}
        ${fileButton("Load a file", (file) => edit(session.readText(file).then(adopt)))}
        <button @click=${() => attempt(saveArmy(session, draft))}>${icon("download")} Save as a file</button>
        <button @click=${discard}>Delete</button>
        <a class="button" href="/rules/${RULESET}#lists">Rules</a>
        ${draft.isLegal ? html`<a class="button primary" href="/?play=${RULESET}&army=${draft.id}">Fight with it</a>` : nothing}
      </div>`;
  };

  document.title = "Armies · warlog";
  show(
    () => html`
      ${siteMasthead(session)}
      <main class="builder">
        <h1 class="unseen">Army builder</h1>
        <section class="panel stack catalogue" aria-label="Catalogue">${catalogue.draw()}</section>
        <section class="panel stack roster" aria-label="Your list">
          ${recoveryNotice(session)}${toolbar()}${budget(draft)}
          <div class="lines stack">
            ${problem(draft.error)}
            ${draft.unread.map((text) => problem(`Left out of the file: ${text}`))}
            ${roster(draft, catalog)}
          </div>
        </section>
      </main>`,
  );
}
