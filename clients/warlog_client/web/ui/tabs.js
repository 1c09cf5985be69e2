import { redraw } from "web/ui/render.js";
import { html, nothing } from "web/vendor/libraries.js";

/**
 * @template {string} T
 * @param {string} label
 * @param {T[]} names
 * @param {T} current
 * @param {(name: T) => void} pick
 * @param {Partial<Record<T, number>>} [counts] for the tabs that show one
 */
export function tabs(label, names, current, pick, counts = {}) {
  /** @param {T} name */
  const open = (name) => {
    pick(name);
    redraw();
  };
  /** @param {KeyboardEvent} event */
  const move = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.stopPropagation();
    const index = (names.indexOf(current) + step + names.length) % names.length;
    open(names[index]);
    /** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button")[index].focus();
  };
  return html`
    <div class="tabs" role="tablist" aria-label=${label} @keydown=${move}>
      ${names.map(
        (name) => html`
          <button role="tab" aria-selected=${name === current} tabindex=${name === current ? 0 : -1}
            @click=${() => open(name)}>${name}${counts[name] ? html`<span class="count">${counts[name]}</span>` : nothing}</button>`,
      )}
    </div>`;
}
