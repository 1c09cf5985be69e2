import { showArmies } from "web/army/screen.js";
import { start } from "web/pages/start.js";

await start(showArmies);
