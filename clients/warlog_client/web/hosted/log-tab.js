// The log in words, newest first.
import { attempt } from "web/ui/dialogs.js";
import { redraw } from "web/ui/render.js";
import { counted } from "web/ui/words.js";
import { guard, html, nothing, repeat } from "web/vendor/libraries.js";

/** @import {LiveHost} from "web/hosted/live.js" */

const LINES_SHOWN = 4;
const WHEN = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  hour: "2-digit",
  minute: "2-digit",
});

export class LogTab {
  #isFetching = false;
  /** So that a refusal is not asked for again at every redraw. */
  #askedSince = -1;

  /** @param {LiveHost} live */
  async #fetch(live) {
    if (this.#isFetching) return;
    [this.#isFetching, this.#askedSince] = [true, live.since];
    redraw();
    await attempt(live.fetchEarlier());
    this.#isFetching = false;
    redraw();
  }

  /** @param {LiveHost} live */
  draw(live) {
    if (live.lacksRecords && live.since !== this.#askedSince) this.#fetch(live);
    const told = live.records.filter(({ lines }) => lines.length).reverse();
    const earlier = this.#isFetching
      ? html`<span class="soft" role="status">Loading…</span>`
      : html`<button @click=${() => this.#fetch(live)}>Load earlier</button>`;
    return html`
      <ol class="acts">
        ${repeat(
          told,
          ({ number }) => number,
          (record) => guard([record], () => entry(record)),
        )}
      </ol>
      <p class="nothing-yet">${live.since ? earlier : `The ${live.kind} was created.`}</p>`;
  }
}

/** @param {HostRecord} record */
function entry({ number, time, lines }) {
  const said = lines.map((line) => html`<p><bdi>${line}</bdi></p>`);
  const rest = said.length > LINES_SHOWN + 1 ? said.splice(LINES_SHOWN) : [];
  return html`
    <li>
      <small>${WHEN.format(time)} · record ${number}</small>
      <div>
        ${said}
        ${rest.length ? html`<details><summary>${counted(rest.length, "more line")}</summary>${rest}</details>` : nothing}
      </div>
    </li>`;
}
