// A tournament's links and files.
import { offerDownloads } from "web/hosted/downloads.js";
import { offerLinks } from "web/hosted/links.js";

/** @import {Visitor} from "web/tournament/types.js" */

/** @param {Visitor} visitor */
export const showLinks = (visitor) =>
  offerLinks(visitor, {
    signUp:
      visitor.live.view.status === "open" ? "Anyone who has it can enter, until the start." : "",
    referee: "Its holders can rule on disputes, enter results and give time.",
  });

/** @param {Visitor} visitor */
export const showDownloads = (visitor) =>
  offerDownloads(visitor, [
    ["standings.csv", "Standings, as CSV"],
    ["matches.csv", "Matches, as CSV"],
    ["results.json", "Results, as JSON"],
  ]);
