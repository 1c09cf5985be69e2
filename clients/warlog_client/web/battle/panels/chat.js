import { chatLine } from "web/battle/panels/story.js";
import { attempt } from "web/ui/dialogs.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {History} from "web/battle/model/history.js" */
/** @import {LiveBattle} from "web/battle/model/live.js" */

/** @param {History} history */
export function chatLog(history) {
  const said = history.chat;
  return html`
    <div role="log">${said.map((one) => chatLine(history.latest, one))}</div>
    ${said.length ? nothing : html`<p class="soft">Nobody has spoken. Chat is logged, for anyone who can watch.</p>`}`;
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
      battle.send({ type: "chat", text }).catch((refusal) => {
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
