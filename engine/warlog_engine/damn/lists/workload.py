"""The limits on a list that uses a pack, which bound the work that its battle can cause."""

from collections.abc import Iterator

from warlog_engine.damn.catalogue import Catalogue
from warlog_engine.damn.model.abilities import Ability, Summon, every_effect
from warlog_engine.damn.model.profiles import Line
from warlog_engine.damn.rules import predicates
from warlog_engine.packs import is_packs

MOST_SUMMONED = 30
MOST_FAR_REACHING = 40
MOST_SEARCHES = 4
MOST_EFFECTS = 600
_SEARCHES = ("near", "by", "enemy-within", "fields", "escaping")
"""The tests that look through other units or squares."""
TOO_MANY_SEARCHES = f"tests among {', '.join(_SEARCHES)}; the limit is {MOST_SEARCHES}."
_WITHOUT_LIMIT = 10
"""The uses that are counted for a built-in ability that has any number."""


def faults(lines: list[Line], book: Catalogue) -> Iterator[str]:
    summoned = far_reaching = effects = 0
    # It grows by the units that those so far could summon.
    for line in (every := list(lines)):
        profile = line.profile
        own = [book.abilities[r] for r in profile.abilities if is_packs(r) or is_packs(profile.id)]
        far_reaching += line.count * sum(map(_far_reaching, own))
        effects += line.count * sum(len(one.every_effect) for one in own)
        if (count := sum(map(searches, own))) > MOST_SEARCHES:
            yield f"With the pack, {profile.name} has {count} {TOO_MANY_SEARCHES}"
        for ability in own:
            for call in (one for one in ability.effects if isinstance(one, Summon)):
                count = line.count * call.count * (ability.uses or _WITHOUT_LIMIT)
                summoned += count
                every += [Line(book.summons[call.unit], count)] * (summoned <= MOST_SUMMONED)
    if summoned > MOST_SUMMONED:
        yield f"With the pack it could summon {summoned} units; the limit is {MOST_SUMMONED}."
    if effects > MOST_EFFECTS:
        yield f"With the pack its units have {effects} effects; the limit is {MOST_EFFECTS}."
    if far_reaching > MOST_FAR_REACHING:
        yield (
            f"With the pack its units have {far_reaching} auras and triggered effects that reach "
            f"or watch other units; the limit is {MOST_FAR_REACHING}."
        )


def searches(ability: Ability) -> int:
    return sum(word in _SEARCHES for test in ability.tests for word, *_ in predicates.split(test))


def _far_reaching(ability: Ability) -> int:
    """How many of its bonuses and triggered effects must look through other units."""
    count = sum(bonus.to.side != "self" or bonus.per is not None for bonus in ability.bonuses)
    for trigger in ability.triggers:
        whos = (trigger.of, trigger.who, *(one.who for one in trigger.effects if one.who))
        if any(who.side not in ("self", "target") for who in whos):
            count += len(every_effect(trigger.effects))
    return count
