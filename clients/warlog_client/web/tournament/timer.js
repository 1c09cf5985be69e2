import { settingsOf } from "web/tournament/settings.js";
import { clockFace } from "web/ui/clock-face.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {TournamentUser["live"]} live */
export function roundTimer({ view, session }) {
  const start = view.starts_at;
  if (start) {
    const reading = { left: () => start - session.now, isRunning: true, full: 0 };
    return html`
      <div class="round-timer">${clockFace("Time until the start", reading)}<small>until the start</small></div>`;
  }
  if (!view.timer || (view.next && !view.is_closing)) return nothing;
  const { at, limit, is_running: isRunning } = view.timer;
  if (typeof limit !== "number") {
    return html`
      <div class="round-timer called" role="status">
        <b>Time</b><small>finish the game round</small>
      </div>`;
  }
  const left = () => limit - (isRunning ? Math.max(0, session.now - at) : 0);
  const { clock, dispute_window: window } = settingsOf(view);
  const [full, what] = view.is_closing
    ? [window, "for disputes"]
    : [clock.limit ?? 0, "in the round"];
  return html`
    <div class="round-timer">
      ${clockFace(`Time left ${what}`, { left, isRunning, full })}
      <small>${isRunning ? `left ${what}` : "left, and paused"}</small>
    </div>`;
}
