// The operator's page, at /admin.

import { button } from "web/admin/controls.js";
import { Operator } from "web/admin/operator.js";
import { actCards, guestCards, logCards, reportCards } from "web/admin/tabs.js";
import { siteMasthead } from "web/site/masthead.js";
import { attempt } from "web/ui/dialogs.js";
import { searchField, tick } from "web/ui/fields.js";
import { redraw, show } from "web/ui/render.js";
import { server } from "web/ui/storage.js";
import { tabs } from "web/ui/tabs.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @typedef {keyof typeof TABS} Tab */

const TABS = {
  Reports: { what: "reports", cards: reportCards, ifEmpty: "No open reports." },
  Battles: { what: "logs", cards: logCards, ifEmpty: "No battles." },
  Guests: { what: "guests", cards: guestCards, ifEmpty: "No such guests." },
  Log: { what: "acts", cards: actCards, ifEmpty: "You have yet to do anything here." },
};
const [PAGE, MOST] = [20, 500];
const REFRESH_MILLISECONDS = 15_000;

/** @param {Session} session */
export async function showAdmin(session) {
  const code = location.hash.slice(1, 65) || server.recall("operator");
  // It must not linger in the address bar, or in the list of pages visited.
  history.replaceState(null, "", "/admin");
  if (!code) throw new Error("This page needs the link that `warlog admin link` prints.");
  const screen = new AdminScreen(new Operator(session, code));
  await screen.load();
  server.remember("operator", code);
  document.title = "Operator · warlog";
  show(() => screen.draw());
  setInterval(() => document.hidden || attempt(screen.look()), REFRESH_MILLISECONDS);
}

class AdminScreen {
  /** @type {Tab} */
  #tab = "Reports";
  /** The fields of the tab's request. @type {Json} */
  #asked = { limit: PAGE };
  /** @type {any} */
  #reply;
  #openReports = 0;
  #operator;

  /** @param {Operator} operator */
  constructor(operator) {
    this.#operator = operator;
    operator.onAct = () => this.load();
  }

  async load() {
    const asked = this.#asked;
    const reply = await this.#operator.request(TABS[this.#tab].what, asked);
    if (asked !== this.#asked) return;
    [this.#reply, this.#openReports] = [reply, reply.total ?? this.#openReports];
    redraw();
  }

  /** Only the count changes by itself, so that no button moves from under a finger. */
  async look() {
    this.#openReports = (await this.#operator.request("reports", { limit: 1 })).total;
    if (this.#reply?.reports?.length === 0) await this.load();
    redraw();
  }

  /** @param {Tab} tab @param {Json} [fields] */
  #open(tab, fields) {
    [this.#tab, this.#asked, this.#reply] = [tab, { limit: PAGE, ...fields }, undefined];
    return this.load();
  }

  /** @param {Json} fields */
  #change(fields) {
    this.#asked = { ...this.#asked, ...fields };
    return attempt(this.load());
  }

  #filters() {
    const { search = "", sanctioned = false, guest } = this.#asked;
    if (guest) return html`<p class="soft">Only those of <code>${guest}</code>.</p>`;
    if (this.#tab !== "Guests") return nothing;
    return html`
      ${searchField("Find a guest", search, (text) => this.#change({ search: text.slice(0, 64) }), "A name or an id")}
      ${tick("Only those who are muted or banned", sanctioned, (isOn) => this.#change({ sanctioned: isOn }))}`;
  }

  draw() {
    const [{ cards, ifEmpty }, { limit }] = [TABS[this.#tab], this.#asked];
    const showBattles = (/** @type {string} */ guest) => this.#open("Battles", { guest });
    /** @type {unknown[] | undefined} */
    const drawn = this.#reply && cards(this.#operator, this.#reply, showBattles);
    const leave = async () => {
      server.remember("operator", null);
      location.assign("/");
    };
    const names = /** @type {Tab[]} */ (Object.keys(TABS));
    return html`
      ${siteMasthead(this.#operator.session)}
      <main class="admin stack">
        <div class="row"><h1 class="grow">Operator</h1>${button("Forget the link here", leave)}</div>
        ${tabs("The operator's lists", names, this.#tab, (name) => attempt(this.#open(name)), { Reports: this.#openReports })}
        <div class="stack" role="tabpanel" aria-label=${this.#tab}>
          ${this.#filters()}
          ${drawn?.map((card) => html`<article class="stack">${card}</article>`)}
          ${drawn?.length === 0 ? html`<p class="soft">${ifEmpty}</p>` : nothing}
          ${drawn?.length === limit && limit < MOST ? button("More", () => this.#change({ limit: Math.min(MOST, 2 * limit) })) : nothing}
        </div>
      </main>`;
  }
}
