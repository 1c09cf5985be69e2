import { typed } from "web/ui/fields.js";
import { iconButton } from "web/ui/icons.js";
import { redraw } from "web/ui/render.js";
import { guard, html, live } from "web/vendor/libraries.js";

/** @import {History} from "web/battle/model/history.js" */
/** @import {Playhead} from "web/battle/model/playhead.js" */

const SPEEDS = [1, 2, 4, 8];

/** @param {Playhead} playhead @param {History} history @param {() => void} copyLink */
export function timeline(playhead, { steps, chapters, interventions }, copyLink) {
  const { at, isPlaying, speed } = playhead;
  const last = steps.length - 1;
  const hasten = () => {
    playhead.speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
    redraw();
  };
  const marks = () =>
    interventions.map(
      ({ record }) => html`<i .style=${`left: ${(100 * chapters[record].step) / last}%`}></i>`,
    );
  return html`
    <div class="timeline" role="group" aria-label="Replay">
      ${iconButton("first", "First record", () => playhead.seek(0))}
      ${iconButton("back", "Previous record", () => playhead.step(-1))}
      ${iconButton(isPlaying ? "pause" : "play", isPlaying ? "Pause" : "Play", () => playhead.togglePlay())}
      ${iconButton("next", "Next record", () => playhead.step(1))}
      ${iconButton("last", "Latest record", () => playhead.seek(Number.POSITIVE_INFINITY))}
      <span class="track">
        <input type="range" aria-label="Record" min="0" max=${last} .value=${live(String(chapters[at].step))}
          aria-valuetext=${at}
          @input=${(/** @type {Event} */ event) => playhead.seek(steps[Number(typed(event))])}>
        <span class="marks">${guard([last], marks)}</span>
      </span>
      <span class="position">${at} / ${steps[last]}</span>
      <button class="bare" title="Speed of the replay" @click=${hasten}>${speed}×</button>
      ${iconButton("link", "Copy a link to this record", copyLink)}
    </div>`;
}

/** @param {Playhead} playhead @param {string} key @returns {boolean} whether it was one of ours */
export function seekByKey(playhead, key) {
  const ends = { Home: Number.NEGATIVE_INFINITY, End: Number.POSITIVE_INFINITY };
  const count = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1, ...ends }[key];
  if (count) playhead.step(count);
  return !!count;
}
