"""Finding a game's bots by the names that were typed."""

from collections.abc import Iterable

from warlog_engine.choices import Bot
from warlog_engine.files.datafiles import find
from warlog_engine.registry import BATTLE, find_decider
from warlog_engine.vocabulary import accepted


def find_bots(ruleset: str, names: Iterable[str]) -> list[Bot]:
    known = accepted(find_decider(BATTLE, ruleset)).bots
    return [accepted(find("bot", name, known)) for name in names]
