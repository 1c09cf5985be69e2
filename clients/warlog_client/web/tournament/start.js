// A start at a set time. It is typed and shown in this browser's time zone.

import { reasonField } from "web/hosted/reason.js";
import { settingsOf } from "web/tournament/settings.js";
import { ask } from "web/ui/forms.js";
import { problem } from "web/ui/problem.js";
import { redraw } from "web/ui/render.js";
import { dayAndTime } from "web/ui/time.js";
import { html, nothing } from "web/vendor/libraries.js";

const MISSES = {
  too_few: "The set start has passed, with fewer than two entrants checked in.",
  too_late: "The set start was missed by over an hour, in an outage or a pause.",
};

/** As the field holds it. @param {number} time */
const localText = (time) =>
  new Date(time - 60_000 * new Date(time).getTimezoneOffset()).toISOString().slice(0, 16);

export class StartField {
  /** @param {number | null} [at] */
  constructor(at) {
    this.first = at ? localText(at) : "";
    this.at = at ?? undefined;
  }

  /** @param {Event} event */
  #read = ({ target }) => {
    const { value } = /** @type {HTMLInputElement} */ (target);
    this.at = value ? new Date(value).getTime() : undefined;
    redraw();
  };

  /** It says what it made of the time, which matters on a night when the clocks change. */
  draw() {
    const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ");
    return html`
      <label class="field whole"><span>Starts by itself at (${zone} time)</span>
        <input type="datetime-local" value=${this.first} max="9999-12-31T00:00" @input=${this.#read}>
        <small>${this.at ? dayAndTime(this.at) : "With no time, you start it yourself."}</small>
      </label>`;
  }
}

/** @param {TournamentUser} user */
export function setStart(user) {
  const before = user.live.view.starts_at;
  const field = new StartField(before);
  return ask({
    title: before ? "Move or cancel the start" : "Set a start",
    body: () => html`
      ${field.draw()}
      <p class="soft">Whoever is checked in then is paired, and the first round begins.
        ${before ? "Clear the time to cancel it." : nothing}</p>
      ${before ? reasonField() : nothing}`,
    yes: before ? "Change the start" : "Set the start",
    act: ({ reason }) => user.asOfficial({ type: "schedule", at: field.at, reason }),
  });
}

/** @param {TournamentView} view */
export function startNotice(view) {
  const { starts_at: at, missed_start: missed } = view;
  if (missed) return problem(`${MISSES[missed]} The organiser can start it, or set another time.`);
  const who = settingsOf(view).check_in ? ", with whoever is checked in by then" : "";
  return at ? html`<p role="status">It starts on <b>${dayAndTime(at)}</b>${who}.</p>` : nothing;
}
