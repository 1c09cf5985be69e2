"""Reporting, muting and blocking someone at the table, from the chat box."""

import re

from warlog_client import Battle, Client, Refused
from warlog_engine.text.names import Index
from warlog_engine.view import SIDE_NAMES, Seat

_COMMAND = re.compile(r"/(mute|block|unmute|unblock|report)\b *(.*)", re.IGNORECASE)


def _others(battle: Battle) -> dict[int, Seat]:
    return {n: one for n, one in enumerate(battle.view.seats) if one.guest and n != battle.seat}


def guest_at(battle: Battle, typed: str) -> str:
    """By a seat's name or colour. With neither, the one other person there."""
    others = _others(battle)
    if not typed and len(others) == 1:
        return next(iter(others.values())).guest
    named = [one for one in others.values() if typed in (one.name, one.guest)]
    if len(named) == 1:
        return named[0].guest
    index = Index("player", {n: (one.name, SIDE_NAMES[one.side]) for n, one in others.items()})
    if (seat := index.get(typed)) is None:
        raise Refused("unknown_guest", index.complaint(typed))
    return others[seat].guest


async def obey(client: Client, battle: Battle, text: str) -> str | None:
    """Says what it did, or gives None if the text is no such command."""
    if (found := _COMMAND.fullmatch(text.strip())) is None:
        return None
    verb, rest = found[1].lower(), found[2]
    if verb == "report":
        # With only one other person there, a colon is part of the reason.
        is_named = len(_others(battle)) > 1
        name, _, reason = rest.partition(":") if is_named else ("", "", rest)
        await client.report(reason.strip(), battle.link, player=guest_at(battle, name.strip()))
        return "Reported. The operator will see this battle's chat."
    act, told = {
        "mute": (client.mute, "Muted: you will not be shown their chat."),
        "block": (client.block, "Blocked: no chat, no seat at your tables, and no rematch."),
    }.get(verb, (client.unblock, "They are no longer muted or blocked."))
    await act(guest_at(battle, rest))
    return told
