import { showCampaign } from "web/campaign/screen.js";
import { start } from "web/pages/start.js";

await start(showCampaign);
