// What tournaments and campaigns have in common: an organiser, entrants with links, and battles.
// Like web/types.js it is no module, so the type checker knows its names in every file.

/** @typedef {"tournament" | "campaign"} HostKind */
/** @typedef {{number: number, name: string, guest: string}} HostEntrant */
/**
 * @typedef {{kind: string, title: string, ruleset: string, status: "open" | "running" | "ended",
 *   entrants: Record<string, HostEntrant>, matches: Record<string, Json>,
 *   outcome?: Outcome | null}} HostView
 */
/** @typedef {{number: number, time: number, lines: string[], events: Json[]}} HostRecord */

/** @typedef {{referee: string, sign_up: string, entrants: {seat: number, code: string}[]}} Codes */
/**
 * @typedef {{log: string, role: "organiser" | "referee" | "entrant" | "spectator",
 *   entrant?: number | null, code?: string | null, may_sign_up: boolean,
 *   codes?: Codes | null}} Admitted
 */
/** @typedef {import("web/hosted/user.js").User} HostUser */
/** @typedef {[isOffered: unknown, label: string, act: () => Promise<unknown>, look?: string]} Action */
