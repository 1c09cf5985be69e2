"""Clocks, offers and disputes in words."""

from datetime import datetime, timezone

from warlog_engine.table.clocks import run_down
from warlog_engine.text.strings import duration
from warlog_engine.view import REFEREE, SIDE_NAMES, View


def countdown(milliseconds: int) -> str:
    minutes, seconds = divmod(-(-milliseconds // 1000), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 24:
        return f"{hours // 24}d {hours % 24}h"
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def day_and_time(moment: int) -> str:
    """In this computer's zone."""
    local = datetime.fromtimestamp(moment / 1000).astimezone()
    offset = local.utcoffset()
    return f"{local:%a %Y-%m-%d %H:%M %Z}" + (f" ({timezone(offset)})" if offset else "")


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
    if "dispute" in view.holds and view.seat == REFEREE:
        lines.append("Type /rule in the chat")
    if (offer := view.offer) is not None:
        side = SIDE_NAMES[offer.sides[0]]
        lines.append(f"{side} offers a {offer.what}: type /accept or /decline in the chat")
    if view.terms.delay and view.outcome is None:
        lines.append(f"Spectators are {duration(view.terms.delay)} behind")
    return lines
