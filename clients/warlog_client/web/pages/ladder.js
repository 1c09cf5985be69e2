import { showLadder } from "web/matchmaking/ladder.js";
import { start } from "web/pages/start.js";

await start((session, game) => showLadder(session, game ?? session.welcome.rulesets[0].id));
