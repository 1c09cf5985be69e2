import { html } from "../vendor/libraries.js";

export const credit = html`
  <footer class="credit">warlog is unofficial. DAMN! is by DB Spitzer, published through
    Shadowcrafted. Penance: Absolution Through Steel is by KeeberGoblin.</footer>`;
