// Telling a player who is looking elsewhere that they are wanted.
import { clearNotification, notify } from "web/site/notifications.js";
import { iconButton } from "web/ui/icons.js";
import { redraw } from "web/ui/render.js";
import { device } from "web/ui/storage.js";

/** A turn that comes sooner than this after the last is no news. */
const QUIET_MILLISECONDS = 3000;

export class TurnAlert {
  #idleSince = 0;
  #wasOwed = false;
  /** @type {AudioContext | undefined} */
  #audio;

  #log;

  /** @param {string} [log] if it is live */
  constructor(log) {
    this.#log = log;
    const clear = () => log && !document.hidden && clearNotification(log);
    document.addEventListener("visibilitychange", clear);
    clear();
    // Browsers let sound start only from something that the user did.
    for (const type of ["click", "keyup"]) {
      addEventListener(type, () => {
        this.#audio ??= new AudioContext();
      });
    }
  }

  /** @param {string} title @param {string} call what they are wanted for, if anything */
  update(title, call) {
    const isOwed = call !== "";
    document.title = `${isOwed ? `● ${call} · ` : ""}${title} · warlog`;
    if (!isOwed && this.#wasOwed) this.#idleSince = performance.now();
    const isNews = document.hidden || performance.now() - this.#idleSince > QUIET_MILLISECONDS;
    if (isOwed && !this.#wasOwed && isNews && !device.recall("muted")) this.#chime();
    if (this.#log && isOwed !== this.#wasOwed) {
      if (isOwed) notify({ log: this.#log, title: call, body: title });
      else clearNotification(this.#log);
    }
    this.#wasOwed = isOwed;
  }

  #chime() {
    const audio = this.#audio;
    if (!audio) return;
    navigator.vibrate?.(80);
    audio.resume();
    for (const [index, frequency] of [660, 880].entries()) {
      const start = audio.currentTime + 0.12 * index;
      const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
      volume.gain.setValueAtTime(0.12, start).exponentialRampToValueAtTime(0.001, start + 0.35);
      tone.connect(volume).connect(audio.destination);
      tone.start(start);
      tone.stop(start + 0.35);
    }
  }

  button() {
    const isMuted = !!device.recall("muted");
    return iconButton(
      isMuted ? "muted" : "bell",
      isMuted ? "Chime on my turn" : "Mute the chime",
      () => {
        device.remember("muted", !isMuted);
        redraw();
      },
    );
  }
}
