import { start } from "web/pages/start.js";
import { showProfile } from "web/players/profile.js";

await start((session, name) => showProfile(session, decodeURIComponent(name)));
