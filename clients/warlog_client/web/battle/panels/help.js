// For a player who came by a link, and has read nothing.
import { credit } from "web/ui/credit.js";
import { openDialog } from "web/ui/dialogs.js";
import { factList } from "web/ui/figures.js";
import { html } from "web/vendor/libraries.js";

const MARKS = [
  ["A gold ring", "A piece that can act."],
  ["Corner brackets", "A target. Pick it to see the odds, and again to confirm."],
  ["An outline", "Where the piece can go. A broken one is further, at a price."],
  ["A white point", "The way that a piece faces."],
  ["A tick, a gold !", "It has acted; it has a condition. Tap it to read which."],
  ["A filled die", "A success. Pick any roll to see why it was made, and its proof."],
];
const KEYS = [
  ["Arrows, Enter", "Move among the options, or on the board, and pick."],
  ["Esc", "Go back a step."],
  ["+, −, 0", "Zoom, and show the whole board."],
  ["Page Up, Page Down", "Step through the battle so far."],
];

export const showHelp = () =>
  openDialog(
    "How to play",
    () => html`
      <p>The server knows the rules, and offers only what is legal. On your turn, choose on the board,
        in your hand or in the list. Until a command's last choice, you can go back.</p>
      <p>Point at or tap anything on the board to read about it. Drag to pan, and scroll or pinch to zoom.</p>
      ${factList(MARKS)}
      <h3>Keys</h3>
      ${factList(KEYS)}${credit}`,
  );
