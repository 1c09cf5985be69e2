// What tournaments and campaigns have in common: an organiser, entrants with links, and battles.

/** @typedef {"tournament" | "campaign"} Kind */
/** @typedef {"organiser" | "referee" | "entrant" | "spectator"} Role */
/**
 * @typedef {{kind: string, title: string, ruleset: string, status: "open" | "running" | "ended",
 *   entrants: Record<string, {number: number, name: string, guest: string}>,
 *   outcome?: Outcome | null}} HostView
 */

/** @typedef {{referee: string, sign_up: string, entrants: {seat: number, code: string}[]}} Codes */
/**
 * @typedef {{log: string, role: Role, entrant?: number | null, code?: string | null,
 *   may_sign_up: boolean, codes?: Codes | null}} Admitted
 */
/** @typedef {{number: number, time: number, lines: string[], events: Json[]}} Act */

/** Their seat, which is also the name of their link. An entrant's is their number. */
export const ORGANISER = 0;
