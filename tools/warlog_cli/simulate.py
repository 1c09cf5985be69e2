"""`simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from warlog_cli import console
from warlog_cli.console import AsJson, BadInput

_CONTENDER = "A list's file or name, or a group of lists that the game knows, such as a faction."


def simulate(
    first: Annotated[str, typer.Argument(metavar="FIRST", help=_CONTENDER)],
    second: Annotated[str, typer.Argument(metavar="SECOND", help="The same.")],
    ruleset: console.Ruleset = console.DEFAULT_RULESET,
    games: Annotated[int, typer.Option(min=1, max=100_000)] = 100,
    seed: Annotated[int | None, typer.Option(help="[default: a new one, which is shown]")] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=256, help="[default: every core]")
    ] = None,
    bot: Annotated[
        list[str] | None, typer.Option(help="For both, or once for each. [default: sensible]")
    ] = None,
    table: console.Map = None,
    pack: console.Pack = None,
    option: console.BattleOptions = None,
    out: Annotated[
        list[Path] | None, typer.Option(help="Also save a .json, a .csv, or an .html with charts.")
    ] = None,
    save: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Save that game as game-SEED-N.warlog.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Let bots fight many battles, and compare two armies."""
    import secrets
    from concurrent.futures import BrokenExecutor

    from rich.console import Console
    from rich.progress import track

    from warlog_client import Refused
    from warlog_lab.simulation import parallel, reports
    from warlog_lab.simulation.findings import findings
    from warlog_lab.simulation.games import design, play

    bots, seed = bot or ["sensible"], secrets.randbelow(10**6) if seed is None else seed
    _check(bots, games, out or [], save or [])
    texts = console.id_or_text(first), console.id_or_text(second)
    options = console.battle_options(option, pack, map=table)
    try:
        experiment = design(ruleset, texts, options, (bots[0], bots[-1]), seed)
    except Refused as refusal:
        raise console.bad_input(refusal) from refusal
    shown = Console(stderr=True)
    played = parallel.games(experiment, games, workers or parallel.cores())
    bar = track(
        played, "Fighting", games, console=shown, transient=True, disable=not shown.is_terminal
    )
    try:
        found = findings(experiment, bar)
    except BrokenExecutor as error:
        raise BadInput("A worker died, perhaps for lack of memory. Try fewer --workers.") from error
    for path in out or ():
        console.save(path, reports.WRITERS[path.suffix.lower()](found))
    for number in save or ():
        path = Path(f"game-{seed}-{number}.warlog")
        console.save(path, play(experiment, number, keeps_log=True).log)
        console.note(f"Saved {path}.")
    console.report(found, reports.as_text(found), as_json)


def _check(bots: list[str], games: int, out: list[Path], save: list[int]) -> None:
    from warlog_lab.simulation.reports import WRITERS

    if len(bots) > 2:
        raise BadInput("Give one --bot for both armies, or one for each.")
    if missing := [number for number in save if not 1 <= number <= games]:
        raise BadInput(f"There is no game {missing[0]}: they are numbered from 1 to {games}.")
    for path in out:
        console.check_writable(path)
        if path.suffix.lower() not in WRITERS:
            raise BadInput(f"Name a .json, .csv or .html file, not {path}.")
