"""The predicates that abilities name in `when`, and finding the units that they name in `who`.

A predicate is a word and its arguments, such as "in forest urban". "not" turns one round, and " | "
joins alternatives.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Self

from msgspec import Struct

from warlog_engine.damn.model import terrain
from warlog_engine.damn.model.abilities import HARMFUL, Weapon, When, Who
from warlog_engine.damn.model.profiles import SHOTS
from warlog_engine.damn.model.scenario_state import use
from warlog_engine.damn.model.script import PREFIX, Rule
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import objectives
from warlog_engine.grids.squares import Rect, distance_squared, heading
from warlog_engine.view import NEUTRAL

NEARBY = 6
HIGH, LOW = 5, 2
HIGH_COHESION, LOW_COHESION = 10, 5
_WEAK = 3


class Situation(Struct):
    """A unit where it is, or would be, and what it is doing."""

    battle: Battle
    unit: Unit
    rect: Rect | None
    """None off the table or hidden: then nothing that turns on its place applies."""
    foe: Unit | None = None
    foe_rect: Rect | None = None
    weapon: Weapon | None = None
    """Whichever of the two is attacking with."""
    using: str | None = None
    intent: str = ""
    moved: bool = False
    """In the turn that is being decided, so it is never true of a defender."""
    hidden: bool = False
    side: int | None = None
    """Whom a scenario's tests of a side are about, if not the unit's own."""

    @classmethod
    def of(cls, battle: Battle, unit: Unit) -> Self:
        return cls(battle, unit, battle.places.rects.get(unit.id), hidden=unit.hidden)


def holds(when: When, at: Situation, rule: str = "") -> bool:
    for test in when:
        for check, arguments, wanted in parse(test):
            if check(at, rule, *arguments) == wanted:
                break
        else:
            return False
    return True


def side_holds(when: When, battle: Battle, side: int) -> bool:
    """For a scenario's rule that has no unit."""
    return all(
        any(
            objectives.SIDE_PREDICATES[word](battle, side, *words) == wanted
            for word, words, wanted in split(test)
        )
        for test in when
    )


def split(test: str) -> list[tuple[str, list[str], bool]]:
    alternatives = []
    for part in test.split(" | "):
        word, *arguments = part.removeprefix("not ").split(" ")
        alternatives.append((word, arguments, not part.startswith("not ")))
    return alternatives


@lru_cache(maxsize=4096)
def parse(test: str) -> list[tuple[Callable[..., bool], list[str], bool]]:
    return [(_PREDICATES[word], arguments, wanted) for word, arguments, wanted in split(test)]


def zone_for(at: Situation, rule: Rule) -> str | None:
    """Where a scenario's rule applies to a unit: a zone, "" for anywhere, or None if nowhere."""
    battle, side = at.battle, at.unit.side
    if battle.scenario.is_for(rule.roles, side) and battle.round % rule.every == 0:
        for zone in rule.zones or ("",):
            if (
                (not zone or objectives.is_in(battle, at.rect, zone, side))
                and not (rule.once and use(rule.key, side, zone) in battle.scenario.fired)
                and holds(objectives.bound(rule.when, side, zone), at)
            ):
                return zone
    return None


def _applies(at: Situation, key: str) -> bool:
    rule = at.battle.scenario.by_key[key]
    if not isinstance(rule, Rule):
        return False
    # Neutral forces take only the actions that name them.
    is_barred = rule.on == "action" and at.unit.side == NEUTRAL and not rule.roles
    return not is_barred and zone_for(at, rule) is not None


def _of_its_side(test: Callable[..., bool]) -> Callable[..., bool]:
    return lambda at, _, *words: test(
        at.battle, at.unit.side if at.side is None else at.side, *words
    )


def notoriety(battle: Battle, unit: Unit) -> int:
    return _notoriety(battle, unit, battle.places.rects.get(unit.id))


def _notoriety(battle: Battle, unit: Unit, rect: Rect | None) -> int:
    total = unit.profile.notoriety
    for rule, bonus in unit.kit.own.get("notoriety", ()):
        total += bonus.gives["notoriety"] * holds(bonus.when, Situation(battle, unit, rect), rule)
    for mark in unit.marks.values():
        total += mark.gives.get("notoriety", 0) * mark.stacks
    return max(1, total)


def is_among(who: Who, source: Unit, unit: Unit) -> bool:
    """By allegiance alone. What helps friends does nothing for a structure."""
    if unit is source and who.others:
        return False
    if who.side in ("own", "allies") and unit.profile.is_structure:
        return False
    match who.side:
        case "own":
            return unit.seat == source.seat
        case "allies":
            return unit.side == source.side
        case "enemies":
            return unit.side != source.side
    return who.side == "all"


def chosen(battle: Battle, who: Who, source: Unit, units: Iterable[Unit]) -> Iterator[Unit]:
    for unit in units:
        if is_among(who, source, unit) and holds(who.when, Situation.of(battle, unit)):
            yield unit


def grounds(at: Situation) -> list[terrain.Ground]:
    if at.rect is None or at.unit.airborne:
        return []
    return terrain.grounds_of(at.battle.rows, at.rect)


def _is(battle: Battle, unit: Unit | None, rect: Rect | None, kinds: tuple[str, ...]) -> bool:
    if unit is None:
        return False
    for kind in kinds:
        if kind in _RANKS:
            fits = _notoriety(battle, unit, rect) in _RANKS[kind]
        else:
            fits = _STATES[kind](battle, unit) if kind in _STATES else kind in unit.profile.tags
        if fits:
            return True
    return False


def _is_driven(battle: Battle, unit: Unit) -> bool:
    return any("crew" in battle.units[id].kit.own for id in unit.passengers)


_RANKS = {"high": range(HIGH, 1000), "low": range(LOW + 1)}
_STATES: dict[str, Callable[[Battle, Unit], bool]] = {
    "airborne": lambda _, unit: unit.airborne,
    "air": lambda _, unit: unit.profile.domain == "air",
    "aquatic": lambda _, unit: unit.profile.domain in ("sea", "amphibious"),
    "large": lambda _, unit: unit.profile.size != (1, 1),
    "hurt": lambda _, unit: unit.health < unit.max_health,
    "weak": lambda _, unit: unit.health <= _WEAK,
    "ailing": lambda _, unit: any(name in unit.conditions for name in HARMFUL),
    "neutral": lambda _, unit: unit.side == NEUTRAL,
    "chief": lambda battle, unit: unit.id == battle.forces[unit.owner].leader,
    "stressed": lambda _, unit: unit.stress is not None,
    "loaded": lambda _, unit: bool(unit.passengers),
    "dry": lambda _, unit: unit.ammo == 0,
    "short": lambda _, unit: unit.ammo is not None and unit.ammo < SHOTS,
    "manned": lambda battle, unit: len(unit.passengers) > 1 or _is_driven(battle, unit),
    "driven": _is_driven,
}


KINDS = (*_RANKS, *_STATES)
"""What `is` knows besides tags."""


def _in(at: Situation, _: str, *kinds: str) -> bool:
    return any(ground.id in kinds for ground in grounds(at))


def _near(at: Situation, _: str, inches: str, *kinds: str) -> bool:
    return bool(at.rect and terrain.count_near(at.battle.rows, at.rect, int(inches), kinds))


def _by(at: Situation, _: str, inches: str, *kinds: str) -> bool:
    """A structure or a bystander is no company, unless it is asked for by a tag."""
    battle, unit = at.battle, at.unit
    return any(
        any(kind in other.profile.tags for kind in kinds)
        if other.is_inert
        else not kinds or _is(battle, other, battle.rect(other), kinds)
        for other in battle.near(at.rect, int(inches))
        if other.side == unit.side and other is not unit
    )


def _enemy_within(at: Situation, _: str, inches: str) -> bool:
    return any(other.side != at.unit.side for other in at.battle.near(at.rect, int(inches)))


def _fields(at: Situation, _: str, least: str, *kinds: str) -> bool:
    battle, wanted = at.battle, int(least)
    for unit_id in battle.forces[at.unit.seat].units:
        unit = battle.units[unit_id]
        wanted -= bool(unit.health) and _is(battle, unit, None, kinds)
        if not wanted:
            return True
    return False


def _gap(at: Situation) -> int | None:
    return distance_squared(at.rect, at.foe_rect) if at.rect and at.foe_rect else None


def _is_melee(at: Situation) -> bool:
    return at.weapon is not None and at.weapon.range == 0


def _flanks(at: Situation, _: str) -> bool:
    if at.foe is None or at.foe_rect is None or at.rect is None:
        return False
    return heading(at.foe_rect, at.rect, at.foe.facing) != at.foe.facing


def _is_foe_marked(at: Situation, rule: str) -> bool:
    """The mark that gives a bonus against the marked makes no target of its own bearer."""
    marks = at.foe.marks.values() if at.foe else ()
    return any(mark.rule == rule and "foe-marked" not in mark.when for mark in marks)


def _is_covered(at: Situation, _: str) -> bool:
    return any(ground.armor for ground in grounds(at)) or any(
        zone.side == at.unit.side and zone.affects == "allies" and "armor" in zone.gives
        for zone in at.battle.zones_over(at.rect)
    )


def _is_concealed(at: Situation, rule: str) -> bool:
    in_smoke = any(zone.smoke for zone in at.battle.zones_over(at.rect))
    return at.hidden or in_smoke or _in(at, rule, "forest")


def _is_dark(at: Situation, rule: str) -> bool:
    return at.battle.setup.light == "night" or _in(at, rule, "forest", "ruins")


_PREDICATES: dict[str, Callable[..., bool]] = {
    "is": lambda at, _, *kinds: _is(at.battle, at.unit, at.rect, kinds),
    "foe": lambda at, _, *kinds: _is(at.battle, at.foe, at.foe_rect, kinds),
    "outranks": lambda at, _: (
        at.foe is not None
        and _notoriety(at.battle, at.foe, at.foe_rect) < _notoriety(at.battle, at.unit, at.rect)
    ),
    "foe-marked": _is_foe_marked,
    "in": _in,
    "near": _near,
    "by": _by,
    "enemy-within": _enemy_within,
    "fields": _fields,
    "beyond": lambda at, _, inches: (_gap(at) or 0) > int(inches) ** 2,
    "at-least": lambda at, _, inches: (_gap(at) or 0) >= int(inches) ** 2,
    "within": lambda at, _, inches: (gap := _gap(at)) is not None and gap <= int(inches) ** 2,
    "melee": lambda at, _: _is_melee(at),
    "ranged": lambda at, _: at.weapon is not None and at.weapon.range > 0,
    "weapon": lambda at, _, tag: at.weapon is not None and tag in at.weapon.tags,
    "with-it": lambda at, rule: at.using == rule,
    "own-weapon": lambda at, _: at.using is None,
    "escaping": lambda at, rule: (
        _enemy_within(Situation.of(at.battle, at.unit), rule, "1")
        and not _enemy_within(at, rule, "1")
    ),
    "unused": lambda at, rule: rule not in at.unit.used,
    "fresh": lambda at, rule: at.unit.used_on.get(rule) != at.unit.turns,
    "moved": lambda at, _: at.moved,
    "charging": lambda at, _: at.intent == "charge" or (at.moved and _is_melee(at)),
    "direct": lambda at, _: at.intent == "direct",
    "running": lambda at, _: at.intent == "run",
    "hidden": lambda at, _: at.hidden,
    "concealed": _is_concealed,
    "covered": _is_covered,
    "flanking": _flanks,
    "dark": _is_dark,
    "sunlit": lambda at, rule: at.battle.setup.weather == "clear" and not _is_dark(at, rule),
    "can-land": lambda at, _: at.rect is not None and terrain.can_land(at.battle.rows, at.rect),
    "cohesive": lambda at, _: at.battle.forces[at.unit.seat].cohesion >= HIGH_COHESION,
    "disorganised": lambda at, _: (
        "cohesion" in at.battle.setup.rules
        and at.unit.side != NEUTRAL
        and at.battle.forces[at.unit.seat].cohesion < LOW_COHESION
    ),
    "shaken": lambda at, _: (
        at.battle.forces[at.unit.seat].cohesion < at.battle.forces[at.unit.seat].full_cohesion
    ),
    "unsupplied": lambda at, _: (
        at.unit.side != NEUTRAL and not at.battle.forces[at.unit.owner].supplies
    ),
    "scenario": _applies,
    "zone": lambda at, _, *zones: any(
        objectives.is_in(at.battle, at.rect, zone, at.unit.side) for zone in zones
    ),
    "carrying": lambda at, _, *kinds: (
        (kind := at.battle.scenario.kind_carried_by(at.unit.id)) is not None
        and kind in (kinds or (kind,))
    ),
    "beside": lambda at, _, *kinds: bool(objectives.loose_near(at.battle, at.rect, kinds)),
    "marked": lambda at, _, *rules: any(
        mark.rule.removeprefix(PREFIX) in rules for mark in at.unit.marks.values()
    ),
    "foe-role": lambda at, _, *roles: (
        at.foe is not None and at.battle.scenario.is_for(roles, at.foe.side)
    ),
    "foe-allied": lambda at, _: (
        at.foe is not None and at.battle.scenario.are_allied(at.unit.side, at.foe.side)
    ),
    **{word: _of_its_side(test) for word, test in objectives.SIDE_PREDICATES.items()},
}
WORDS = (*_PREDICATES, *KINDS)
"""All that a test can say, besides ids, tags and numbers."""
