import { personalLink } from "web/hosted/links.js";
import * as forms from "web/tournament/entry-forms.js";
import { byName, entrantsWho, isOut, PRESENCE } from "web/tournament/facts.js";
import { showLinks } from "web/tournament/links.js";
import { handInList } from "web/tournament/list-form.js";
import { uploadRoster } from "web/tournament/roster-form.js";
import { settingsOf } from "web/tournament/settings.js";
import { maySitOut, plans, sitOut } from "web/tournament/sitting-out.js";
import { attempt, openDialog } from "web/ui/dialogs.js";
import { searchField, tick } from "web/ui/fields.js";
import { matches } from "web/ui/words.js";
import { html, nothing, repeat } from "web/vendor/libraries.js";

/** @import {Entrant, Visitor} from "web/tournament/types.js" */

export class Entrants {
  #search = "";
  #isMissingOnly = false;
  #printSlips;

  /** @param {() => Promise<unknown>} printSlips */
  constructor(printSlips) {
    this.#printSlips = printSlips;
  }

  /** @param {Visitor} visitor */
  draw(visitor) {
    const { view } = visitor.live;
    const all = Object.values(view.entrants);
    const isManaged = visitor.isOrganiser && !view.outcome;
    const tools = isManaged ? this.#tools(visitor) : nothing;
    if (!all.length) return html`${tools}<p class="nothing-yet">Nobody has entered yet.</p>`;
    const shown = all
      .filter(({ name, club, army }) => matches(`${name} ${club} ${army}`, this.#search))
      .filter(({ status }) => !this.#isMissingOnly || status !== "ready")
      .sort(byName);
    return html`
      ${tools}
      <div class="filters">
        ${searchField("Find a name or club", this.#search, (text) => {
          this.#search = text;
        })}
        ${tick("Not checked in only", this.#isMissingOnly, (isOn) => {
          this.#isMissingOnly = isOn;
        })}
        <span class="soft tally">${entrantsWho(view, "ready").length} of ${all.length} checked in</span>
      </div>
      <ul class="entrants">
        ${repeat(
          shown,
          ({ number }) => number,
          (entrant) => entrantRow(visitor, entrant, isManaged),
        )}
      </ul>
      ${shown.length ? nothing : html`<p class="nothing-yet">Nobody matches that.</p>`}`;
  }

  /** @param {Visitor} visitor */
  #tools(visitor) {
    const { view } = visitor.live;
    const checkInAll = () => attempt(visitor.order({ type: "check_in", entrant: "all" }));
    return html`
      <div class="filters unprinted">
        ${view.status === "open" ? html`<button class=${view.entrants[1] ? "" : "primary"} @click=${() => attempt(showLinks(visitor))}>Invite by link…</button>` : nothing}
        <button @click=${() => uploadRoster(visitor)}>Enter a roster…</button>
        <button @click=${() => forms.addEntrant(visitor)}>Add an entrant…</button>
        ${view.entrants[1] ? html`<button @click=${() => attempt(this.#printSlips())}>Print personal links…</button>` : nothing}
        ${entrantsWho(view, "entered").length ? html`<button @click=${checkInAll}>Check in all</button>` : nothing}
      </div>`;
  }
}

/** @param {Visitor} visitor @param {Entrant} entrant @param {boolean} isManaged */
function entrantRow(visitor, entrant, isManaged) {
  const { number, name, club, seed, status, guest, has_list: hasList, army } = entrant;
  const { lists, online } = settingsOf(visitor.live.view);
  const notes = [
    seed && `Seed ${seed}`,
    lists && (army || (hasList ? "List accepted" : "No list")),
    ...entrant.sit_outs.map(({ round }) => `Sits out round ${round}`),
    isManaged && online && !guest && "Link not opened",
  ];
  const isAwaited = ["entered", "absent"].includes(status) && (hasList || !lists);
  const buttons = html`
    <div class="row end unprinted">
      ${isAwaited ? html`<button class="small" @click=${() => forms.checkIn(visitor, entrant)}>Check in</button>` : nothing}
      <button class="small" @click=${() => attempt(manage(visitor, number))}>Manage…</button>
    </div>`;
  return html`
    <li class="entrant ${number === visitor.entrant?.number ? "mine" : ""}">
      <span><b><bdi>${name}</bdi></b> <small><bdi>${club}</bdi></small></span>
      <div class="remarks">
        <span class="pill presence ${status}">${PRESENCE[status]}</span>
        <small><bdi>${notes.filter(Boolean).join(" · ")}</bdi></small>
      </div>
      ${isManaged ? buttons : nothing}
    </li>`;
}

/** @param {Visitor} visitor @param {number} number */
async function manage(visitor, number) {
  const { live } = visitor;
  const link = await personalLink(visitor, number);
  openDialog(`Entrant ${number}`, () => {
    const entrant = live.view.entrants[number];
    const { name, club, status } = entrant;
    const listing = entrant.has_list ? "Change the list…" : "Hand in a list…";
    /** @type {[boolean, string, () => Promise<unknown>][]} */
    const acts = [
      [true, "Reissue the link…", link.replace],
      [
        status !== "ready",
        isOut(entrant) ? "Take back…" : "Check in",
        () => forms.checkIn(visitor, entrant),
      ],
      [settingsOf(live.view).lists, listing, () => handInList(visitor, entrant, "organiser")],
      [true, "Amend…", () => forms.amend(visitor, entrant)],
      [true, "Adjust points…", () => forms.adjust(visitor, entrant)],
      [
        maySitOut(live.view, entrant, "organiser"),
        "Sit out a round…",
        () => sitOut(visitor, entrant, "organiser"),
      ],
      [!isOut(entrant), "Withdraw…", () => forms.withdraw(visitor, entrant)],
      [status !== "disqualified", "Disqualify…", () => forms.disqualify(visitor, entrant)],
    ];
    return html`
      <p class="row wrap"><b><bdi>${name}</bdi></b> <small><bdi>${club}</bdi></small>
        <span class="pill presence ${status}">${PRESENCE[status]}</span></p>
      ${plans(visitor, entrant, "organiser")}${link.draw()}
      <div class="fields">
        ${acts.map(([isOffered, label, act]) =>
          isOffered ? html`<button @click=${() => attempt(act())}>${label}</button>` : nothing,
        )}
      </div>`;
  });
}
