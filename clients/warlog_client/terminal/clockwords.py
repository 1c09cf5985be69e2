"""Clocks, offers and disputes in words, and the commands typed for them."""

import re

from warlog_client.errors import Refused
from warlog_engine.table.clocks import run_down
from warlog_engine.text import duration
from warlog_engine.view import REFEREE, SIDE_NAMES, View
from warlog_engine.vocabulary import Json

HINT = "/draw, /decline, /pause, /resume, /dispute roll N why, /bots"

_TYPED: dict[str, Json] = {
    "/draw": {"type": "offer", "what": "draw"},
    "/pause": {"type": "offer", "what": "pause"},
    "/decline": {"type": "decline"},
    "/resume": {"type": "resume"},
}


def countdown(milliseconds: int) -> str:
    minutes, seconds = divmod(-(-milliseconds // 1000), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 24:
        return f"{hours // 24}d {hours % 24}h"
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def situation(view: View, now: int) -> list[str]:
    lines = []
    if view.clocks is not None:
        clocks = run_down(view.clocks, now)
        left = {one.seat: one.left for one in clocks.owing}
        for number, seat in enumerate(view.seats):
            times = [countdown(clocks.banks[number])] if clocks.banks else []
            if (decision := left.get(number)) is not None:
                times.append(f"{countdown(decision)} to decide")
            lines += [f"{SIDE_NAMES[seat.side]} {', '.join(times)}"] * bool(times)
        if clocks.limit is not None:
            lines.append(f"Time is called in {countdown(clocks.limit)}")
    elif view.status == "open" and view.terms.clock.words:
        lines.append(f"Clock: {view.terms.clock.words}")
    if view.holds:
        lines.append(f"PAUSED ({', '.join(view.holds)})")
    if (offer := view.offer) is not None:
        side = SIDE_NAMES[offer.sides[0]]
        lines.append(f"{side} offers a {offer.what}: type /{offer.what} or /decline in the chat")
    if view.terms.delay and view.outcome is None:
        lines.append(f"Spectators are {duration(view.terms.delay)} behind")
    return lines


def typed_command(text: str, seat: int | None) -> Json:
    """Chat, or from the referee narration, unless it begins with a slash."""
    if not (words := text.strip()).startswith("/"):
        return {"type": "narrate" if seat == REFEREE else "chat", "text": text}
    if words.lower() == "/bots":
        return {"type": "seat_bot", "bot": "sensible"}
    if found := re.fullmatch(r"(?i)/dispute +(roll|record) +(\d{1,9})[ :,]+(.+)", words):
        return {"type": "dispute", found[1].lower(): int(found[2]), "reason": found[3]}
    if words.lower() in _TYPED:
        return _TYPED[words.lower()]
    raise Refused("unknown_command", f"Try {HINT}.")
