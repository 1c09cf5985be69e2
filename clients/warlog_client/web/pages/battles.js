import { LiveBattle } from "web/battle/model/live.js";
import { showBattle } from "web/battle/screen.js";
import { start } from "web/pages/start.js";

await start((session, log) => {
  const battle = new LiveBattle(session, log);
  battle.watchPresence();
  return showBattle(battle);
});
