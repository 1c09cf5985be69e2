import { iconButton } from "web/ui/icons.js";
import { isServed } from "web/ui/render.js";
import { device } from "web/ui/storage.js";
import { html } from "web/vendor/libraries.js";

/** @param {string | null} theme null follows the system */
function wear(theme) {
  document.documentElement.style.colorScheme = theme ?? "";
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (device.recall("theme") ?? system) === "dark" ? "light" : "dark";
  device.remember("theme", other === system ? null : other);
  wear(device.recall("theme"));
}

wear(device.recall("theme"));

/** @param {{middle?: unknown, end?: unknown}} [parts] */
export function masthead({ middle, end } = {}) {
  const name = html`
    <svg viewBox="0 0 32 32" aria-hidden="true">
      <rect x="1" y="1" width="30" height="30" rx="7" />
      <path d="M9 9h0M23 9h0M16 16h0M9 23h0M23 23h0" />
    </svg><span>warlog</span>`;
  return html`
    <header class="masthead">
      ${
        isServed
          ? html`<a class="brand row" href="/" aria-label="warlog lobby">${name}</a>`
          : html`<span class="brand row">${name}</span>`
      }
      <div class="row grow">${middle}</div>
      ${end}${iconButton("theme", "Switch between light and dark", switchTheme)}
    </header>`;
}
