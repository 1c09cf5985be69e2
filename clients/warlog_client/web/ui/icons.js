import { html } from "web/vendor/libraries.js";

const ICONS = {
  alert: "M12 3 2 21h20zM12 10v5M12 18v.01",
  back: "M15 5l-7 7 7 7",
  bell: "M6 16v-5a6 6 0 0 1 12 0v5l2 2H4zM10 21h4",
  check: "M4 12l5 6L20 6",
  close: "M6 6l12 12M18 6 6 18",
  download: "M12 3v12M7 11l5 5 5-5M4 20h16",
  first: "M6 5v14M18 5l-7 7 7 7",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  flag: "M5 21V4h13l-3 4 3 4H5",
  gavel: "M13 3l8 8-4 4-8-8zM13 11l-9 9M13 21h8",
  help: "M12 22a10 10 0 1 0 0-20 10 10 0 0 0 0 20zM9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1-1.5 2.4M12 17.5v.01",
  last: "M18 5v14M6 5l7 7-7 7",
  link: "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
  minus: "M5 12h14",
  more: "M4 12h1M11.5 12h1M19 12h1",
  muted: "M6 16v-5a6 6 0 0 1 12 0v5l2 2H4zM10 21h4M3 3l18 18",
  next: "M9 5l7 7-7 7",
  pause: "M8 5v14M16 5v14",
  play: "M7 4v16l13-8z",
  plus: "M5 12h14M12 5v14",
  shield: "M12 3l8 3v6c0 5-4 8-8 9-4-1-8-4-8-9V6zM8.5 12l2.5 3 4.5-6",
  theme: "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z",
  user: "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM4 21a8 7 0 0 1 16 0",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

/** @param {IconName} name @param {string} label @param {() => void} act */
export const iconButton = (name, label, act) => html`
  <button type="button" class="bare" aria-label=${label} title=${label} @click=${act}>
    ${icon(name)}
  </button>`;
