// What each kind is called, and what its links and files are.

/** `entry` is the verb for coming in, at the stages in `entryAt`. */
export const KINDS = {
  tournament: {
    heading: "Tournaments",
    blurb: "Swiss, round robin, knockout or double elimination, here or on real tables.",
    invitation: "Organise a tournament",
    member: "entrant",
    entry: "Sign up",
    entryAt: ["open"],
    review: "Results",
    signUpLink: "Anyone who has it can enter, until the start.",
    refereeLink: "Its holders can rule on disputes, enter results and give time.",
    files: [
      ["standings.csv", "Standings, as CSV"],
      ["matches.csv", "Matches, as CSV"],
      ["results.json", "Results, as JSON"],
    ],
  },
  campaign: {
    heading: "Campaigns",
    blurb: "A linked series of battles, with sheets that keep themselves.",
    invitation: "Start a campaign",
    member: "player",
    entry: "Join",
    entryAt: ["open", "running"],
    review: "History",
    signUpLink: "Anyone who has it can join, at any time.",
    refereeLink: "Its holders can rule on disputes at the tables.",
    files: [
      ["sheets.html", "Sheets, as a page to print"],
      ["sheets.csv", "Sheets, as CSV"],
      ["history.csv", "History, as CSV"],
    ],
  },
};
