"""`warlog tournament`."""

import typer

from warlog_cli.tournament import common, entrants, founding, looking, rosters, running

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Run, play in or watch a tournament."
)
for command in (
    *(founding.create, founding.demo),
    *(looking.show, looking.pairings, looking.standings, looking.bracket, looking.watch),
    *(looking.export, entrants.sign_up, rosters.roster),
    *(rosters.check_roster, entrants.enter, entrants.amend, entrants.check_in, entrants.army),
    *(entrants.withdraw, entrants.play, running.pair, running.pair_by_hand, running.unpair),
    *(running.begin, running.rounds, running.result, running.correct, running.adjust),
    *(running.pause, running.resume, running.give_time, running.dispute, running.rule),
    *(running.finish, entrants.disqualify, entrants.sit_out, entrants.cancel_sit_out),
):
    app.command()(command)
common.shared.add_to(app)
