import { LiveBattle } from "web/battle/model/live.js";
import { showBattle } from "web/battle/screen.js";
import { start } from "web/pages/start.js";

await start((session, log) => showBattle(new LiveBattle(session, log)));
