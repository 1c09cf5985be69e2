// Keys, focus and double clicks, across the whole battle screen.
import { seekByKey } from "web/battle/panels/timeline.js";

/** @import {Board} from "web/battle/table/board.js" */
/** @import {Playhead} from "web/battle/model/playhead.js" */

/** Whatever may send a command. */
const SENDERS = `.option, .commit, .playable,
  :is(.pinned, .requests, .invitations, .chat-form, .decisions form, dialog) button`;

/** What a phone scrolls to for a choice. If they do not all fit, the later ones matter more. */
const IN_SIGHT = [".gauges", ".tray", ".hands:has(.playable, em)", ".orders[data-kind]"];

/** @param {Playhead} playhead @param {() => void} back */
export function listenForInput(playhead, back) {
  addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.key === "Escape" && target.closest(".act, .words")) return back();
    if (event.repeat && event.key === "Enter" && target.matches(".words")) event.preventDefault();
    if (target.closest("input, select, dialog")) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // A key held down must not answer the choices that follow, unseen.
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    if (event.key === "Escape") return back();
    if (target.matches(".option") && moveAmongOptions(target, event)) return;
    if (!target.closest(".tab-panel, .hands") && seekByKey(playhead, event.key))
      event.preventDefault();
  });
  // Nor must the second half of a double click.
  let wasAnswer = false;
  /** @param {MouseEvent} event */
  const swallowRepeat = (event) => {
    if (event.detail > 1 && wasAnswer) {
      event.stopPropagation();
      event.preventDefault();
    } else wasAnswer = !!(/** @type {Element} */ (event.target).closest(SENDERS));
  };
  addEventListener("click", swallowRepeat, { capture: true });
}

/** A phone leaves out those that are cards in the hand. */
const shownOptions = () =>
  [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".option:enabled"))].filter(
    (one) => one.offsetParent,
  );

/** @param {Element} from @param {KeyboardEvent} event */
function moveAmongOptions(from, event) {
  const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
  if (!step) return false;
  event.preventDefault();
  const options = shownOptions();
  options.at((options.indexOf(/** @type {HTMLElement} */ (from)) + step) % options.length)?.focus();
  return true;
}

/** A choice that has just been drawn takes the focus, unless the player is busy elsewhere.
 * @param {Choice} choice @param {Board} board */
export function focusOn(choice, board) {
  const cell = choice.kind === "cell" && board.startingCell(choice);
  const first = cell ? document.querySelector(".board") : shownOptions()[0];
  const wanted = /** @type {HTMLElement | null} */ (
    document.querySelector(".words, .commit") ?? first
  );
  if (document.activeElement?.matches("body, .board, .orders *, .hands *")) {
    wanted?.focus({ preventScroll: true });
    // The notice of a way back stays until the player scrolls past it.
    const hasNotice = !scrollY && document.querySelector(".recovery")?.clientHeight;
    for (const one of hasNotice ? [] : IN_SIGHT) {
      document.querySelector(one)?.scrollIntoView({ block: "nearest" });
    }
    if (wanted?.matches(".board, .words, .commit")) wanted.scrollIntoView({ block: "nearest" });
  }
  if (cell) board.prepare(cell);
  else board.showTargets();
}
