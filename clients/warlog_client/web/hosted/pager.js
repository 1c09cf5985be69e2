// Some of a tournament's or campaign's history, fetched a page at a time from the latest back.
import { attempt } from "web/ui/dialogs.js";
import { redraw } from "web/ui/render.js";

export class Pager {
  /** The number from which on every entry is in the view. With 0, they all are. */
  from = Number.POSITIVE_INFINITY;
  isLoading = false;
  #fetch;

  /** @param {(before?: number) => Promise<number | null>} fetch gives where the next page ends */
  constructor(fetch) {
    this.#fetch = fetch;
    this.fetchEarlier();
  }

  async fetchEarlier() {
    if (this.isLoading || !this.from) return;
    this.isLoading = true;
    const page = this.#fetch(Number.isFinite(this.from) ? this.from : undefined);
    await attempt(
      page.then((before) => {
        this.from = before ?? 0;
      }),
    );
    this.isLoading = false;
    redraw();
  }
}
