// A countdown that ticks by itself, so that nothing else need be drawn again each second.

import { countdown } from "web/ui/time.js";
import { html } from "web/vendor/libraries.js";

/**
 * `left` gives milliseconds, and `full` is the seconds that the clock began with.
 * @typedef {{left: () => number, isRunning: boolean, full: number}} Reading
 */

/** The last tenth, but ten seconds of a short clock. @param {number} full */
const lowMark = (full) => 1000 * Math.max(full / 10, Math.min(10, full / 3));

class ClockFace extends HTMLElement {
  /** @type {Reading | undefined} */
  #reading;
  /** @type {number | undefined} */
  #timer;

  /** @param {Reading} reading */
  set reading(reading) {
    this.#reading = reading;
    this.#tick();
  }

  connectedCallback() {
    this.#tick();
  }

  disconnectedCallback() {
    clearTimeout(this.#timer);
  }

  #tick() {
    clearTimeout(this.#timer);
    if (!this.#reading) return;
    const { isRunning, full } = this.#reading;
    const left = this.#reading.left();
    this.textContent = countdown(left);
    this.classList.toggle("running", isRunning);
    this.classList.toggle("low", left <= lowMark(full));
    if (isRunning && left > 0 && this.isConnected) {
      this.#timer = setTimeout(() => this.#tick(), left % 1000 || 1000);
    }
  }
}

customElements.define("clock-face", ClockFace);

/** @param {string} label @param {Reading} reading */
export const clockFace = (label, reading) =>
  html`<clock-face role="timer" aria-label=${label} title=${label} .reading=${reading}></clock-face>`;
