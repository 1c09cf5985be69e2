// Which players are not connected. It is no part of the log, so the page asks now and then.
import { redraw } from "web/ui/render.js";

const EVERY_MILLISECONDS = 3000;

export class Presence {
  /** The seats that were absent twice running, since a reload is no news. @type {number[]} */
  absent = [];

  /** @param {() => Promise<number[]>} ask @param {() => boolean} isWanted */
  async watch(ask, isWanted) {
    /** @type {number[]} */
    let before = [];
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, EVERY_MILLISECONDS));
      // Whatever makes the server refuse this is told of where it matters.
      const now = isWanted() && !document.hidden ? await ask().catch(() => []) : [];
      const absent = now.filter((seat) => before.includes(seat));
      if (String(absent) !== String(this.absent)) redraw();
      [this.absent, before] = [absent, now];
    }
  }
}
