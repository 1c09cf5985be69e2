// The page that `warlog replay --html` writes.
import { ArchivedBattle } from "web/battle/model/archived.js";
import { showBattle } from "web/battle/screen.js";
import { NewerFormat } from "web/proof/logfile.js";
import { showNotice } from "web/ui/notice.js";
import { dataBlock } from "web/ui/render.js";

try {
  await showBattle(new ArchivedBattle(dataBlock("archive")));
} catch (error) {
  const heading = error instanceof NewerFormat ? "That cannot be shown" : "This page is damaged";
  showNotice(heading, /** @type {Error} */ (error).message);
}
