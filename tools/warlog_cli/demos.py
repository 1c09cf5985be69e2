"""`demo`, and what the demos of a tournament and a campaign share with it."""

import sys
from collections.abc import Callable, Coroutine
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warlog_cli import console
from warlog_cli.console import AsJson

if TYPE_CHECKING:
    from warlog_lab.demos.battle import Demo

Seed = Annotated[int | None, typer.Option(help="Makes it repeatable.")]
OwnServer = Annotated[
    str | None, typer.Option(metavar="URL", help="Use this server, not a temporary one.")
]


def run_and_verify(
    play: Callable[[], Coroutine[object, object, "Demo"]],
    out: Path,
    *,
    is_seeded_elsewhere: bool,
    as_json: bool,
) -> None:
    """Play it, then save and verify its file."""
    import logging

    from warlog_cli.logs import report_on
    from warlog_server.diagnostics import configure_logging

    console.check_writable(out)
    if is_seeded_elsewhere:
        console.note("The seed fixes the bots and their entropy, but not another server's dice.")
    configure_logging(logging.ERROR)
    # A bot may print.
    with redirect_stdout(sys.stderr):
        played = console.run_online(play())
    console.save(out, played.file)
    report_on([out], played.key, None, as_json)


def demo(
    ruleset: console.Ruleset = console.DEFAULT_RULESET,
    seed: Seed = None,
    out: Annotated[Path, typer.Option(help="Where the log is saved.")] = Path("demo.warlog"),
    server: OwnServer = None,
    password: console.Password = None,
    scenario: console.Scenario = None,
    table: console.Map = None,
    pack: console.Pack = None,
    option: console.BattleOptions = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(
            help="A house bot or your own module:function, once for each seat. "
            "[default: the game's usual one]"
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Let bots fight, then save and verify the log."""
    from warlog_lab.demos.battle import run_demo

    options = console.battle_options(option, pack, map=table, scenario=scenario)
    bots = bot or []
    run_and_verify(
        lambda: run_demo(ruleset, options, bots, seed, server, console.note, password),
        out,
        is_seeded_elsewhere=server is not None and seed is not None,
        as_json=as_json,
    )
