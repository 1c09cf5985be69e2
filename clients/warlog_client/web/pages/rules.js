import { start } from "web/pages/start.js";
import { showRules } from "web/rules/screen.js";

await start(showRules);
