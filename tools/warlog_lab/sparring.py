"""A battle against a bot of the user's own, which no server but their own may be told to run."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple

import structlog
from structlog.typing import EventDict

from warlog_client import Battle, Client, connect
from warlog_client.terminal.app import show
from warlog_engine.registry import added_bots
from warlog_lab.bots import find_bots, own_bot
from warlog_lab.demos.battle import temporary_server


class Sparred(NamedTuple):
    battle: Battle
    file: bytes
    problems: list[str]
    """Why the default answer was given for the bot, each time that it was."""


async def spar(
    ruleset: str,
    bot: str,
    name: str,
    enter: Callable[[Client], Awaitable[Battle]],
    army: Path | None,
) -> Sparred:
    """In the terminal, with the bot as a house bot of a temporary server."""
    find_bots(ruleset, [bot])
    added_bots(ruleset)[bot], problems = own_bot(bot), []

    def keep(_: object, __: str, event: EventDict) -> EventDict:
        if "bot" in event:
            problems.append(event["problem"])
        # The server's log would be written over the screen.
        raise structlog.DropEvent

    structlog.configure(processors=[keep])
    async with temporary_server(None) as server, connect(server.url, name=name) as client:
        entered = await enter(client)
        battle = await show(client, entered, army) or entered
        return Sparred(battle, await client.download(battle.id), problems)
