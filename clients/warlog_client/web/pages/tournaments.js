import { start } from "web/pages/start.js";
import { showTournament } from "web/tournament/screen.js";

await start(showTournament);
