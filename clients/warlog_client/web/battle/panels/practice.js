// Playing on from a position of a finished battle, against a bot.

import { randomHex } from "web/proof/bytes.js";
import { plainName } from "web/site/guided.js";
import { bound, select } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { isOut, seatName } from "web/ui/sides.js";
import { html } from "web/vendor/libraries.js";

/** @import {LiveBattle} from "web/battle/model/live.js" */

/** @param {LiveBattle} live @param {number} record */
export function tryFromHere(live, record) {
  const { session, history } = live;
  const isLast = record === history.number;
  const view = history.viewAt(record - Number(isLast));
  /** @type {[number, string][]} */
  const seats = [...view.seats.keys()]
    .filter((seat) => !isOut(view, seat))
    .map((seat) => [seat, seatName(view.seats, seat)]);
  const bots = session.welcome.rulesets.find(({ id }) => id === view.ruleset)?.bots ?? [];
  const likely = [live.seat, view.prompts[0]?.seat, seats[0][0]];
  const chosen = {
    seat: likely.find((one) => seats.some(([seat]) => seat === one)),
    bot: bots[bots.length - 1],
  };
  const id = randomHex(12);
  return ask({
    title: "Try it from here",
    yes: "Start the practice",
    body: () => html`
      <p>Play on from ${isLast ? "just before the last move" : `record ${record}`} in a practice battle, with new dice. This battle stays as it is.</p>
      ${select("Your side", seats, ...bound(chosen, "seat"))}
      ${select(
        "Against",
        bots.map((bot) => [bot, `House bot (${bot})`]),
        ...bound(chosen, "bot"),
      )}`,
    act: async () => {
      await session.enrol(plainName());
      location.assign(`/battles/${await live.practice({ id, record, ...chosen })}`);
    },
  });
}
