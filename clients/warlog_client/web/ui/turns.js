// Whom a listed battle waits for, in words.
import { REFEREE } from "web/ui/sides.js";
import { timeLeft } from "web/ui/time.js";
import { html } from "web/vendor/libraries.js";

const WORDS = {
  move: ["Your turn", "to move"],
  roll: ["A roll waits for you", "to witness a roll"],
  arrive: ["Your table is ready", "to come to the table"],
};

/** @param {Listing} listing */
export const yourTurn = ({ turns }) => turns?.find((turn) => turn.is_yours);

/** @param {Turn} turn */
export const callFor = ({ kind }) => WORDS[kind][0];

/** The reader's own first. @param {Listing} listing @param {number} now */
export const turnLines = ({ turns = [], summary }, now) =>
  turns
    .toSorted((one, other) => Number(other.is_yours) - Number(one.is_yours))
    .map(({ seat, kind, deadline, is_yours: isYours }) => {
      const left = deadline ? `, ${timeLeft(deadline - now)} left` : "";
      const name = seat === REFEREE ? "The referee" : summary.seats[seat].name;
      return isYours
        ? html`<small class="whose-turn yours">${WORDS[kind][0]}${left}</small>`
        : html`<small class="whose-turn"><bdi>${name}</bdi> ${WORDS[kind][1]}${left}</small>`;
    });
