// The changes to the sheets, newest first, each beside its cause.

import { fullName } from "web/campaign/view.js";
import { select } from "web/ui/fields.js";
import { capitalised } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {Change} entry */
const causeKey = ({ record, by, reason, battle, battle_record: at }) =>
  JSON.stringify([record, by, reason, battle, at]);

/** Those in a row that have one cause. @param {Change[]} entries */
function byCause(entries) {
  /** @type {Change[][]} */
  const runs = [];
  for (const entry of entries) {
    const run = runs.at(-1);
    if (run && causeKey(run[0]) === causeKey(entry)) run.push(entry);
    else runs.push([entry]);
  }
  return runs;
}

/** @param {CampaignView} view @param {Change} entry */
function cause(view, { record, by, reason, battle, battle_record: at, is_by_hand: isByHand }) {
  if (battle) {
    const match = Object.values(view.matches).find((one) => one.battle === battle);
    return html`<a class="plain-link" href="/battles/${battle}?record=${at}">Match ${match?.number}, record ${at}</a>`;
  }
  return html`
    ${isByHand ? html`<span class="pill by-hand">By hand</span>` : nothing}
    <bdi>${isByHand ? capitalised(by) : by || reason}</bdi>${by && reason ? html`: <q><bdi>${reason}</bdi></q>` : nothing}
    <small>record ${record}</small>`;
}

export class ChangeHistory {
  /** @type {number | undefined} */
  #owner;
  /** @type {number | undefined} */
  #sheet;

  /** @param {CampaignUser["live"]} live @param {number[] | undefined} sheets or all of them
   * @param {boolean} namesSheets */
  #list(live, sheets, namesSheets) {
    const [{ view }, pages, wanted] = [live, live.history({ sheets }), new Set(sheets)];
    const entries = Object.entries(view.history).flatMap(([number, entry]) =>
      Number(number) >= pages.from && (!sheets || wanted.has(entry.sheet)) ? [entry] : [],
    );
    if (!entries.length) {
      return html`<p class="nothing-yet">${pages.isLoading ? "Loading…" : "Nothing has changed yet."}</p>`;
    }
    const line = (/** @type {Change} */ { sheet, text }) => html`
      <p>${namesSheets ? html`<b><bdi>${fullName(view, view.sheets[sheet])}</bdi></b>` : nothing}
        <bdi>${text}</bdi></p>`;
    return html`
      <ol class="acts changes">
        ${byCause(entries)
          .reverse()
          .map(
            (run) =>
              html`<li><p class="cause">${cause(view, run[0])}</p><div>${run.map(line)}</div></li>`,
          )}
      </ol>
      ${pages.from ? html`<p class="nothing-yet"><button @click=${() => pages.fetchEarlier()}>Show earlier</button></p>` : nothing}`;
  }

  /** @param {CampaignUser["live"]} live @param {number} id */
  ofSheet(live, id) {
    return this.#list(live, [id], false);
  }

  /** @param {CampaignUser["live"]} live */
  draw(live) {
    const { view } = live;
    const sheets = Object.values(view.sheets).filter(
      ({ owner }) => owner === (this.#owner ?? owner),
    );
    const owned = this.#owner ? sheets.map(({ id }) => id) : undefined;
    /** @type {[number | undefined, string][][]} */
    const [owners, ids] = [
      Object.values(view.entrants).map(({ number, name }) => [number, name]),
      sheets.map((sheet) => [sheet.id, fullName(view, sheet)]),
    ];
    /** @param {number | undefined} owner @param {number} [sheet] */
    const narrow = (owner, sheet) => {
      [this.#owner, this.#sheet] = [owner, sheet];
    };
    return html`
      <div class="filters narrowing">
        ${select("Player", [[undefined, "Every player"], ...owners], this.#owner, narrow)}
        ${select("Sheet", [[undefined, "Every sheet"], ...ids], this.#sheet, (id) => narrow(this.#owner, id))}
      </div>
      ${this.#list(live, this.#sheet ? [this.#sheet] : owned, true)}`;
  }
}
