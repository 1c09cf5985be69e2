// Who is to sit where in a new battle: its maker, friends and bots.

import { select } from "web/ui/fields.js";
import { seatName } from "web/ui/sides.js";
import { nothing } from "web/vendor/libraries.js";

const FRIEND = "";

/** A seat's side and its turn there, which outlast a change in how many play.
 * @param {Seat[]} seats @param {number} seat */
function placeOf(seats, seat) {
  const { side } = seats[seat];
  return `${side}.${seats.slice(0, seat).filter((other) => other.side === side).length}`;
}

export class Seating {
  /** With none, its maker is the referee. @type {string | null} */
  #place = "0.0";
  /** By place, where it is not the usual opponent. @type {Map<string, string>} */
  #sitters = new Map();
  /** A bot, or FRIEND. */
  #opponent = FRIEND;
  #bots;

  /** @param {string[]} bots */
  constructor(bots) {
    this.#bots = bots;
  }

  /** As in an earlier battle. @param {Seat[]} seats @param {string | null} guest the maker */
  repeat(seats, guest) {
    this.#place = null;
    for (const [seat, sitter] of seats.entries()) {
      if (sitter.guest === guest) this.#place = placeOf(seats, seat);
      else this.#sitters.set(placeOf(seats, seat), sitter.bot || FRIEND);
    }
    this.#opponent = seats.find(({ bot }) => bot)?.bot ?? FRIEND;
  }

  /** As plain data, for the next form. */
  get settings() {
    return { place: this.#place, sitters: [...this.#sitters], opponent: this.#opponent };
  }

  set settings({ place, sitters, opponent }) {
    /** @param {string} sitter */
    const known = (sitter) => (this.#bots.includes(sitter) ? sitter : FRIEND);
    this.#place = place;
    this.#sitters = new Map(sitters.map(([where, sitter]) => [where, known(sitter)]));
    this.#opponent = known(opponent);
  }

  /** The maker's. If that is gone, the first of its side, or of all. @param {Seat[]} seats */
  own(seats) {
    if (this.#place === null) return null;
    const places = seats.map((_, seat) => placeOf(seats, seat));
    const wanted = [this.#place, this.#place.replace(/\d+$/, "0")];
    return wanted.map((place) => places.indexOf(place)).find((seat) => seat >= 0) ?? 0;
  }

  /** By seat. @param {Seat[]} seats */
  bots(seats) {
    const own = this.own(seats);
    return seats.map((_, seat) => (seat === own ? null : this.#sitter(seats, seat) || null));
  }

  /** @param {Seat[]} seats */
  #hasOneOpponent(seats) {
    return this.#place !== null && seats.length === 2;
  }

  /** @param {Seat[]} seats @param {number} seat */
  #sitter(seats, seat) {
    if (this.#hasOneOpponent(seats)) return this.#opponent;
    // House bots give no entropy, so a referee's battle needs a guest.
    const usual = this.#place === null && seat === 0 ? FRIEND : this.#opponent;
    return this.#sitters.get(placeOf(seats, seat)) ?? usual;
  }

  /** They go in a `.fields` grid. @param {Seat[]} seats */
  fields(seats) {
    const [own, isDuel] = [this.own(seats), this.#hasOneOpponent(seats)];
    /** @type {[string, string][]} */
    const sitters = this.#bots.map((bot) => [bot, `A bot: ${bot}`]);
    sitters.unshift([FRIEND, "A friend"]);
    const others = seats.map((_, seat) => {
      const label = isDuel ? "Opponent" : seatName(seats, seat);
      /** @param {string} sitter */
      const give = (sitter) => {
        if (isDuel) this.#opponent = sitter;
        else this.#sitters.set(placeOf(seats, seat), sitter);
      };
      return seat === own ? nothing : select(label, sitters, this.#sitter(seats, seat), give);
    });
    /** @type {[number | null, string][]} */
    const places = seats.map((_, seat) => [seat, seatName(seats, seat)]);
    const mine = select("I play", [...places, [null, "I am the referee"]], own, (seat) => {
      this.#place = seat === null ? null : placeOf(seats, seat);
    });
    return [mine, others];
  }
}
