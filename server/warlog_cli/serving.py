"""`serve` and `demo`."""

from pathlib import Path
from typing import Annotated

import typer

from warlog_cli import console
from warlog_cli.console import AsJson, BadInput


def serve(
    host: Annotated[str, typer.Option(envvar="WARLOG_HOST")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(envvar="WARLOG_PORT", min=0, max=65535, help="0 picks a free one.")
    ] = 8765,
    data: Annotated[
        Path, typer.Option(envvar="WARLOG_DATA", help="The folder for battles and the signing key.")
    ] = Path("warlog-data"),
    origin: Annotated[
        list[str] | None,
        typer.Option(
            envvar="WARLOG_ORIGIN", help="A web origin to allow besides the server's own."
        ),
    ] = None,
    log_json: Annotated[
        bool, typer.Option("--log-json", envvar="WARLOG_LOG_JSON", help="Log as JSON lines.")
    ] = False,
) -> None:
    """Run a server until it is interrupted."""
    from warlog_server import app
    from warlog_server.settings import Settings

    def announce(server: app.Server) -> None:
        console.say(
            [
                f"warlog is listening on {server.url}",
                f"Signing key: {server.signer.public_key}",
                f"To play: warlog play --server {server.url}",
            ]
        )

    app.configure_logging(as_json=log_json)
    settings = Settings(host=host, port=port, data=data, origins=tuple(origin or ()))
    try:
        app.run(app.serve_until_signalled(settings, announce))
    except app.CannotStart as error:
        raise BadInput(str(error)) from error


def demo(
    ruleset: console.Ruleset = "damn",
    seed: Annotated[int | None, typer.Option(help="Makes the battle repeatable.")] = None,
    out: Annotated[Path, typer.Option(help="Where the log is saved.")] = Path("demo.warlog"),
    server: Annotated[
        str | None, typer.Option(help="Use this server, not a temporary one.")
    ] = None,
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
    from warlog_server.app import configure_logging
    from warlog_server.demo import run_demo

    if out.is_dir() or not out.parent.is_dir():
        raise BadInput(f"Cannot write {out}: give a file name in a folder that exists.")
    if server is not None and seed is not None:
        console.note("The seed fixes the bots and their entropy, but not another server's dice.")
    configure_logging(logging.ERROR)
    options = console.battle_options(option, map=table, scenario=scenario)
    fought = console.run_online(
        run_demo(ruleset, options, bot or ["sensible"], seed, server, console.note)
    )
    console.save(out, fought.file)
    report_on([out], fought.key, None, as_json)
