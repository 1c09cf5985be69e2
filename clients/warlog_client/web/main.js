// The served client. Each address is a page of its own, so there is no router to keep in step.
import { showArmies } from "./army/screen.js";
import { LiveBattle } from "./battle/model/live.js";
import { showBattle } from "./battle/screen.js";
import { showCampaign } from "./campaign/screen.js";
import { showLobby } from "./lobby/screen.js";
import { Session } from "./net/session.js";
import { acceptIdentity } from "./site/identity.js";
import { showTournament } from "./tournament/screen.js";
import { showNotice } from "./ui/notice.js";

const [, screen, log] = location.pathname.split("/");

// A link that differs only after its # would otherwise do nothing.
addEventListener("hashchange", () => location.reload());
showNotice("Connecting…");
try {
  const session = await new Session().start();
  if (screen === "battles") await showBattle(new LiveBattle(session, log));
  else if (screen === "tournaments") await showTournament(session, log);
  else if (screen === "campaigns") await showCampaign(session, log);
  else if (screen === "armies") await showArmies(session);
  else if (screen === "me") await acceptIdentity(session);
  else await showLobby(session);
} catch (error) {
  showNotice("That cannot be shown", /** @type {Error} */ (error).message);
}
