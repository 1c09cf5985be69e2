import { start } from "web/pages/start.js";
import { showDevices } from "web/players/devices.js";

await start(showDevices);
