// The page that `warlog replay --html` writes.
import { ArchivedBattle } from "./battle/model/archived.js";
import { showBattle } from "./battle/screen.js";
import { showNotice } from "./ui/notice.js";
import { dataBlock } from "./ui/render.js";

try {
  await showBattle(new ArchivedBattle(dataBlock("archive")));
} catch (error) {
  showNotice("This page is damaged", /** @type {Error} */ (error).message);
}
