// A tournament on the wire (docs/protocol.md). A null field and an absent one mean the same.

/** @import {LiveHost} from "web/hosted/live.js" */
/** @import {Visitor as AnyVisitor} from "web/hosted/visitor.js" */

/** @typedef {"swiss" | "round_robin" | "knockout"} Format */
/** @typedef {"buchholz" | "sonneborn_berger" | "head_to_head" | "margin"} TieBreak */
/** @typedef {"first" | "second" | "draw" | "neither"} Winner */

/** @typedef {{win: number, draw: number, loss: number, bye?: number | null}} Points */
/**
 * @typedef {{title: string, format: Format, rounds?: number | null, cut: number, points: Points,
 *   tiebreaks: TieBreak[], drawn_knockout: "seed" | "scores" | "dice" | "replay",
 *   clock: TimeControl, no_show: number, delay: number, lists: boolean, check_in: boolean,
 *   online: boolean, automatic: boolean, dispute_window: number, capacity: number,
 *   options: Json}} Settings
 */

/** @typedef {{name: string, club?: string, seed?: number | null, mu?: number | null}} Person */
/**
 * @typedef {{number: number, name: string, club: string, seed?: number | null, guest: string,
 *   status: "entered" | "ready" | "absent" | "withdrawn" | "disqualified", has_list: boolean,
 *   army: string, adjustment: number, sit_outs: Leave[]}} Entrant
 */
/** @typedef {{round: number, as_draw: boolean, asks_draw: boolean}} Leave */
/**
 * @typedef {{winner: Winner, is_played: boolean, scores: [number, number], reason: string,
 *   source: "battle" | "bye" | "withdrawal" | "sit_out" | "entered" | "awarded" | "corrected",
 *   through?: number | null}} Result
 */
/**
 * @typedef {{number: number, round: number, table: number, first: number, second?: number | null,
 *   battle: string, arrived: number[], result?: Result | null, hash: string,
 *   is_void: boolean}} Match
 */
/**
 * @typedef {{number: number, format: Format, phase: "pairing" | "draft" | "playing",
 *   field: (number | null)[], tables: (number | null)[]}} Round
 */
/** @typedef {{match: number, dispute: Dispute}} Case */
/**
 * @typedef {{rank?: number | null, entrant: number, points: number, wins: number, draws: number,
 *   losses: number, byes: number, tiebreaks: Partial<Record<TieBreak, number>>, mu: number,
 *   sigma: number}} Standing
 */
/**
 * @typedef {{kind: string, title: string, ruleset: string, status: "open" | "running" | "ended",
 *   settings: Partial<Settings>, planned_rounds: number, entrants: Record<string, Entrant>,
 *   rounds: Record<string, Round>, matches: Record<string, Match>, cases: Record<string, Case>,
 *   standings: Standing[], is_paused: boolean, next?: "pair" | "begin" | "finish" | null,
 *   timer?: Clocks | null, outcome?: Outcome | null, leader?: number | null,
 *   is_closing: boolean}} TournamentView
 */

/** @typedef {LiveHost<TournamentView>} LiveTournament */
/** @typedef {AnyVisitor<TournamentView>} Visitor */

export {};
