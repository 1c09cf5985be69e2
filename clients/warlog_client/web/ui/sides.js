// Seats and sides: their numbers, names and marks.
import { html } from "web/vendor/libraries.js";

export const SIDES = ["Red", "Blue", "Green", "Gold", "Neutral"];
/** The side of pieces and dice that are no player's. */
export const NEUTRAL = 4;
/** It stands for the seat in a prompt that is the referee's. */
export const REFEREE = -1;

/** @param {{seats: Seat[]}} view @param {number | null | undefined} seat */
export const sideOf = ({ seats }, seat) => seats[seat ?? REFEREE]?.side ?? NEUTRAL;

/** With three or four sides, the rest play on without it. @param {View} view @param {number | null} seat */
export const isOut = (view, seat) => !!view.out?.includes(sideOf(view, seat));

/** Its role if it has one, or else its colour. @param {Seat} seat */
export const partOf = ({ role, side }) => role || SIDES[side];

/** Its part, and its number among team-mates if it has any. @param {Seat[]} seats @param {number} seat */
export function seatName(seats, seat) {
  const team = seats.filter(({ side }) => side === seats[seat].side);
  return partOf(seats[seat]) + (team.length > 1 ? ` ${team.indexOf(seats[seat]) + 1}` : "");
}

/** @param {Seat} seat */
export const isFree = (seat) => !seat.guest && !seat.bot;

/** A side's shape and colour, as its pieces have them. @param {number} side */
export const sideMark = (side) =>
  html`<span class="side-mark side-${side}" role="img" aria-label=${SIDES[side]}></span>`;

/** One that has no Health at all cannot fall. @param {Piece} piece */
export const isStanding = ({ health, max_health: most, absence }) =>
  (health > 0 || !most) && absence !== "removed";

/** Those still standing, to choose among. @param {{pieces: Record<string, Piece>}} view
 * @param {(piece: Piece) => boolean} [fits] @returns {[string, string][]} */
export const pieceChoices = ({ pieces }, fits = () => true) =>
  Object.entries(pieces)
    .filter(([, piece]) => isStanding(piece) && fits(piece))
    .map(([id, one]) => [id, `${one.name} (${SIDES[one.side]}), ${one.health}/${one.max_health}`]);
