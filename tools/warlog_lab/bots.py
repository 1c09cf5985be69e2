"""Finding a game's bots by the names that were typed."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

from warlog_engine.choices import Bot, game_parameter
from warlog_engine.importedbots import ImportedBot
from warlog_engine.registry import BATTLE, find_decider
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Refused, accepted


def or_usual(ruleset: str, names: Sequence[str] | None) -> list[str]:
    return list(names or [*accepted(find_decider(BATTLE, ruleset)).bots][-1:])


def find_bots(ruleset: str, names: Iterable[str]) -> list[Bot]:
    """Only for names that this process's own user typed, since it imports module:function."""
    known, found = accepted(find_decider(BATTLE, ruleset)).bots, []
    for name in names:
        if name not in known and ":" not in name:
            others = f"{', '.join(known)}, or your own as module:function"
            raise Refused("unknown_bot", f"There is no bot {quoted(name)}; try {others}.")
        found.append(known.get(name) or own_bot(name))
        # This imports it, so that one that is broken is refused before any game begins.
        with redirect_stdout(sys.stderr):
            game_parameter(found[-1])
    return found


@cache
def own_bot(name: str) -> ImportedBot:
    """Its module is installed, is in the current folder, or is given as a file."""
    module, _, function = name.rpartition(":")
    folder = Path.cwd()
    if module.endswith(".py"):
        if not (file := folder / module).is_file():
            raise Refused("unknown_bot", f"There is no file {module}.")
        folder, module = file.parent, file.stem
    # Last, so that no file of the user's stands in for a library that warlog imports later.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    return ImportedBot(f"{module}:{function}")
