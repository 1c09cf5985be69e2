import { start } from "web/pages/start.js";
import { acceptIdentity } from "web/players/identity-link.js";

await start(acceptIdentity);
