"""`warlog tournament`."""

from warlog_cli import hosting
from warlog_cli.tournament import create, entrants, reports, rosters, rounds

app = hosting.group(
    "tournament",
    lambda client, link: client.enter(link),
    *(create.create, create.demo),
    *(reports.show, reports.pairings, reports.standings, reports.bracket, reports.watch),
    *(reports.export, entrants.sign_up, rosters.roster),
    *(rosters.check_roster, entrants.enter, entrants.amend, entrants.check_in, entrants.army),
    *(
        entrants.withdraw,
        entrants.play,
        rounds.schedule,
        rounds.pair,
        rounds.pair_by_hand,
        rounds.unpair,
    ),
    *(rounds.begin, rounds.rounds, rounds.result, rounds.correct, rounds.adjust),
    *(rounds.pause, rounds.resume, rounds.give_time, rounds.dispute, rounds.rule),
    *(rounds.finish, entrants.disqualify, entrants.sit_out, entrants.cancel_sit_out),
)
