"""An engine that words everything as nonsense. What reads none of its sentences cannot tell."""

import random
import re
from functools import cache, wraps
from string import ascii_lowercase

from msgspec import Struct
from msgspec.structs import asdict, replace

from warlog_engine.registry import BATTLE, find_decider
from warlog_engine.table.decider import Table
from warlog_engine.view import Presentation
from warlog_engine.vocabulary import Command

_WORDED = {
    *("text", "label", "brief", "note", "notes", "summary", "name", "tags", "conditions"),
    *("objective", "secret", "house", "counters", "events", "sources", "faces"),
    *("message", "heading", "place", "problem", "cells", "ground"),
}
_NOT_THE_ENGINES = {"command", "seats", "terms", "title"}
_IDS = {"rule"}
_KEYWORDS = {"hidden"}
_LETTER_OR_TYPED = re.compile(r"(⟦\w+⟧)|.", re.DOTALL)


@cache
def _gibberish(text):
    """As long as the text, so that it is laid out alike. What people typed is left in it."""
    rng = random.Random(text)
    scrambled = _LETTER_OR_TYPED.sub(lambda found: found[1] or rng.choice(ascii_lowercase), text)
    return text if text in _KEYWORDS else scrambled


def garbled(value, path=()):
    """Any text of several words, and whatever a worded field holds, unless it is a fact."""
    match value:
        case _ if not (_NOT_THE_ENGINES | _IDS).isdisjoint(path):
            pass
        case str() if " " in value or not ("facts" in path or _WORDED.isdisjoint(path)):
            return _gibberish(value)
        case list() | tuple():
            return type(value)(garbled(one, path) for one in value)
        case dict():
            return {key: garbled(one, (*path, key)) for key, one in value.items()}
        case Presentation():
            shown = Presentation()
            shown.patch = garbled(value.whole_patch())
            for line in garbled(value.story):
                shown.tell(line)
            return shown
        case Struct() if not isinstance(value, Command):
            return replace(value, **garbled(asdict(value), path))
    return value


def speak_nonsense(monkeypatch):
    """From now on, in every battle's views, story, options and refusals."""

    def garbling(method):
        return wraps(method)(lambda *arguments: garbled(method(*arguments)))

    for name in ("view", "present", "options", "resolve", "decide"):
        monkeypatch.setattr(Table, name, garbling(getattr(Table, name)))


async def eventful(referee, player, ruleset):
    """A battle with rolls, chat and a referee's acts behind it, and a unit or a card to pick."""
    refereed = await referee.create(ruleset, seat=None, referee=True, bots=[None, "sensible"])
    battle, rng = await player.join(refereed.invitations[0]), random.Random(1)
    while (await battle.next_prompt()).kind != "turn" or battle.rolls_checked < 4:
        if battle.rolls_checked >= 4 and any(one.brief for one in (await battle.options()).options):
            break
        await battle.answer(find_decider(BATTLE, ruleset).bots["sensible"], rng)
    await battle.chat("Roll 1, and then some")
    await refereed.narrate("Night falls.")
    await refereed.officiate("hold", "Tea")
    await battle.reach(await refereed.officiate("hold", "No more tea", on=False))
    return battle
