import { showAdmin } from "web/admin/screen.js";
import { start } from "web/pages/start.js";

await start(showAdmin);
