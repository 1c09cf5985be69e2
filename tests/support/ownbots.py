"""Bots as their authors might write them. `install` makes them a package's house bots."""

import os
import re
import sys
from pathlib import Path

from warlog_engine import registry
from warlog_engine.choices import random_bot

DASH = {"type": "run", "pace": "dash"}


def dashing(view, ask, rng):
    print("Thinking aloud")
    return DASH


def looking(view, ask, rng, game):
    assert game.view(view.seat) == view
    game.step(command := random_bot(view, ask, rng))
    return command


def spinning(view, ask, rng):
    """It never gives the interpreter up, even to another thread."""
    Path(os.environ["WARLOG_HOME"] + ".pid").write_text(str(os.getpid()))
    re.match("(a+)+$", "a" * 99 + "b")


def raising(view, ask, rng):
    return 1 / 0


def illegal(view, ask, rng):
    return DASH | {"pace": "fly"}


def silent(view, ask, rng):
    pass


def unfinished(view, ask, rng):
    return ask({}).options[0]


def erratic(view, ask, rng):
    """Another fault on each of its first turns in a race, and then a dash."""
    faults = (
        lambda: 1 / 0,
        lambda: None,
        lambda: illegal(view, ask, rng),
        lambda: {"type": "chat", "text": "Hello"},
        sys.exit,
        lambda: os._exit(1),
    )
    turn = int(view.prompts[0].id.removeprefix("turn-")) // 2
    return faults[turn]() if turn < len(faults) else dashing(view, ask, rng)


def dithering(view, ask, rng):
    """In DAMN! with group orders, it cancels its standing orders for ever."""
    if any(one.command["type"] == "standing" for one in ask({}).options):
        return {"type": "standing", "order": "none"}
    return random_bot(view, ask, rng)


def install(monkeypatch, site, group="warlog.bots", **bots):
    (info := site / f"{group.replace('.', '_')}-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {group}\nVersion: 1\n")
    targets = {name: bot if ":" in bot else f"{__name__}:{bot}" for name, bot in bots.items()}
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in targets.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(site)
    registry.added_bots.cache_clear()
