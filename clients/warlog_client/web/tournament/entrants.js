import { actionButtons } from "web/hosted/cards.js";
import { personalLink, showLinks } from "web/hosted/links.js";
import * as forms from "web/tournament/entry-forms.js";
import { handInList } from "web/tournament/list-form.js";
import { uploadRoster } from "web/tournament/roster-form.js";
import { settingsOf } from "web/tournament/settings.js";
import { maySitOut, plans, sitOut } from "web/tournament/sitting-out.js";
import { byName, entrantsWho, isOut, STATUSES } from "web/tournament/view.js";
import { attempt, openDialog } from "web/ui/dialogs.js";
import { bound, searchField, tick } from "web/ui/fields.js";
import { playerName } from "web/ui/names.js";
import { matches } from "web/ui/words.js";
import { html, nothing, repeat } from "web/vendor/libraries.js";

export class Entrants {
  #filter = { search: "", isMissingOnly: false };
  #printSlips;

  /** @param {() => Promise<unknown>} printSlips */
  constructor(printSlips) {
    this.#printSlips = printSlips;
  }

  /** @param {TournamentUser} user */
  draw(user) {
    const { view } = user.live;
    const all = Object.values(view.entrants);
    const isManaged = user.isOrganiser && !view.outcome;
    const tools = isManaged ? this.#tools(user) : nothing;
    if (!all.length) return html`${tools}<p class="nothing-yet">Nobody has entered yet.</p>`;
    const shown = all
      .filter(({ name, club, army }) => matches(`${name} ${club} ${army}`, this.#filter.search))
      .filter(({ status }) => !this.#filter.isMissingOnly || status !== "ready")
      .sort(byName);
    return html`
      ${tools}
      <div class="filters">
        ${searchField("Find a name or club", ...bound(this.#filter, "search"))}
        ${tick("Not checked in only", ...bound(this.#filter, "isMissingOnly"))}
        <span class="soft tally">${entrantsWho(view, "ready").length} of ${all.length} checked in</span>
      </div>
      <ul class="entrants">
        ${repeat(
          shown,
          ({ number }) => number,
          (entrant) => entrantRow(user, entrant, isManaged),
        )}
      </ul>
      ${shown.length ? nothing : html`<p class="nothing-yet">Nobody matches that.</p>`}`;
  }

  /** @param {TournamentUser} user */
  #tools(user) {
    const { view, trials } = user.live;
    const all = { type: "check_in", entrant: "all" };
    const checkInAll = () => attempt(user.asOfficial(all));
    const closed = trials.of({ type: "enter", people: [{ name: "A newcomer" }] })?.refusal;
    const entering = html`
      <button @click=${() => uploadRoster(user)}>Enter a roster…</button>
      <button @click=${() => forms.addEntrant(user)}>Add an entrant…</button>`;
    return html`
      <div class="filters unprinted">
        ${view.status === "open" ? html`<button class=${view.entrants[1] ? "" : "primary"} @click=${() => attempt(showLinks(user))}>Invite by link…</button>` : nothing}
        ${closed && closed.code !== "name_taken" ? html`<span class="soft">${closed.message}</span>` : entering}
        ${view.entrants[1] ? html`<button @click=${() => attempt(this.#printSlips())}>Print personal links…</button>` : nothing}
        ${entrantsWho(view, "entered").length && trials.allows(all) ? html`<button @click=${checkInAll}>Check in all</button>` : nothing}
      </div>`;
  }
}

/** @param {TournamentUser} user @param {Entrant} entrant @param {boolean} isManaged */
function entrantRow(user, entrant, isManaged) {
  const { number, name, club, seed, status, guest, has_list: hasList, army } = entrant;
  const { lists, online } = settingsOf(user.live.view);
  const notes = [
    seed && `Seed ${seed}`,
    lists && (army || (hasList ? "List accepted" : "No list")),
    ...entrant.sit_outs.map(({ round }) => `Sits out round ${round}`),
    isManaged && online && !guest && "Link not opened",
  ];
  const isAwaited =
    isManaged &&
    ["entered", "absent"].includes(status) &&
    (hasList || !lists) &&
    !forms.lateness(user, entrant);
  const buttons = html`
    <div class="row end unprinted">
      ${isAwaited ? html`<button class="small" @click=${() => forms.checkIn(user, entrant)}>Check in</button>` : nothing}
      <button class="small" @click=${() => attempt(manage(user, number))}>Manage…</button>
    </div>`;
  return html`
    <li class="entrant ${number === user.entrant?.number ? "mine" : ""}">
      <span><b>${playerName({ guest, name })}</b> <small><bdi>${club}</bdi></small></span>
      <div class="remarks">
        <span class="pill presence ${status}">${STATUSES[status]}</span>
        <small><bdi>${notes.filter(Boolean).join(" · ")}</bdi></small>
      </div>
      ${isManaged ? buttons : nothing}
    </li>`;
}

/** @param {TournamentUser} user @param {number} number */
async function manage(user, number) {
  const { live } = user;
  const link = await personalLink(user, number);
  openDialog(`Entrant ${number}`, () => {
    const entrant = live.view.entrants[number];
    const { name, club, status } = entrant;
    const listing = entrant.has_list ? "Change the list…" : "Hand in a list…";
    /** @type {Action[]} */
    const acts = [
      [true, "Reissue the link…", link.replace],
      [
        live.trials.allows({ type: "check_in", entrant: number }),
        isOut(entrant) ? "Take back…" : "Check in",
        () => forms.checkIn(user, entrant),
      ],
      [settingsOf(live.view).lists, listing, () => handInList(user, entrant, "organiser")],
      [true, "Amend…", () => forms.amend(user, entrant)],
      [true, "Adjust points…", () => forms.adjust(user, entrant)],
      [
        maySitOut(live.view, entrant, "organiser"),
        "Sit out a round…",
        () => sitOut(user, entrant, "organiser"),
      ],
      [!isOut(entrant), "Withdraw…", () => forms.takeOut(user, entrant, "withdraw")],
      [status !== "disqualified", "Disqualify…", () => forms.takeOut(user, entrant, "disqualify")],
    ];
    return html`
      <p class="row wrap"><b><bdi>${name}</bdi></b> <small><bdi>${club}</bdi></small>
        <span class="pill presence ${status}">${STATUSES[status]}</span></p>
      ${plans(user, entrant, "organiser")}${link.draw()}
      <div class="fields">${actionButtons(acts, "")}</div>`;
  });
}
