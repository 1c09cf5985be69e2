import { showLobby } from "web/lobby/screen.js";
import { start } from "web/pages/start.js";

await start(showLobby);
