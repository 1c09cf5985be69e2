import { clockFace } from "../ui/clock-face.js";
import { html, nothing } from "../vendor/libraries.js";
import { settingsOf } from "./settings.js";

/** @import {LiveTournament} from "./types.js" */

/** @param {LiveTournament} live */
export function roundTimer({ view, session }) {
  if (!view.timer || view.next) return nothing;
  const { at, limit, is_running: isRunning } = view.timer;
  if (typeof limit !== "number") {
    return html`
      <div class="round-timer called" role="status">
        <b>Time</b><small>finish the game round</small>
      </div>`;
  }
  const left = () => limit - (isRunning ? Math.max(0, session.now - at) : 0);
  const full = settingsOf(view).clock.limit ?? 0;
  return html`
    <div class="round-timer">
      ${clockFace("Time left in the round", { left, isRunning, full })}
      <small>${isRunning ? "left in the round" : "left, and paused"}</small>
    </div>`;
}
