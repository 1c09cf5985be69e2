// It shows notifications, from a push or from a page, and opens their battles. It caches nothing.

const worker = /** @type {any} */ (self);

/** The tag of one that has no battle, and leads to the lobby. */
const LOBBY = "lobby";

/** @param {string} log */
const pathOf = (log) => (log && log !== LOBBY ? `/battles/${encodeURIComponent(log)}` : "/");

/** @param {string} log @returns {Promise<any[]>} */
async function tabsAt(log) {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  return tabs.filter((/** @type {any} */ tab) => new URL(tab.url).pathname === pathOf(log));
}

/** @param {{log: string, title: string, body: string}} note */
const show = ({ log, title, body }) =>
  worker.registration.showNotification(title, { body, tag: log || LOBBY, renotify: true });

/** A tab at that battle speaks for it, unless the player is looking at another one there.
 * @param {any} message */
async function showForPage({ data, source }) {
  const tabs = await tabsAt(data.log);
  const others = tabs.filter(({ id }) => id !== source.id);
  if (data.log && others.length && others.length === tabs.length) return;
  if (!others.some((tab) => tab.visibilityState === "visible")) await show(data);
}

/** @param {Notification} notification */
async function openBattle(notification) {
  notification.close();
  const [tab] = await tabsAt(notification.tag);
  await (tab ? tab.focus() : worker.clients.openWindow(pathOf(notification.tag)));
}

/** @param {string} type @param {(event: any) => Promise<unknown>} act */
const on = (type, act) =>
  worker.addEventListener(type, (/** @type {any} */ event) => event.waitUntil(act(event)));

on("install", () => worker.skipWaiting());
on("push", ({ data }) => show(data.json()));
on("message", showForPage);
on("notificationclick", ({ notification }) => openBattle(notification));
