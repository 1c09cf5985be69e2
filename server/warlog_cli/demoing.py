"""`demo`."""

from pathlib import Path
from typing import Annotated

import typer

from warlog_cli import console
from warlog_cli.console import AsJson


def demo(
    ruleset: console.Ruleset = "damn",
    seed: Annotated[int | None, typer.Option(help="Makes the battle repeatable.")] = None,
    out: Annotated[Path, typer.Option(help="Where the log is saved.")] = Path("demo.warlog"),
    server: Annotated[
        str | None, typer.Option(help="Use this server, not a temporary one.")
    ] = None,
    password: console.Password = None,
    scenario: console.Scenario = None,
    table: console.Map = None,
    option: console.BattleOptions = None,
    bot: Annotated[
        list[str] | None, typer.Option(help="A bot, once for each seat. [default: sensible]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Let bots fight, then save and verify the log."""
    import logging

    from warlog_cli.checking import report_on
    from warlog_server.demo import run_demo
    from warlog_server.diagnostics import configure_logging

    console.check_writable(out)
    if server is not None and seed is not None:
        console.note("The seed fixes the bots and their entropy, but not another server's dice.")
    configure_logging(logging.ERROR)
    options = console.battle_options(option, map=table, scenario=scenario)
    fought = console.run_online(
        run_demo(ruleset, options, bot or ["sensible"], seed, server, console.note, password)
    )
    console.save(out, fought.file)
    report_on([out], fought.key, None, as_json)
