import { iconButton, typed } from "../ui/controls.js";
import { redraw } from "../ui/render.js";
import { html, live } from "../vendor/libraries.js";

/** @import {Playhead} from "./playhead.js" */

const SPEEDS = [1, 2, 4, 8];

/** @param {Playhead} playhead @param {number} last @param {() => void} copyLink */
export function timeline(playhead, last, copyLink) {
  const { at, isPlaying, speed } = playhead;
  const hasten = () => {
    playhead.speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
    redraw();
  };
  return html`
    <div class="timeline" role="group" aria-label="Replay">
      ${iconButton("first", "First record", () => playhead.seek(0))}
      ${iconButton("back", "Previous record", () => playhead.seek(playhead.at - 1))}
      ${iconButton(isPlaying ? "pause" : "play", isPlaying ? "Pause" : "Play", () => playhead.togglePlay())}
      ${iconButton("next", "Next record", () => playhead.seek(playhead.at + 1))}
      ${iconButton("last", "Latest record", () => playhead.seek(Number.POSITIVE_INFINITY))}
      <input type="range" aria-label="Record" min="0" max=${last} .value=${live(String(at))}
        @input=${(/** @type {Event} */ event) => playhead.seek(Number(typed(event)))}>
      <span class="position">${at} / ${last}</span>
      <button class="bare" title="Speed of the replay" @click=${hasten}>${speed}×</button>
      ${iconButton("link", "Copy a link to this record", copyLink)}
    </div>`;
}

/** @param {Playhead} playhead @param {string} key @returns {boolean} whether it was one of ours */
export function steer(playhead, key) {
  const { at } = playhead;
  const steps = { ArrowLeft: at - 1, PageUp: at - 1, ArrowRight: at + 1, PageDown: at + 1 };
  const record = { ...steps, Home: 0, End: Number.POSITIVE_INFINITY }[key];
  if (record !== undefined) playhead.seek(record);
  return record !== undefined;
}
