// The sheets that have a place, as hexes in their holders' colours. The cards say the same in words.
import { Grid } from "web/board/geometry.js";
import { colourOf, player } from "web/campaign/owners.js";
import { openSheet } from "web/campaign/sheet.js";
import { cards } from "web/campaign/sheets.js";
import { nameOf, places } from "web/campaign/view.js";
import { shortened } from "web/ui/words.js";
import { html, nothing, svg } from "web/vendor/libraries.js";

const HEXES = new Grid({ grid: "hex", rows: [""] });
const [MARGIN, LINE, MOST_LETTERS] = [2, 6.5, 11];

/** @param {Sheet} sheet */
const cellOf = ({ place }) => /** @type {Cell} */ (place);

/** @param {CampaignUser} user @param {Sheet} sheet */
function hex(user, sheet) {
  const { id, name, owner, match } = sheet;
  const [x, y] = HEXES.centre(cellOf(sheet));
  const holder = nameOf(user.live.view, owner);
  const words = name.length > MOST_LETTERS ? name.split(" ").slice(0, 2) : [name];
  const lines = [...words, holder, match ? `Match ${match}` : ""].filter(Boolean);
  const top = y - (LINE * (lines.length - 1)) / 2;
  return svg`
    <g class="place ${owner ? "held" : ""} ${match ? "contested" : ""}" @click=${() => openSheet(user, id)}>
      <path d="M${HEXES.corners(cellOf(sheet)).join(" ")}z" fill=${owner ? colourOf(owner) : nothing} />
      ${lines.map(
        (line, n) =>
          svg`<text class=${n < words.length ? "name" : ""} x=${x} y=${top + LINE * n}>${shortened(line, MOST_LETTERS)}</text>`,
      )}
    </g>`;
}

/** @param {Sheet[]} sheets */
function bounds(sheets) {
  const corners = sheets.flatMap((sheet) => HEXES.corners(cellOf(sheet)));
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const all = corners.map((corner) => corner[axis]);
    return [Math.min(...all) - MARGIN, Math.max(...all) - Math.min(...all) + 2 * MARGIN];
  });
  return [left, top, width, height].join(" ");
}

/** @param {CampaignUser} user */
export function map(user) {
  const { view } = user.live;
  const all = places(view);
  const heldBy = (/** @type {number} */ owner) => all.filter((sheet) => sheet.owner === owner);
  const holders = [...new Set(all.map(({ owner }) => owner))].sort(
    (one, other) => Number(!one) - Number(!other) || heldBy(other).length - heldBy(one).length,
  );
  return html`
    <div class="region">
      <div class="atlas">
        <svg viewBox=${bounds(all)} role="img" aria-label="The map. Each place and its holder is listed after it.">
          ${all.map((sheet) => hex(user, sheet))}
        </svg>
        <ul class="row wrap" aria-label="Places held">
          ${holders.map((owner) => html`<li>${owner ? player(view, owner) : "Free"} <b>${heldBy(owner).length}</b></li>`)}
        </ul>
      </div>
      ${cards(user, holders.flatMap(heldBy))}
    </div>`;
}
