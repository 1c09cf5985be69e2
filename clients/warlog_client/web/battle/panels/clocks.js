// A view's clocks, as faces.
import { clockFace } from "web/ui/clock-face.js";
import { redraw } from "web/ui/render.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {LiveBattle} from "web/battle/model/live.js" */

/** After reconnecting, how long the server has to say that it was down. */
const CREDIT_MILLISECONDS = 1500;

/** The time by which to read the clocks. It stands still while the page is cut off, since only the
 * server knows whether that time is charged. */
export class ClockTime {
  /** @type {{at: number, clocks: View["clocks"], timer?: number} | undefined} */
  #stopped;

  /** @param {LiveBattle} live @returns {number | (() => number)} */
  of(live) {
    const [{ clocks }, { isUp }] = [live.history.latest, live.session.connection];
    if (this.#stopped && (!isUp || this.#stopped.clocks !== clocks)) {
      clearTimeout(this.#stopped.timer);
      this.#stopped = isUp ? undefined : { at: this.#stopped.at, clocks };
    }
    if (!isUp) this.#stopped ??= { at: live.now, clocks };
    else if (this.#stopped)
      this.#stopped.timer ??= setTimeout(() => this.#go(), CREDIT_MILLISECONDS);
    return this.#stopped?.at ?? (() => live.now);
  }

  #go() {
    this.#stopped = undefined;
    redraw();
  }
}

export class ClockFaces {
  #view;
  #moment;

  /** @param {View} view @param {number | (() => number)} moment a time to stand still at, or the present */
  constructor(view, moment) {
    this.#view = view;
    this.#moment = moment;
  }

  /** @param {string} label @param {number} milliseconds @param {number | undefined} full */
  #face(label, milliseconds, full, isCharged = true) {
    const [{ clocks }, moment] = [this.#view, this.#moment];
    const since = isCharged && clocks?.is_running ? clocks.at : Number.POSITIVE_INFINITY;
    const now = typeof moment === "number" ? () => moment : moment;
    return clockFace(label, {
      left: () => milliseconds - Math.max(0, now() - since),
      isRunning: now === moment && Number.isFinite(since),
      full: full ?? 0,
    });
  }

  /** @param {number} seat */
  ofSeat(seat) {
    const { clocks, terms, seats, status } = this.#view;
    const { bank, decision } = terms?.clock ?? {};
    if (!clocks || status !== "running" || !(bank || decision)) return nothing;
    const { name, bot } = seats[seat];
    const owing = clocks.owing.find((one) => one.seat === seat);
    const left = owing?.left ?? null;
    const faces = [
      bank ? this.#face(`Bank of ${name}`, clocks.banks[seat], bank, !!owing) : nothing,
      left === null
        ? nothing
        : html`<span class="to-decide">${this.#face(`Time for ${name} to decide`, left, decision || (bank ?? 0) / 10)} to act</span>`,
    ];
    return html`<span class="seat-clocks">${bot ? nothing : faces}</span>`;
  }

  /** The time in which a tournament's or the queue's players must come to the table. */
  noShow() {
    const { clocks, terms, status } = this.#view;
    const times = status === "open" ? (clocks?.owing.flatMap(({ left }) => left ?? []) ?? []) : [];
    if (times.length === 0) return nothing;
    const face = this.#face("Time to arrive", Math.min(...times), terms?.no_show);
    return html`<span class="no-show">${terms?.rated ? "called off" : "forfeit"} in ${face}</span>`;
  }

  limit() {
    const { clocks, terms } = this.#view;
    if (typeof clocks?.limit === "number") {
      const face = this.#face("Time until the last round", clocks.limit, terms?.clock?.limit);
      return html`<p class="time-limit">Time is called in ${face}</p>`;
    }
    return clocks && terms?.clock?.limit
      ? html`<p class="time-limit"><b>Time is called: this round is the last</b></p>`
      : nothing;
  }
}
