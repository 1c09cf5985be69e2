// The page that `warlog replay --html` writes.
import { ArchivedBattle } from "web/battle/model/archived.js";
import { showBattle } from "web/battle/screen.js";
import { showNotice } from "web/ui/notice.js";
import { dataBlock } from "web/ui/render.js";

try {
  await showBattle(new ArchivedBattle(dataBlock("archive")));
} catch (error) {
  showNotice("This page is damaged", /** @type {Error} */ (error).message);
}
