// What every served page does first. Each address is a page of its own, so there is no router.

import { Session } from "web/net/session.js";
import { warnOfOldKey } from "web/site/identity.js";
import { watchTurns } from "web/site/notifications.js";
import { checkArmies } from "web/site/saved-armies.js";
import { useNames } from "web/ui/names.js";
import { showNotice } from "web/ui/notice.js";
import { redraw } from "web/ui/render.js";

/** @param {(session: Session, id: string) => unknown} showScreen `id` ends the address */
export async function start(showScreen) {
  const [, page, id] = location.pathname.split("/");
  // A link that differs only after its # would otherwise do nothing.
  if (page !== "rules") addEventListener("hashchange", () => location.reload());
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
    await showScreen(session, id);
  } catch (error) {
    showNotice("That cannot be shown", /** @type {Error} */ (error).message);
  }
}
