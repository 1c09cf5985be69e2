// What a tournament's page and a campaign's both do: take in the link, keep up, and hold tabs.

import { Entropy } from "web/hosted/entropy.js";
import { whoPlays } from "web/hosted/seat.js";
import { Visitor } from "web/hosted/visitor.js";
import { siteMasthead } from "web/site/masthead.js";
import { recoveryNotice } from "web/site/recovery.js";
import { attempt } from "web/ui/dialogs.js";
import { problem } from "web/ui/problem.js";
import { redraw, show } from "web/ui/render.js";
import { tabs } from "web/ui/tabs.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {LiveHost} from "web/hosted/live.js" */
/** @import {HostView} from "web/hosted/types.js" */

const LONGEST_CODE = 64;

/** @template {HostView} V @param {LiveHost<V>} live */
export async function openPage(live) {
  const visitor = new Visitor(live);
  live.session.connection.onReconnect = () =>
    live.resume().then(() => visitor.review().catch(() => {}));
  await live.follow();
  const { kind = "battle" } = live.view;
  if (kind !== live.kind) throw new Error(`That is a ${kind}, not a ${live.kind}.`);
  const code = location.hash.slice(1, LONGEST_CODE + 1);
  // The address may now be copied, or shown to the room, without giving a role away.
  history.replaceState(null, "", location.pathname + location.search);
  const { isByPersonalLink } = await visitor.arrive(code);
  const { self } = visitor;
  if (self && !live.view.outcome && (isByPersonalLink || !self.guest)) {
    await attempt(visitor.claim());
  }
  return new Page(visitor);
}

/** @template {HostView} V */
export class Page {
  /** With none, it is the one that suits the moment. */
  #tab = new URLSearchParams(location.search).get("tab");
  #entropy;

  /** @param {Visitor<V>} visitor */
  constructor(visitor) {
    this.visitor = visitor;
    this.#entropy = new Entropy(visitor.live);
  }

  /** @param {() => unknown} draw @param {() => void} onChange of the view, or the visitor's roles */
  show(draw, onChange) {
    const { visitor } = this;
    const { live } = visitor;
    live.onAct = (act) => {
      this.#entropy.check(act);
      if (visitor.isConcernedBy(act)) attempt(visitor.review());
    };
    live.onChange = () => {
      attempt(this.#entropy.give(visitor));
      onChange();
    };
    visitor.onChange = live.onChange;
    show(draw);
    live.onChange();
  }

  /** @param {string | null} tab */
  pick(tab) {
    this.#tab = tab;
    history.replaceState(null, "", tab ? `?tab=${tab}` : location.pathname);
    redraw();
  }

  /** Between the two go any warnings, and the outcome. @param {unknown} heading @param {unknown} body */
  frame(heading, body) {
    const { live, warning } = this.visitor;
    const [fault, { outcome }] = [live.fault || this.#entropy.fault, live.view];
    return html`
      ${siteMasthead(live.session)}
      <main class="event">
        ${heading}${whoPlays(this.visitor)}${recoveryNotice(live.session)}
        ${problem(live.halted)}${problem(warning)}
        ${problem(fault ? `${fault} Download the archive, and run warlog verify.` : "")}
        ${outcome ? html`<p class="proclamation" role="status"><bdi>${outcome.text}</bdi></p>` : nothing}
        ${body}
      </main>`;
  }

  /** @param {Record<string, () => unknown>} panels @param {string} usual
   * @param {(name: string) => unknown} badge */
  tabbed(panels, usual, badge) {
    const names = Object.keys(panels);
    const current = names.find((name) => name.toLowerCase() === this.#tab) ?? usual;
    const pick = (/** @type {string} */ name) => this.pick(name.toLowerCase());
    return html`
      <div class="event-card tabbed">
        ${tabs(`The ${this.visitor.live.kind}`, names, current, pick, badge)}
        <div role="tabpanel" aria-label=${current}>${panels[current]()}</div>
      </div>`;
  }
}
