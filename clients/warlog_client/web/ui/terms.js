// What a battle is fought under, in words.

import { factList } from "web/ui/figures.js";
import { ruleLink } from "web/ui/rules.js";
import { duration } from "web/ui/time.js";
import { html } from "web/vendor/libraries.js";

export const WITNESS_REQUIRED =
  "Each roll waits for every player, on their own clock, so keep the page open.";

/** @param {number | undefined} seconds @param {(length: string) => string} tell */
const given = (seconds, tell) => (seconds ? tell(duration(seconds)) : "");

/** The tournament or campaign that opened a battle, if one did. @param {Terms} [terms] */
export function hostOf(terms) {
  const log = terms?.tournament || terms?.campaign;
  /** @type {"tournament" | "campaign"} */
  const kind = terms?.tournament ? "tournament" : "campaign";
  return log ? { kind, log, path: `/${kind}s/${log}` } : undefined;
}

/** A tournament's or campaign's referees only rule. @param {Terms} [terms] */
export const hasOwnReferee = (terms) => !!terms?.referee && !hostOf(terms);

/** @param {Terms} [terms] */
export const refereeNotice = (terms) =>
  html`<bdi>${terms?.referee}</bdi>${hasOwnReferee(terms) ? ", who sees everything and can change the table." : ""}`;

/** @param {{terms?: Terms, pack?: Json | null}} view */
export function termsList({ terms = {}, pack }) {
  const { bank, increment, decision, limit } = terms.clock ?? {};
  const added = given(increment, (time) => `, plus ${time} a decision`);
  const facts = [
    ["Rated", terms.rated && "The queue paired it, so its result counts on the ladder."],
    [
      "Homebrew",
      pack && html`It has the pack <bdi>${ruleLink("pack", pack.name)}</bdi>, and is not rated.`,
    ],
    ["Clock", given(bank, (time) => `${time} each${added}. Whoever runs out loses.`)],
    ["Decisions", given(decision, (time) => `${time} each, and then the default is given.`)],
    ["Time limit", given(limit, (time) => `After ${time}, the round under way is the last.`)],
    ["Witnesses", terms.witness === "required" && WITNESS_REQUIRED],
    ["Referee", terms.referee && refereeNotice(terms)],
    ["Spectators", given(terms.delay, (time) => `Held ${time} behind.`)],
  ];
  return factList(facts, "terms");
}
