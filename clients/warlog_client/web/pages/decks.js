import { showDecks } from "web/army/deck-screen.js";
import { start } from "web/pages/start.js";

await start(showDecks);
