"""`warlog tournament`."""

import typer

from warlog_cli.tournament import common, create, entrants, reports, rosters, rounds

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Run, play in or watch a tournament."
)
for command in (
    *(create.create, create.demo),
    *(reports.show, reports.pairings, reports.standings, reports.bracket, reports.watch),
    *(reports.export, entrants.sign_up, rosters.roster),
    *(rosters.check_roster, entrants.enter, entrants.amend, entrants.check_in, entrants.army),
    *(entrants.withdraw, entrants.play, rounds.pair, rounds.pair_by_hand, rounds.unpair),
    *(rounds.begin, rounds.rounds, rounds.result, rounds.correct, rounds.adjust),
    *(rounds.pause, rounds.resume, rounds.give_time, rounds.dispute, rounds.rule),
    *(rounds.finish, entrants.disqualify, entrants.sit_out, entrants.cancel_sit_out),
):
    app.command()(command)
common.shared.add_to(app)
