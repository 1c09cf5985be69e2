import { counted } from "web/ui/words.js";

export const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
/** @type {[number, string][]} */
export const UNITS = [
  [DAY, "day"],
  [HOUR, "hour"],
  [MINUTE, "minute"],
  [1, "second"],
];

/** Days, hours, minutes and seconds. @param {number} seconds */
const split = (seconds) =>
  UNITS.map(([length], index) =>
    Math.floor((index ? seconds % UNITS[index - 1][0] : seconds) / length),
  );

/** It shows 0:00 only once the time is up. @param {number} milliseconds */
export function countdown(milliseconds) {
  const [days, hours, minutes, seconds] = split(Math.max(0, Math.ceil(milliseconds / 1000)));
  const padded = (/** @type {number} */ count) => String(count).padStart(2, "0");
  if (days) return `${days}d ${hours}h`;
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds)}`;
}

/** Rounded down, for what is drawn only now and then. @param {number} milliseconds */
export function timeLeft(milliseconds) {
  const [days, hours, minutes] = split(Math.max(0, milliseconds / 1000));
  if (days) return `${days}d ${hours}h`;
  if (hours) return `${hours}h ${minutes}m`;
  return minutes ? `${minutes} min` : "under a minute";
}

/** @param {number} seconds */
export function duration(seconds) {
  const parts = split(Math.round(seconds)).map(
    (count, at) => count && counted(count, UNITS[at][1]),
  );
  return parts.filter(Boolean).join(" ") || "0 seconds";
}

/** In this browser's zone, which it names. @param {number} time */
export const dayAndTime = (time) =>
  new Date(time).toLocaleString(undefined, {
    weekday: "short",
    day: "numeric",
    month: "short",
    year: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });
