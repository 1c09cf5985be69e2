// The tabs beside the board.

import { Charts } from "web/battle/audit/charts.js";
import { auditPanel } from "web/battle/audit/panel.js";
import { chatForm, chatLog } from "web/battle/panels/chat.js";
import { Forces } from "web/battle/panels/forces.js";
import { missionPanel } from "web/battle/panels/mission.js";
import { Story } from "web/battle/panels/story.js";
import { attempt, toast } from "web/ui/dialogs.js";
import { redraw } from "web/ui/render.js";
import { tabs } from "web/ui/tabs.js";
import { shortened } from "web/ui/words.js";
import { html, keyed, nothing } from "web/vendor/libraries.js";

/** @import {LiveBattle} from "web/battle/model/live.js" */
/** @import {Battle} from "web/battle/model/battle.js" */
/** @import {Context} from "web/battle/panels/story.js" */
/** @typedef {"Story" | "Mission" | "Chat" | "Forces" | "Charts" | "Audit"} Tab */

/** @type {Tab[]} */
const TABS = ["Story", "Mission", "Chat", "Forces", "Charts", "Audit"];
const MOST_TOASTED = 160;

export class Sidebar {
  /** @type {Tab} */
  #tab = "Story";
  #chatsRead;
  #chatsHeard;
  #story = new Story();
  #forces;
  #charts;
  #battle;

  /** @param {Battle} battle @param {(piece: string) => void} find */
  constructor(battle, find) {
    this.#battle = battle;
    this.#chatsRead = this.#chatsHeard = battle.history.chat.length;
    this.#forces = new Forces(find);
    this.#charts = new Charts((record) => battle.audit(record));
  }

  /** @param {Tab} tab */
  open(tab) {
    this.#tab = tab;
    if (tab === "Charts") attempt(this.#charts.refresh(this.#battle.history.number));
    redraw();
  }

  /** Gives notice of new chat, unless it is in sight. @param {number | null} own */
  passOnChat(own) {
    const { chat, latest } = this.#battle.history;
    const said = chat.slice(this.#chatsHeard).findLast(({ seat }) => seat !== own);
    this.#chatsHeard = chat.length;
    if (!said) return;
    const end = document.querySelector(".tab-panel.from-bottom")?.getBoundingClientRect().bottom;
    if (end === undefined || end > innerHeight)
      toast(`Chat from ${latest.seats[said.seat]?.name}: ${shortened(said.text, MOST_TOASTED)}`);
  }

  /** @param {number} at @param {Context} context @param {number | null} own
   * @param {LiveBattle | undefined} speaker */
  draw(at, context, own, speaker) {
    const [tab, { history }] = [this.#tab, this.#battle];
    if (tab === "Chat") this.#chatsRead = history.chat.length;
    const unread = history.chat.slice(this.#chatsRead).filter(({ seat }) => seat !== own);
    const panels = {
      Story: () => this.#story.draw(history, at, context),
      Mission: () => missionPanel(context.view, own),
      Chat: () => chatLog(history),
      Forces: () => this.#forces.draw(context.view),
      Charts: () => this.#charts.draw(history, at, context.seek),
      Audit: () => auditPanel(this.#battle, at, context),
    };
    const offered = TABS.filter((name) => name !== "Mission" || history.latest.mission);
    const isLog = tab === "Story" || tab === "Chat";
    /** @param {Tab} name */
    const badge = (name) =>
      name === "Chat" && unread.length
        ? html`<span class="count">${unread.length}</span>`
        : nothing;
    return html`
      <section class="sidebar">
        ${tabs("About the battle", offered, tab, (name) => this.open(name), badge)}
        ${keyed(
          tab,
          html`<div class="tab-panel ${isLog ? "from-bottom" : ""}" role="tabpanel" aria-label=${tab} tabindex="0">
            <div class="stack">${panels[tab]()}</div>
          </div>`,
        )}
        <div ?hidden=${!isLog}>${speaker ? chatForm(speaker) : nothing}</div>
      </section>`;
  }
}
