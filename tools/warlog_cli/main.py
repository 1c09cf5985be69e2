"""The commands, and the one place where failures become exit codes."""

import io
import signal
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
app.command()(playing.trust)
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


def _prepare_process() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in a code page that lacks ″ and most names.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) is signal.SIG_DFL:
            # By an exception, so that drafts and temporary folders are removed.
            signal.signal(number, lambda number, _: sys.exit(128 + number))


def main() -> None:
    _prepare_process()
    try:
        command = typer.main.get_command(app)
        code = command.main(standalone_mode=False, windows_expand_args=False)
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
