// Notifying a player of their turns: from a background tab, and by Web Push once none is open.
import { attempt, toast } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { redraw } from "web/ui/render.js";
import { recall, remember } from "web/ui/storage.js";
import { callFor, yourTurn } from "web/ui/turns.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */

const SCRIPT = "/service-worker.js";
const BLOCKED = "Notifications are blocked: allow them in this browser's settings for the site.";

/** @type {Promise<ServiceWorkerRegistration> | undefined} */
let registration;
let isPushed = false;
let isWatching = false;
/** By battle, what the feed last said that this player is wanted for. @type {Map<string, string>} */
const calls = new Map();
/** The ids of the challenges in the last news. @type {Set<string> | undefined} */
let challenged;

/** Browsers offer them only over https. */
const isOffered = () => "serviceWorker" in navigator && "Notification" in window;

const isOn = () => isOffered() && !!recall("notify") && Notification.permission === "granted";

/** Phones show a notification only through a service worker. */
function serviceWorker() {
  if (!registration) {
    const { trustedTypes } = /** @type {any} */ (window);
    const policy = trustedTypes?.createPolicy("service-worker", { createScriptURL: () => SCRIPT });
    registration = navigator.serviceWorker
      .register(policy?.createScriptURL(SCRIPT) ?? SCRIPT)
      .then(() => navigator.serviceWorker.ready);
  }
  return registration;
}

/** @param {{log: string, title: string, body: string}} note */
export async function notify(note) {
  if (isOn() && document.hidden) (await serviceWorker()).active?.postMessage(note);
}

/** @param {string} log */
export async function clearNotification(log) {
  if (!isOn()) return;
  for (const one of await (await serviceWorker()).getNotifications({ tag: log })) one.close();
}

/** For each piece of news from a feed that has `turns`. @param {Session} session @param {Listing} listing */
export function noteTurn(session, listing) {
  const [{ log, created, summary }, turn] = [listing, yourTurn(listing)];
  const [call, before] = [turn ? callFor(turn) : "", calls.get(log)];
  calls.set(log, call);
  const wasThereAtFirst = before === undefined && created < session.now - performance.now();
  if (call === (before ?? "") || wasThereAtFirst || location.pathname === `/battles/${log}`) return;
  if (!call) clearNotification(log);
  else if (!isPushed) notify({ log, title: call, body: summary.title });
}

/** @param {Json} news */
function noteChallenges({ challenges }) {
  for (const { id, is_own: isOwn, status, name } of challenged && !isPushed ? challenges : [])
    if (status === "open" && !isOwn && !challenged?.has(id))
      notify({ log: "", title: "A challenge", body: `From ${name}` });
  challenged = new Set(challenges.map((/** @type {Json} */ { id }) => id));
}

/** @param {Session} session */
async function subscribe(session) {
  const [{ pushManager }, key] = [await serviceWorker(), session.welcome.push_key];
  isPushed = false;
  if (!key) return;
  const ask = () => pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const subscription = await ask().catch(async (error) => {
    // It has one for the key of a server that was here before.
    if (error.name !== "InvalidStateError") throw error;
    await (await pushManager.getSubscription())?.unsubscribe();
    return ask();
  });
  await session.request({ type: "set_push", subscription: subscription.toJSON() });
  isPushed = true;
}

/** The subscription is given on each connection, since it or this device's token may be new.
 * @param {Session} session */
export function watchTurns(session) {
  if (!isOn() || !session.welcome.guest) return Promise.resolve();
  // The lobby has a feed of its own.
  const needsFeed = location.pathname !== "/";
  const resume = () => {
    if (needsFeed) session.request({ type: "feed", turns: true }).catch(() => {});
    session.request({ type: "matchmaking" }).catch(() => {});
    return isOn() ? subscribe(session).catch(() => {}) : Promise.resolve();
  };
  const receive = (/** @type {Json} */ news) => news.is_own && noteTurn(session, news.battle);
  if (!isWatching) {
    session.connection.subscribe("matchmaking", { receive: noteChallenges, resume });
    if (needsFeed) session.connection.subscribe("news", { receive, resume: () => {} });
  }
  isWatching = true;
  return resume();
}

/** @param {Session} session */
async function turnOn(session) {
  if ((await Notification.requestPermission()) !== "granted") throw new Error(BLOCKED);
  await serviceWorker();
  remember("notify", true);
  redraw();
  await watchTurns(session);
  toast(
    isPushed
      ? "You will be notified of your turns, even with this site closed."
      : "You will be notified of your turns while this site is open in a tab.",
  );
}

/** The browser keeps its subscription, which its other players may share. @param {Session} session */
export async function stopNotifying(session) {
  if (!recall("notify")) return;
  if (session.welcome.guest) await session.request({ type: "set_push", subscription: null });
  remember("notify", null);
  redraw();
}

/** @param {Session} session */
export function notificationButton(session) {
  if (!isOffered() || !session.welcome.guest) return nothing;
  const [label, act] = isOn()
    ? ["Stop notifying me", stopNotifying]
    : ["Notify me of my turns", turnOn];
  return html`
    <button class="small notify unprinted" @click=${() => attempt(act(session))}>${icon("bell")} ${label}</button>`;
}

/** The button, until they are on. @param {Session} session */
export const notificationOffer = (session) =>
  isOffered() && !isOn() && Notification.permission !== "denied"
    ? notificationButton(session)
    : nothing;
