import { otherPeople } from "web/battle/panels/speakers.js";
import { chatLine } from "web/battle/panels/story.js";
import { attempt } from "web/ui/dialogs.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Battle} from "web/battle/model/battle.js" */
/** @import {LiveBattle} from "web/battle/model/live.js" */

/** @param {Battle} battle */
export function chatAfterwards({ history, live }) {
  const said = live?.postgame.chat ?? [];
  if (said.length === 0) return nothing;
  return html`
    <div>
      <p class="soft"><small>After the battle. These lines are kept beside the sealed log, and are not signed.</small></p>
      ${said.map((one) => chatLine(history.latest, one, live))}
    </div>`;
}

/** @param {Battle} battle */
export function chatLog(battle) {
  const { chat, latest } = battle.history;
  const isEmpty = chat.length === 0 && !battle.live?.postgame.chat.length;
  return html`
    ${battle.live ? otherPeople(battle.live) : nothing}
    <div role="log">${chat.map((one) => chatLine(latest, one, battle.live))}${chatAfterwards(battle)}</div>
    ${isEmpty ? html`<p class="soft">Nobody has spoken. Chat is logged, for anyone who can watch.</p>` : nothing}`;
}

/** @param {LiveBattle} battle */
export function chatForm(battle) {
  /** @param {SubmitEvent} event */
  const say = (event) => {
    event.preventDefault();
    const [input] = /** @type {HTMLFormElement} */ (event.target).getElementsByTagName("input");
    const text = input.value;
    input.value = "";
    attempt(
      battle.say(text).catch((refusal) => {
        input.value ||= text;
        throw refusal;
      }),
    );
  };
  const unsent = battle.unsent.filter(({ type }) => type === "chat");
  return html`
    ${unsent.map(({ text }) => html`<p class="soft unsent">Sending… <bdi>${text}</bdi></p>`)}
    <form class="chat-form" @submit=${say}>
      <input aria-label="Chat" placeholder="Say something" autocomplete="off" required>
      <button>Send</button>
    </form>`;
}
