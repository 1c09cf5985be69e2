"""Answering for the rolls of a player who is away.

It only follows battles. Following takes no seat and no key, and makes no move: it answers, and
pledges afresh, just where the seat's key is this client's already.
"""

import asyncio
from collections.abc import Callable, Sequence

from warlog_client import Battle, Client, Invitation, Refused, WarlogError

Tell = Callable[[str], None]


async def witness(client: Client, named: Sequence[Invitation], tell: Tell) -> None:
    """With none named, every battle of this guest's. It returns once no more can come."""
    hosts = {link.log for link in named if link.kind != "battle"}
    battles = dict.fromkeys(link.log for link in named if link.kind == "battle")
    for log in battles:
        await client.leave(seen := await client.watch(log, start=None))
        if not _is_seated(seen):
            raise Refused("not_seated", f"{client.server.name} has no seat in {log}.")
    tell(f"Witnessing for {client.server.name}, whose key's fingerprint is {client.fingerprint}.")
    tasks = {log: asyncio.create_task(_attend(client, log, tell)) for log in battles}
    try:
        if named and not hosts:
            if errors := [error for error in await asyncio.gather(*tasks.values()) if error]:
                raise errors[0]
            return
        async for listing in client.feed():
            summary, log = listing.summary, listing.log
            is_own = client.server.guest in [seat.guest for seat in summary.seats]
            is_wanted = summary.outcome is None and (not named or summary.terms.host in hosts)
            if is_own and is_wanted and (log not in tasks or tasks[log].done()):
                tasks[log] = asyncio.create_task(_attend(client, log, tell))
    finally:
        for task in tasks.values():
            task.cancel()


def _is_seated(battle: Battle) -> bool:
    return battle.seat is not None and battle.seat >= 0


async def _attend(client: Client, log: str, tell: Tell) -> WarlogError | None:
    """It gives any error, since one battle's trouble must not leave the others unanswered."""
    try:
        while _is_seated(battle := await client.watch(log, away=True)):
            try:
                await _report(client, battle, lambda line: tell(f"{log}: {line}"))
                break
            except WarlogError as error:
                # As after a restore, when following afresh logs the proof.
                tell(f"{log}: {error}")
                await asyncio.sleep(1)
        await client.leave(battle)
    except WarlogError as error:
        tell(f"{log}: not witnessing. {error}")
        return error
    return None


async def _report(client: Client, battle: Battle, tell: Tell) -> None:
    def standing() -> str:
        key = battle.players[battle.seat or 0].key
        if key is None:
            return "your seat has no key, so there is nothing to answer until you play."
        return "witnessing." if key == client.key else "not witnessing: another key has your seat."

    told, warned = "", 0

    def is_news() -> object:
        return battle.view.outcome or standing() != told or battle.warnings[warned:]

    while await battle.until(is_news):
        for line in battle.warnings[warned:]:
            tell(f"WARNING: {line.text}")
        warned = len(battle.warnings)
        if (outcome := battle.view.outcome) is not None:
            for text in (outcome.text, *battle.player_lines):
                tell(text)
            return
        if standing() != told:
            tell(told := standing())
