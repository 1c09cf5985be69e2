// A campaign's links and files.
import { offerDownloads } from "web/hosted/downloads.js";
import { offerLinks } from "web/hosted/links.js";

/** @import {Visitor} from "web/campaign/types.js" */

/** @param {Visitor} visitor */
export const showLinks = (visitor) =>
  offerLinks(visitor, {
    signUp: visitor.live.view.outcome ? "" : "Anyone who has it can join, at any time.",
    referee: "Its holders can rule on disputes at the tables.",
  });

/** @param {Visitor} visitor */
export const showDownloads = (visitor) =>
  offerDownloads(visitor, [
    ["sheets.html", "Sheets, as a page to print"],
    ["sheets.csv", "Sheets, as CSV"],
    ["history.csv", "History, as CSV"],
  ]);
