// The army builder, for the ruleset that takes lists.

import { Catalogue } from "web/army/catalogue.js";
import { measure, roster } from "web/army/roster.js";
import { Workbench } from "web/army/workbench.js";
import { siteMasthead } from "web/site/masthead.js";
import { recoveryNotice } from "web/site/recovery.js";
import { armyLabel } from "web/site/saved-armies.js";
import { show } from "web/ui/render.js";
import { html } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @import {Army} from "web/site/saved-armies.js" */

/** @param {Session} session */
export async function showArmies(session) {
  const bench = await new Workbench(session, {
    ruleset: "damn",
    noun: "list",
    rule: "lists",
    blank: { name: "My army", size: "Squad", units: [] },
    ready: ({ squads }) => squads.map((/** @type {Army} */ one) => [one.id, armyLabel(one)]),
  }).start();
  const browse = () => new Catalogue(bench.catalog, (unit) => bench.draft.add(unit));
  let catalogue = browse();

  document.title = "Armies · warlog";
  show(() => {
    if (catalogue.catalog !== bench.catalog) catalogue = browse();
    return html`
      ${siteMasthead(session)}
      <main class="builder">
        <h1 class="unseen">Army builder</h1>
        <section class="panel stack catalogue" aria-label="Catalogue">${catalogue.draw()}</section>
        <section class="panel stack" aria-label="Your list">
          ${recoveryNotice(session)}${bench.toolbar()}${bench.budget(measure(bench.draft))}
          <div class="lines stack">${bench.problems()}${roster(bench.draft, bench.catalog)}</div>
        </section>
      </main>`;
  });
}
