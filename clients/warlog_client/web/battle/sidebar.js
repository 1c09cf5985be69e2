// The tabs beside the board.

import { Charts } from "web/battle/audit/charts.js";
import { auditPanel } from "web/battle/audit/panel.js";
import { chatAfterwards, chatForm, chatLog } from "web/battle/panels/chat.js";
import { Forces } from "web/battle/panels/forces.js";
import { missionPanel } from "web/battle/panels/mission.js";
import { isHeard } from "web/battle/panels/speakers.js";
import { Story, speakerOf } from "web/battle/panels/story.js";
import { attempt, toast } from "web/ui/dialogs.js";
import { nameInWords } from "web/ui/names.js";
import { redraw } from "web/ui/render.js";
import { tabs } from "web/ui/tabs.js";
import { shortened } from "web/ui/words.js";
import { html, keyed, nothing } from "web/vendor/libraries.js";

/** @import {Battle} from "web/battle/model/battle.js" */
/** @import {Said} from "web/battle/model/history.js" */
/** @import {Context} from "web/battle/panels/story.js" */
/** @typedef {"Story" | "Mission" | "Chat" | "Forces" | "Charts" | "Review" | "Audit"} Tab */

/** @type {Tab[]} */
const TABS = ["Story", "Mission", "Chat", "Forces", "Charts", "Review", "Audit"];
const OF_THE_PAST = ["Story", "Charts", "Review"];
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
    this.#chatsRead = this.#chatsHeard = this.#chat.length;
    this.#forces = new Forces(find);
    this.#charts = new Charts(battle);
  }

  /** In the battle, and then after it. */
  get #chat() {
    const { history, live } = this.#battle;
    return [...history.chat, ...(live?.postgame.chat ?? [])];
  }

  /** The seat that this guest chats from. */
  get #voice() {
    const { live } = this.#battle;
    return live?.seat ?? live?.postgame.seat ?? null;
  }

  /** @param {Said} said */
  #isNews = (said) => said.seat !== this.#voice && isHeard(this.#battle.live, said);

  /** @param {Tab} tab */
  open(tab) {
    this.#tab = tab;
    if (tab === "Charts" || tab === "Review") attempt(this.#charts.refresh());
    redraw();
  }

  /** The charts make way for the review. */
  noteEnd() {
    if (this.#tab === "Charts") this.open("Review");
  }

  /** Gives notice of new chat, unless it is in sight. */
  passOnChat() {
    const [chat, { latest }] = [this.#chat, this.#battle.history];
    const said = chat.slice(this.#chatsHeard).findLast(this.#isNews);
    this.#chatsHeard = chat.length;
    if (!said) return;
    const end = document.querySelector(".tab-panel.from-bottom")?.getBoundingClientRect().bottom;
    if (end === undefined || end > innerHeight)
      toast(
        `Chat from ${nameInWords(speakerOf(latest, said))}: ${shortened(said.text, MOST_TOASTED)}`,
      );
  }

  /** @param {number} at @param {Context} context @param {number | null} own */
  draw(at, context, own) {
    const [tab, chat, { history, live }] = [this.#tab, this.#chat, this.#battle];
    if (tab === "Chat") this.#chatsRead = chat.length;
    const unread = chat.slice(this.#chatsRead).filter(this.#isNews);
    const panels = {
      Story: () => [
        this.#story.draw(history, at, context),
        at === history.number ? chatAfterwards(this.#battle) : nothing,
      ],
      Mission: () => missionPanel(context.view, own),
      Chat: () => chatLog(this.#battle),
      Forces: () => this.#forces.draw(context.view),
      Charts: () => this.#charts.draw(at, context.seek),
      Review: () => this.#charts.draw(at, context.seek),
      Audit: () => auditPanel(this.#battle, at, context),
    };
    const { mission, outcome } = history.latest;
    const lacking = [outcome ? "Charts" : "Review", mission ? "" : "Mission"];
    const offered = TABS.filter((name) => !lacking.includes(name));
    const isLog = tab === "Story" || tab === "Chat";
    return html`
      <section class="sidebar">
        ${tabs("About the battle", offered, tab, (name) => this.open(name), { Chat: unread.length })}
        ${keyed(
          tab,
          html`<div class="tab-panel ${isLog ? "from-bottom" : ""}" role="tabpanel" aria-label=${tab} tabindex="0">
            <div class="stack">${history.isBare && OF_THE_PAST.includes(tab) ? html`<p role="status">Fetching the story…</p>` : panels[tab]()}</div>
          </div>`,
        )}
        <div ?hidden=${!isLog}>${live && this.#voice !== null ? chatForm(live) : nothing}</div>
      </section>`;
  }
}
