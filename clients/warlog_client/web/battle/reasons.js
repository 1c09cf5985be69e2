// A form for a command that is logged with its reason.
import { nameField } from "../lobby/identity.js";
import { problem, submitting } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { redraw } from "../ui/render.js";
import { html } from "../vendor/libraries.js";

/** @import {Json} from "../types.js" */
/** @import {LiveBattle} from "./live.js" */
/** Some of a form's fields, and their share of the command. With a `reason`, none need be typed.
 * @typedef {{draw: () => unknown, read: () => Json, reason?: string}} Details */

const MOST_CHARACTERS = 200;

export class ReasonForm {
  #error = "";
  #isSending = false;
  #battle;
  #details;

  /** @param {LiveBattle} battle @param {Details} details */
  constructor(battle, details) {
    this.#battle = battle;
    this.#details = details;
  }

  /** @param {Record<string, string>} typedIn @param {() => void} done */
  async #send({ name, reason }, done) {
    if (this.#isSending) return;
    [this.#isSending, this.#error] = [true, ""];
    try {
      const command = {
        ...this.#details.read(),
        reason: reason.trim() || (this.#details.reason ?? ""),
      };
      await this.#battle.session.enrol(name);
      await this.#battle.send(command);
      done();
    } catch (error) {
      this.#error = /** @type {Error} */ (error).message;
    }
    this.#isSending = false;
    redraw();
  }

  /** @param {string} verb */
  draw(verb, done = () => {}) {
    return html`
      <form class="stack" @submit=${submitting((typedIn) => this.#send(typedIn, done))}>
        ${this.#details.draw()}${nameField(this.#battle.session)}
        <label class="field"><span>Reason, for the log</span>
          <input name="reason" maxlength=${MOST_CHARACTERS} autocomplete="off"
            placeholder=${this.#details.reason ?? ""} ?required=${!this.#details.reason}></label>
        ${problem(this.#error)}
        <button class="primary">${verb}</button>
      </form>`;
  }
}

/** @param {LiveBattle} battle @param {string} title @param {string} verb @param {Details} details
 * @returns {Promise<boolean | undefined>} whether it was logged */
export function askForReason(battle, title, verb, details) {
  const form = new ReasonForm(battle, details);
  return openDialog(title, (close) => form.draw(verb, () => close(true)));
}

/** For a command with nothing more to choose. @param {Json} command @param {string} note
 * @returns {Details} */
export const explained = (command, note) => ({
  draw: () => html`<p class="soft">${note}</p>`,
  read: () => command,
});
