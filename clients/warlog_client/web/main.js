// The served client. Each address is a page of its own, so there is no router to keep in step.

import { showAdmin } from "web/admin/screen.js";
import { showDecks } from "web/army/deck-screen.js";
import { showArmies } from "web/army/screen.js";
import { LiveBattle } from "web/battle/model/live.js";
import { showBattle } from "web/battle/screen.js";
import { showCampaign } from "web/campaign/screen.js";
import { showLobby } from "web/lobby/screen.js";
import { showLadder } from "web/matchmaking/ladder.js";
import { Session } from "web/net/session.js";
import { showDevices } from "web/players/devices.js";
import { showProfile } from "web/players/profile.js";
import { showRules } from "web/rules/screen.js";
import { acceptIdentity, warnOfOldKey } from "web/site/identity.js";
import { watchTurns } from "web/site/notifications.js";
import { checkArmies } from "web/site/saved-armies.js";
import { showTournament } from "web/tournament/screen.js";
import { useNames } from "web/ui/names.js";
import { showNotice } from "web/ui/notice.js";
import { redraw } from "web/ui/render.js";

const [, screen, log] = location.pathname.split("/");

// A link that differs only after its # would otherwise do nothing.
if (screen !== "rules") addEventListener("hashchange", () => location.reload());
showNotice("Connecting…");
try {
  const session = await new Session().start();
  useNames((request) => session.request(request));
  warnOfOldKey(session);
  watchTurns(session);
  await checkArmies(session);
  session.connection.onChange = () => {
    redraw();
    warnOfOldKey(session);
    if (session.connection.isUp) checkArmies(session).then(redraw);
  };
  if (screen === "battles") await showBattle(new LiveBattle(session, log));
  else if (screen === "tournaments") await showTournament(session, log);
  else if (screen === "campaigns") await showCampaign(session, log);
  else if (screen === "admin") await showAdmin(session);
  else if (screen === "armies") await showArmies(session);
  else if (screen === "decks") await showDecks(session);
  else if (screen === "rules") await showRules(session, log);
  else if (screen === "ladder") await showLadder(session, log ?? session.welcome.rulesets[0].id);
  else if (screen === "players") await showProfile(session, decodeURIComponent(log));
  else if (screen === "devices") await showDevices(session);
  else if (screen === "me") await acceptIdentity(session);
  else await showLobby(session);
} catch (error) {
  showNotice("That cannot be shown", /** @type {Error} */ (error).message);
}
