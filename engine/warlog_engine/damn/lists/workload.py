"""The limits on a list that uses a pack, which bound the work that its battle can cause."""

from collections.abc import Iterator

from warlog_engine.damn.catalogue import Catalogue
from warlog_engine.damn.model.abilities import Ability, Summon
from warlog_engine.damn.model.profiles import Line
from warlog_engine.packs import is_packs

MOST_SUMMONED = 30
MOST_FAR_REACHING = 40
_WITHOUT_LIMIT = 10
"""The uses that are counted for a built-in ability that has any number."""


def faults(lines: list[Line], book: Catalogue) -> Iterator[str]:
    summoned = far_reaching = 0
    for line in lines:
        own = (r for r in line.profile.abilities if is_packs(r) or is_packs(line.profile.id))
        for ability in (book.abilities[rule] for rule in own):
            far_reaching += line.count * _far_reaching(ability)
            for call in (one for one in ability.effects if isinstance(one, Summon)):
                count = line.count * call.count * (ability.uses or _WITHOUT_LIMIT)
                theirs = (book.abilities[rule] for rule in book.summons[call.unit].abilities)
                summoned += count
                far_reaching += count * sum(map(_far_reaching, theirs))
    if summoned > MOST_SUMMONED:
        yield f"With the pack it could summon {summoned} units; the limit is {MOST_SUMMONED}."
    if far_reaching > MOST_FAR_REACHING:
        yield (
            f"With the pack its units have {far_reaching} auras and triggers that reach or watch "
            f"other units; the limit is {MOST_FAR_REACHING}."
        )


def _far_reaching(ability: Ability) -> int:
    """How many of its bonuses and triggers must look through other units."""
    count = sum(bonus.to.side != "self" or bonus.per is not None for bonus in ability.bonuses)
    for trigger in ability.triggers:
        whos = (trigger.of, trigger.who, *(one.who for one in trigger.effects if one.who))
        count += any(who.side not in ("self", "target") for who in whos)
    return count
