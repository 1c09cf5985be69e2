import { start } from "web/pages/start.js";
import { acceptIdentity } from "web/site/identity.js";

await start(acceptIdentity);
