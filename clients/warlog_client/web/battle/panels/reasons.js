import { nameField } from "web/site/identity.js";
import { openDialog } from "web/ui/dialogs.js";
import { RefusableForm } from "web/ui/forms.js";
import { html } from "web/vendor/libraries.js";

/** @import {LiveBattle} from "web/battle/model/live.js" */
/** Some of a form's fields, and their share of the command. With a `reason`, none need be typed.
 * @typedef {{draw: () => unknown, read: () => Json, reason?: string}} Details */

const MOST_CHARACTERS = 200;

export class ReasonForm {
  #form = new RefusableForm();
  #battle;
  #details;

  /** @param {LiveBattle} battle @param {Details} details */
  constructor(battle, details) {
    this.#battle = battle;
    this.#details = details;
  }

  /** @param {Record<string, string>} typedIn @param {() => void} done */
  async #send({ name, reason }, done) {
    const command = { ...this.#details.read(), reason: reason || (this.#details.reason ?? "") };
    await this.#battle.session.enrol(name);
    await this.#battle.send(command);
    done();
  }

  /** @param {string} verb */
  draw(verb, done = () => {}) {
    const body = () => html`
      ${this.#details.draw()}${nameField(this.#battle.session)}
      <label class="field"><span>Reason, for the log</span>
        <input name="reason" maxlength=${MOST_CHARACTERS} autocomplete="off"
          placeholder=${this.#details.reason ?? ""} ?required=${!this.#details.reason}></label>`;
    return this.#form.draw({ body, yes: verb, act: (typedIn) => this.#send(typedIn, done) });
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
