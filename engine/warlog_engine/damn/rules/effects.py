"""What each effect does, and the firing of triggers.

Triggers fire in this order: the unit's own, as its abilities are listed, and then those of
onlookers, in the order that they were mustered.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.damn import abilities as fx
from warlog_engine.damn import events
from warlog_engine.damn.profiles import SHOTS
from warlog_engine.damn.rules import (
    actions,
    aiming,
    attacks,
    checks,
    cohesion,
    combat,
    damage,
    hiding,
    marks,
    moments,
    morale,
    mustering,
    phases,
    pools,
    terrain,
)
from warlog_engine.damn.rules.aiming import Deed
from warlog_engine.damn.rules.fray import Fray, Happening
from warlog_engine.damn.rules.moments import Moment
from warlog_engine.damn.state import TICKS_PER_ROUND, Unit
from warlog_engine.grids.squares import Rect, distance_squared, offset, within
from warlog_engine.vocabulary import pool_size

E = TypeVar("E", bound=fx.Effect)

RESISTANCE = 2
_ARRIVES_WITHIN = 3


class Cast(Struct, frozen=True):
    """An ability in the act."""

    fray: Fray
    at: Moment
    rule: str
    aim: Rect
    is_area: bool = False
    path: Sequence[Rect] = ()
    parts: Sequence[Deed] = ()
    reach: int | None = None
    """Of a trigger that picks units by their distance."""
    unshielded: frozenset[str] = frozenset()
    """Those that it may not make untargetable."""


_DO: dict[type[fx.Effect], Callable[[Cast, Any, list[Unit]], None]] = {}


def _does(kind: type[E]) -> Callable[[Callable[[Cast, E, list[Unit]], None]], None]:
    return lambda do: _DO.update({kind: do})


def is_discreet(action: fx.Action) -> bool:
    """Whether a hidden unit can use it without saying anything of where it is."""
    whos = [action.who, *(effect.who for effect in action.effects if effect.who)]
    is_plain = all(isinstance(effect, fx.Boost | fx.Hide) for effect in action.effects)
    return is_plain and action.aim == "none" and all(who.within is None for who in whos)


def perform(fray: Fray, deed: Deed, action: fx.Action) -> None:
    at, order, who = deed.at, deed.order, action.who
    rule = order.using or ""
    if not is_discreet(action):
        hiding.reveal(fray, [at.unit])
    # Attacks that it is made of see to their own checks and triggers.
    hostile = actions.is_hostile(action) and not deed.parts
    enemy = next((unit for unit in deed.units if unit.side != at.unit.side), None)
    if hostile and enemy is not None and not morale.dares(fray, at.unit, enemy):
        fray.emit(events.Thwarted(at.unit.id))
        return
    is_cut_short = action.aim == "place" and bool(hiding.lurking_near(fray, deed.aim, 0))
    fray.play.is_secret |= is_cut_short
    fray.emit(events.Used(at.unit.id, rule, order.target, None if is_cut_short else order.at))
    units = deed.units
    if who.within is not None and who.side in ("enemies", "all"):
        found = _lurking(fray, at.unit, who, deed.aim if who.of == "aim" else at.rect)
        hiding.reveal(
            fray, aiming.exposed(at, found) if who.of == "aim" else aiming.harmable(found)
        )
        units = aiming.select(at, who, deed.aim)
    if hostile:
        fray.offend(at.unit, units, is_attack=not isinstance(action.effects[0], fx.Enact))
    parts = [
        replace(part, facing=deed.facing) if part.at.unit is at.unit else part
        for part in deed.parts or ()
    ]
    unshielded = frozenset(unit.id for unit in units if actions.was_shielded(fray.battle, unit))
    cast = Cast(
        fray, at, rule, deed.aim, who.within is not None, parts=parts, unshielded=unshielded
    )
    _apply(cast, action.effects, units)
    if hostile and at.unit.health:
        fray.react("fired", at)


def _lurking(fray: Fray, source: Unit, who: fx.Who, centre: Rect | None) -> list[Unit]:
    found = hiding.lurking_near(fray, centre, who.within or 0) if centre else []
    return [unit for unit in found if moments.is_among(who, source, unit)]


def _apply(cast: Cast, effects: Sequence[fx.Effect], units: list[Unit]) -> None:
    battle = cast.fray.battle
    for effect in effects:
        chosen = aiming.select(cast.at, effect.who, cast.aim, cast.path) if effect.who else units
        if not isinstance(effect, fx.Revive):
            chosen = [unit for unit in chosen if battle.is_present(unit)]
        if chosen:
            _DO[type(effect)](cast, effect, chosen)


def react(fray: Fray, cue: fx.Cue, at: Moment, path: Sequence[Rect]) -> None:
    battle, subject = fray.battle, at.unit
    for rule, trigger in subject.kit.triggers.get(cue, ()):
        _fire(fray, rule, trigger, at, path)
    for watcher in [battle.units[id] for id in battle.watchful]:
        for rule, trigger in watcher.kit.watches.get(cue, ()):
            rect, reach = battle.places.rects.get(watcher.id), trigger.of.within
            is_near = reach is None or (rect and at.rect and within(rect, at.rect, reach))
            if (
                is_near
                and subject.health
                and any(moments.chosen(battle, trigger.of, watcher, [subject]))
            ):
                _fire(fray, rule, trigger, Moment(battle, watcher, rect, subject, at.rect), path)


def _fire(fray: Fray, rule: str, trigger: fx.Trigger, at: Moment, path: Sequence[Rect]) -> None:
    unit, ability = at.unit, at.unit.kit.abilities[rule]
    rect = at.rect if unit.id in fray.battle.places.rects or trigger.on == "slain" else None
    if unit.hidden and trigger.while_hidden:
        rect = fray.battle.rect(unit)
    is_spent = ability.uses and not ability.weapon and unit.used.get(rule, 0) >= ability.uses
    if rect is None or is_spent or not moments.holds(trigger.when, at, rule):
        return
    units = aiming.select(at, trigger.who, rect, path)
    if trigger.who.side == "target" and at.foe is not None and at.foe.side != unit.side:
        units = aiming.harmable(units)
    if not units:
        return
    if ability.uses and not ability.weapon:
        fray.emit(events.Used(unit.id, rule))
    weapon = fx.Weapon(range=1, tags=unit.kit.weapon.tags)
    cast = Cast(
        fray,
        replace(at, using=rule, weapon=weapon),
        rule,
        rect,
        path=path,
        reach=trigger.who.within,
    )
    _apply(cast, trigger.effects, units)


def blast_of(at: Moment, effect: fx.Harm, units: list[Unit], is_area: bool) -> pools.Blow:
    return pools.blast(at, effect, units, resisted=is_area)


@_does(fx.Harm)
def _harm(cast: Cast, effect: fx.Harm, units: list[Unit]) -> None:
    combat.blast(cast.fray, cast.at, blast_of(cast.at, effect, units, cast.is_area), cast.rule)


@_does(fx.Heal)
def _heal(cast: Cast, effect: fx.Heal, units: list[Unit]) -> None:
    fray = cast.fray
    for unit in units:
        if missing := unit.max_health - unit.health:
            amount = effect.points
            if effect.dice:
                amount += fray.roll(cast.at.unit, [(cast.rule, effect.dice)], "healing").result
            amount = min(amount, missing)
            fray.emit(events.Healed(unit.id, amount, unit.health + amount, cast.rule))
        if effect.cures:
            marks.relieve(fray, unit, tuple(fx.HARMFUL), cast.rule)


@_does(fx.Boost)
def _boost(cast: Cast, effect: fx.Boost, units: list[Unit]) -> None:
    barred = cast.unshielded if actions.shields(effect) else ()
    rest: fx.Gives = {stat: amount for stat, amount in effect.gives.items() if stat != "immune"}
    for gives, are_barred in ((effect.gives, False), (rest, True)):
        bearers = [unit for unit in units if (unit.id in barred) == are_barred]
        marks.give(cast.fray, bearers, cast.rule, gives, effect.turns, effect.when)


@_does(fx.Unmark)
def _unmark(cast: Cast, _: fx.Unmark, units: list[Unit]) -> None:
    if marked := [unit.id for unit in units if cast.rule in unit.marks]:
        cast.fray.emit(events.Marked(marked, cast.rule))


@_does(fx.Afflict)
def _afflict(cast: Cast, effect: fx.Afflict, units: list[Unit]) -> None:
    for unit in units:
        ally = unit.side == cast.at.unit.side and unit is not cast.at.unit
        marks.afflict(
            cast.fray, unit, effect.condition, damage.share(effect.turns, ally=ally), cast.rule
        )


@_does(fx.Resist)
def _resist(cast: Cast, effect: fx.Resist, units: list[Unit]) -> None:
    fray = cast.fray
    for unit in units:
        if not unit.health:
            continue
        pool = checks.pool_of(fray.battle, unit, effect.stat)
        need = max(1, min(RESISTANCE, pool_size(pool)))
        if checks.successes(fray, unit, pool, "resistance") < need:
            _apply(replace(cast, is_area=False), effect.otherwise, [unit])


@_does(fx.Chance)
def _chance(cast: Cast, effect: fx.Chance, units: list[Unit]) -> None:
    for unit in units:
        if cast.fray.roll(cast.at.unit, [(cast.rule, 1)], "chance", effect.need).result:
            _apply(cast, effect.then, [unit])


@_does(fx.Slay)
def _slay(cast: Cast, _: fx.Slay, units: list[Unit]) -> None:
    for unit in units:
        combat.hurt(cast.fray, unit, unit.health, cast.rule, cast.at)


@_does(fx.Push)
def _push(cast: Cast, effect: fx.Push, units: list[Unit]) -> None:
    for unit in (one for one in units if not one.profile.is_structure):
        across, down = offset(cast.aim, cast.fray.battle.rect(unit))
        way = (across, down) if effect.inches > 0 else (-across, -down)
        # A pull ends at its centre.
        inches = (
            effect.inches if effect.inches > 0 else min(-effect.inches, max(map(abs, way)) // 2)
        )
        hiding.shove(cast.fray, unit, way, inches, cast.rule)


@_does(fx.Leap)
def _leap(cast: Cast, _: fx.Leap, units: list[Unit]) -> None:
    fray, (unit,) = cast.fray, units
    hiding.reveal(fray, hiding.lurking_near(fray, cast.aim, 0))
    if rect := hiding.find_place(fray, unit, cast.aim, 2):
        hiding.carry(fray, unit, rect, cast.rule)


@_does(fx.Summon)
def _summon(cast: Cast, effect: fx.Summon, _: list[Unit]) -> None:
    fray, summoner = cast.fray, cast.at.unit
    battle = fray.battle
    profile = battle.forces[summoner.owner].summons[effect.unit]
    for _index in range(min(effect.count, actions.summons_left(battle, summoner))):
        recruit = mustering.recruit(battle, summoner.side, profile, 1)
        # A stand-in of the same shape, to find a place before anything is logged.
        shape = replace(summoner, id="", profile=profile, airborne=False)
        if (rect := hiding.find_place(fray, shape, cast.aim, _ARRIVES_WITHIN)) is None:
            return
        fray.emit(events.Summoned(summoner.id, recruit))
        fray.emit(events.Placed(recruit.ids[0], rect[:2], summoner.facing, "arrived"))
        _apply(cast, effect.then, [battle.units[recruit.ids[0]]])


@_does(fx.Control)
def _control(cast: Cast, _: fx.Control, units: list[Unit]) -> None:
    for unit in units:
        if not unit.is_inert:
            cast.fray.emit(events.Controlled(unit.id, cast.at.unit.seat))


@_does(fx.Hide)
def _hide(cast: Cast, effect: fx.Hide, units: list[Unit]) -> None:
    # A borrowed unit would take its secret back to the other side.
    seen = [unit for unit in units if not unit.hidden and unit.seat == unit.owner]
    seen = [unit for unit in seen if unit.id not in cast.unshielded]
    for unit in seen:
        hiding.hide(cast.fray, unit)
    if effect.for_a_round:
        marks.give(cast.fray, seen, f"{cast.rule}/veil", {"veiled": 1})


@_does(fx.Reveal)
def _reveal(cast: Cast, effect: fx.Reveal, _: list[Unit]) -> None:
    enemies = fx.Who("enemies", effect.within)
    hiding.reveal(cast.fray, _lurking(cast.fray, cast.at.unit, enemies, cast.at.rect))


@_does(fx.Lay)
def _lay(cast: Cast, effect: fx.Lay, _: list[Unit]) -> None:
    battle, unit = cast.fray.battle, cast.at.unit
    until = effect.rounds and battle.clock + effect.rounds * TICKS_PER_ROUND
    zone = events.Zone(
        cast.rule,
        unit.side,
        cast.aim,
        effect.radius,
        until,
        effect.affects,
        effect.gives,
        effect.dice,
        effect.smoke,
    )
    cast.fray.emit(events.ZoneSet(f"{unit.id}/{cast.rule}/{unit.used[cast.rule]}", zone))


@_does(fx.Revive)
def _revive(cast: Cast, _: fx.Revive, units: list[Unit]) -> None:
    for unit in units:
        if unit.revived or unit.fell_at is None:
            continue
        if rect := hiding.find_place(cast.fray, unit, unit.fell_at, _ARRIVES_WITHIN):
            health = max(1, unit.max_health // 2)
            cast.fray.emit(events.Healed(unit.id, health, health, cast.rule))
            is_self = unit is cast.at.unit
            cast.fray.emit(
                events.Placed(unit.id, rect[:2], unit.facing, "reborn" if is_self else "arrived")
            )


@_does(fx.FreeAttack)
def _free_attack(cast: Cast, _: fx.FreeAttack, units: list[Unit]) -> None:
    battle, unit = cast.fray.battle, cast.at.unit
    for foe in units:
        if not (battle.is_present(unit) and battle.is_present(foe)):
            continue
        # On the move, it strikes from where it passes nearest.
        distance = partial(distance_squared, battle.rect(foe))
        standing = min(cast.path, key=distance, default=battle.rect(unit))
        deed = aiming.check_free_attack(battle, unit, standing, foe, cast.rule, cast.reach)
        if isinstance(deed, Deed):
            attacks.attack(cast.fray, [deed])


@_does(fx.Volley)
def _volley(cast: Cast, _effect: fx.Volley, _: list[Unit]) -> None:
    for index, part in enumerate(cast.parts):
        half = partial(attacks.half, rule=cast.rule, first=not index)
        if (deed := attacks.again(part)) and not attacks.attack(cast.fray, [deed], half):
            return


@_does(fx.Coordinate)
def _coordinate(cast: Cast, _effect: fx.Coordinate, _: list[Unit]) -> None:
    """Each of the two has a whole turn, and one that its start spoils adds nothing."""
    fray, begun, ready = cast.fray, [], []
    for part in cast.parts:
        if fray.battle.is_present(helper := part.at.unit) and fray.battle.result is None:
            begun.append(helper)
            ready += [part] * phases.open_turn(fray, helper)
    fray.acting.update(helper.id for helper in begun)
    able = [deed for part in ready if (deed := attacks.again(part))]
    if able and fray.battle.result is None:
        attacks.attack(fray, able, partial(attacks.combined, rule=cast.rule))
    for helper in begun:
        phases.close_turn(fray, helper)


@_does(fx.Board)
def _board(cast: Cast, _: fx.Board, units: list[Unit]) -> None:
    cast.fray.emit(events.Boarded(cast.at.unit.id, units[0].id))


@_does(fx.Unload)
def _unload(cast: Cast, _: fx.Unload, units: list[Unit]) -> None:
    battle = cast.fray.battle
    for passenger in [battle.units[id] for id in units[0].passengers]:
        hiding.put_near(cast.fray, passenger, battle.rect(units[0]), 2, "unloaded")


@_does(fx.Fly)
def _fly(cast: Cast, effect: fx.Fly, units: list[Unit]) -> None:
    battle, (unit,) = cast.fray.battle, units
    if effect.airborne or terrain.can_land(battle.rows, battle.rect(unit)):
        cast.fray.emit(events.Flew(unit.id, effect.airborne))


@_does(fx.Reload)
def _reload(cast: Cast, _: fx.Reload, units: list[Unit]) -> None:
    cast.fray.emit(events.AmmoSet(units[0].id, SHOTS))


@_does(fx.Regroup)
def _regroup(cast: Cast, _: fx.Regroup, units: list[Unit]) -> None:
    fray, (unit,) = cast.fray, units
    pool = checks.pool_of(fray.battle, unit, "notoriety")
    cohesion.change(fray, unit.seat, checks.successes(fray, unit, pool, "rally"), cast.rule)


@_does(fx.Enact)
def _enact(cast: Cast, _: fx.Enact, units: list[Unit]) -> None:
    targets = units if cast.at.foe else ()
    cast.fray.note(Happening("action", cast.at.unit, targets, rule=cast.rule))
