"""The commands, and the one place where failures become exit codes."""

import io
import sys
from typing import Annotated

import typer

from warlog_cli import (
    campaign,
    checking,
    console,
    demoing,
    listing,
    odds,
    operating,
    playing,
    reference,
    simulating,
    tournament,
)
from warlog_engine import __version__

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(operating.serve)
app.command()(demoing.demo)
app.command()(playing.play)
app.command()(playing.watch)
listing.add_to(app, "battle")
app.command()(playing.feed)
app.command()(playing.export)
app.command()(checking.verify)
app.command()(checking.audit)
app.command()(checking.replay)
app.command()(operating.backup)
app.command()(operating.restore)
app.command()(reference.catalog)
app.command()(simulating.simulate)
app.add_typer(tournament.app, name="tournament")
app.add_typer(campaign.app, name="campaign")
app.add_typer(odds.app, name="odds")
app.add_typer(reference.army, name="army")
app.add_typer(reference.scenario, name="scenario")


def _show_version(wanted: bool) -> None:
    if wanted:
        console.say([f"warlog {__version__}"])
        raise typer.Exit


@app.callback()
def warlog(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Tabletop battles that lose no move, and whose every die can be checked."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        code = typer.main.get_command(app).main(standalone_mode=False)
    except console.BadInput as error:
        for line in error.args:
            console.note(line)
        code = 2
    except OSError as error:
        console.note(str(error))
        code = 2
    except typer.TyperException as error:
        for line in error.format_message().splitlines():
            console.note(line)
        code = 2
    except (typer.Abort, KeyboardInterrupt):
        code = 130
    sys.exit(code)
