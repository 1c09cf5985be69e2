import { html } from "web/vendor/libraries.js";

const PENANCE = "https://github.com/KeeberGoblin/penance";

export const credit = html`
  <footer class="credit">warlog is unofficial. DAMN! is by DB Spitzer, published through
    Shadowcrafted. Penance: Absolution Through Steel is by KeeberGoblin
    (<a class="plain-link" href=${PENANCE} target="_blank" rel="noreferrer">rules</a>, CC BY-NC-SA).</footer>`;
