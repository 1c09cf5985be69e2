// What a battle's own referee may do to the table. The forms come from the ruleset, and stay
// beside the board so that pieces and squares can be picked there.

import { ActFields, choicesFor } from "web/battle/panels/act-fields.js";
import { ReasonForm } from "web/battle/panels/reasons.js";
import { attempt } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { afterRedraw, redraw } from "web/ui/render.js";
import { html, keyed, nothing } from "web/vendor/libraries.js";

/** @import {LiveBattle} from "web/battle/model/live.js" */

/** @param {string} selector */
const focus = (selector) =>
  afterRedraw(() =>
    /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus({
      preventScroll: true,
    }),
  );

export class Acts {
  /** @type {Form[]} */
  #known = [];
  /** @type {{act: Form, fields: ActFields, form: ReasonForm} | undefined} */
  #open;
  #battle;

  /** @param {LiveBattle} battle */
  constructor(battle) {
    this.#battle = battle;
    attempt(this.#load());
  }

  async #load() {
    const { session, history } = this.#battle;
    this.#known = (await session.query(history.latest.ruleset, "acts")).acts;
    redraw();
  }

  /** What the board's taps go to, while a form is open. */
  get picker() {
    return this.#battle.history.latest.outcome ? undefined : this.#open?.fields;
  }

  /** @param {Form} act */
  #begin(act) {
    const fields = new ActFields(act, () => this.#battle.history.latest);
    this.#open = { act, fields, form: new ReasonForm(this.#battle, fields) };
    focus(".act :is(input, select)");
  }

  close() {
    if (!this.#open) return;
    focus(`[data-act="${CSS.escape(this.#open.act.type)}"]`);
    this.#open = undefined;
  }

  /** Those that have something to act on. */
  buttons() {
    const { latest } = this.#battle.history;
    const stages = [latest.status, ...latest.prompts.map(({ kind }) => kind)];
    return this.#known
      .filter(({ waits_for: waitsFor = [] }) => !waitsFor.some((one) => stages.includes(one)))
      .filter(({ blanks }) =>
        blanks.every((one) => one.is_optional || choicesFor(one, latest)?.length !== 0),
      )
      .map(
        (act) =>
          html`<button class="small" data-act=${act.type} @click=${() => this.#begin(act)}>${act.label}</button>`,
      );
  }

  form() {
    const open = this.#open;
    if (!open) return nothing;
    const { act, form } = open;
    return keyed(
      form,
      html`
        <section class="orders act" aria-label=${act.label}>
          <div class="row">
            <h2>${icon("gavel")} ${act.label}</h2>
            <button class="small" @click=${() => this.close()}>Cancel</button>
          </div>
          ${form.draw("Confirm", () => this.#open === open && this.close())}
        </section>`,
    );
  }
}
