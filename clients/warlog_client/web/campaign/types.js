// A campaign on the wire (docs/protocol.md). A null field and an absent one mean the same.

/** @import {LiveHost} from "web/hosted/live.js" */
/** @import {Visitor as AnyVisitor} from "web/hosted/visitor.js" */

/** @typedef {{number: number, name: string, guest: string}} Entrant */
/**
 * @typedef {{id: number, kind: string, name: string, owner: number,
 *   cells: [string, number | string][], absence: string, is_gone: boolean, match: number,
 *   lent_to: number, place?: Cell | null}} Sheet
 */
/**
 * @typedef {{number: number, ground: string, players: number[], parties: number[][],
 *   status: "offered" | "fighting" | "fought" | "off", battle: string, hash: string,
 *   result: string, dispute: string}} Match
 */
/**
 * @typedef {{record: number, sheet: number, text: string, by: string, reason: string,
 *   battle: string, battle_record: number, is_by_hand: boolean}} Entry
 */
/**
 * @typedef {{type: string, label: string, text: string, blanks: Blank[],
 *   who: "entrant" | "organiser"}} Deed
 */
/**
 * @typedef {{kind: string, title: string, ruleset: string, status: "open" | "running" | "ended",
 *   settings: {rules?: Json, options?: Json, clock?: TimeControl, delay?: number}, deeds: Deed[],
 *   correctable: Record<string, string[]>, entrants: Record<string, Entrant>,
 *   sheets: Record<string, Sheet>, matches: Record<string, Match>, history: Record<string, Entry>,
 *   outcome?: Outcome | null}} CampaignView
 */

/** @typedef {LiveHost<CampaignView>} LiveCampaign */
/** @typedef {AnyVisitor<CampaignView>} Visitor */

export {};
