// What a tournament's page and a campaign's both do: take in the link, keep up, and hold tabs.

import { Entropy } from "web/hosted/entropy.js";
import { heading } from "web/hosted/heading.js";
import { LogTab } from "web/hosted/log-tab.js";
import { redirect } from "web/hosted/redirect.js";
import { wantsSeat, whoPlays } from "web/hosted/seat.js";
import { User } from "web/hosted/user.js";
import { siteMasthead } from "web/site/masthead.js";
import { recoveryNotice } from "web/site/recovery.js";
import { attempt } from "web/ui/dialogs.js";
import { problem } from "web/ui/problem.js";
import { redraw, show } from "web/ui/render.js";
import { tabs } from "web/ui/tabs.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Heading} from "web/hosted/heading.js" */
/** @import {LiveHost} from "web/hosted/live.js" */

const LONGEST_CODE = 64;

/** @template {HostView} V @param {LiveHost<V>} live */
export async function openPage(live) {
  const user = new User(live);
  live.session.connection.onReconnect = () =>
    live.resume().then(() => user.review().catch(() => {}));
  await live.follow();
  const { kind = "battle" } = live.view;
  if (kind !== live.kind) throw new Error(`That is a ${kind}, not a ${live.kind}.`);
  const code = location.hash.slice(1, LONGEST_CODE + 1);
  // The address may now be copied, or shown to the room, without giving a role away.
  history.replaceState(null, "", location.pathname + location.search);
  const { isByPersonalLink } = await user.arrive(code, (one) => wantsSeat(user, one, code));
  const { self } = user;
  if (self && !live.view.outcome && (isByPersonalLink || !self.guest)) {
    await attempt(user.claim());
  }
  return new Page(user);
}

/** @template {HostView} V */
class Page {
  /** With none, it is the one that suits the moment. */
  #tab = new URLSearchParams(location.search).get("tab");
  #log = new LogTab();
  #entropy;

  /** @param {User<V>} user */
  constructor(user) {
    this.user = user;
    this.#entropy = new Entropy(user.live);
  }

  /** @param {() => unknown} draw @param {() => string} call for the tab's title, if anything waits
   * @param {() => boolean} isBusy so that an entrant is not sent to their table */
  show(draw, call, isBusy) {
    const { user } = this;
    const { live } = user;
    live.onRecord = (record) => {
      this.#entropy.check(record);
      if (user.isConcernedBy(record)) attempt(user.review());
    };
    live.onChange = () => {
      attempt(this.#entropy.give(user));
      document.title = `${call() && `● ${call()} · `}${live.view.title} · warlog`;
      if (!isBusy()) redirect(user);
    };
    user.onChange = live.onChange;
    show(draw);
    live.onChange();
  }

  /** @param {string | null} tab */
  pick(tab) {
    this.#tab = tab;
    history.replaceState(null, "", tab ? `?tab=${tab}` : location.pathname);
    redraw();
  }

  /** Between the two go any warnings, and the outcome. @param {Heading} top @param {unknown} body */
  frame(top, body) {
    const { live, warning } = this.user;
    const [fault, { outcome }] = [live.fault || this.#entropy.fault, live.view];
    return html`
      ${siteMasthead(live.session)}
      <main class="event" aria-busy=${live.trials.isBehind}>
        ${heading(this.user, top)}${whoPlays(this.user)}${recoveryNotice(live.session)}
        ${problem(live.halted)}${problem(warning)}
        ${problem(fault ? `${fault} Download the archive, and run warlog verify.` : "")}
        ${outcome ? html`<p class="proclamation" role="status"><bdi>${outcome.text}</bdi></p>` : nothing}
        ${body}
      </main>`;
  }

  /** The log comes last. @param {Record<string, () => unknown>} own @param {string} usual
   * @param {Record<string, number>} counts for the tabs that show one */
  tabbed(own, usual, counts) {
    /** @type {typeof own} */
    const panels = { ...own, Log: () => this.#log.draw(this.user.live) };
    const names = Object.keys(panels);
    const current = names.find((name) => name.toLowerCase() === this.#tab) ?? usual;
    const pick = (/** @type {string} */ name) => this.pick(name.toLowerCase());
    return html`
      <div class="event-card tabbed">
        ${tabs(`The ${this.user.live.kind}`, names, current, pick, counts)}
        <div role="tabpanel" aria-label=${current}>${panels[current]()}</div>
      </div>`;
  }
}
