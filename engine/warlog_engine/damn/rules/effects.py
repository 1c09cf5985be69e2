"""What each effect does, and the firing of triggers.

Triggers fire in this order: the unit's own, as its abilities are listed, and then those of
onlookers, in the order that they were mustered.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.damn.model import abilities as fx
from warlog_engine.damn.model import events, terrain
from warlog_engine.damn.model.profiles import SHOTS
from warlog_engine.damn.model.state import TICKS_PER_ROUND, Unit
from warlog_engine.damn.rules import (
    aiming,
    attacks,
    checks,
    cohesion,
    combat,
    damage,
    hiding,
    legality,
    marks,
    morale,
    mustering,
    phases,
    pools,
    predicates,
)
from warlog_engine.damn.rules.aiming import Action
from warlog_engine.damn.rules.context import Context, Occurrence
from warlog_engine.damn.rules.predicates import Situation
from warlog_engine.grids.squares import Rect, distance_squared, offset, within
from warlog_engine.vocabulary import pool_size

E = TypeVar("E", bound=fx.Effect)

RESISTANCE = 2
_ARRIVES_WITHIN = 3


class Cast(Struct, frozen=True):
    """An ability in the act."""

    context: Context
    at: Situation
    rule: str
    aim: Rect
    is_area: bool = False
    path: Sequence[Rect] = ()
    parts: Sequence[Action] = ()
    reach: int | None = None
    """Of a trigger that picks units by their distance."""
    unshielded: frozenset[str] = frozenset()
    """Those that it may not make untargetable."""


_DO: dict[type[fx.Effect], Callable[[Cast, Any, list[Unit]], None]] = {}


def _does(kind: type[E]) -> Callable[[Callable[[Cast, E, list[Unit]], None]], None]:
    return lambda do: _DO.update({kind: do})


def is_discreet(spec: fx.ActionSpec) -> bool:
    """Whether a hidden unit can use it without saying anything of where it is."""
    whos = [spec.who, *(effect.who for effect in spec.effects if effect.who)]
    is_plain = all(isinstance(effect, fx.Boost | fx.Hide) for effect in spec.effects)
    return is_plain and spec.aim == "none" and all(who.within is None for who in whos)


def perform(context: Context, action: Action, spec: fx.ActionSpec) -> None:
    at, order, who = action.at, action.order, spec.who
    rule = order.using or ""
    if not is_discreet(spec):
        hiding.reveal(context, [at.unit])
    # Attacks that it is made of see to their own checks and triggers.
    hostile = legality.is_hostile(spec) and not action.parts
    enemy = next((unit for unit in action.units if unit.side != at.unit.side), None)
    if hostile and enemy is not None and not morale.dares(context, at.unit, enemy):
        context.emit(events.Thwarted(at.unit.id))
        return
    is_cut_short = spec.aim == "place" and bool(hiding.hidden_near(context, action.aim, 0))
    context.play.is_secret |= is_cut_short
    context.emit(events.Used(at.unit.id, rule, order.target, None if is_cut_short else order.at))
    units = action.units
    if who.within is not None and who.side in ("enemies", "all"):
        found = _hidden_among(context, at.unit, who, action.aim if who.of == "aim" else at.rect)
        hiding.reveal(
            context, aiming.exposed(at, found) if who.of == "aim" else aiming.harmable(found)
        )
        units = aiming.select(at, who, action.aim)
    if hostile:
        context.note_harm(at.unit, units, is_attack=not isinstance(spec.effects[0], fx.Enact))
    parts = [
        replace(part, facing=action.facing) if part.at.unit is at.unit else part
        for part in action.parts or ()
    ]
    unshielded = frozenset(unit.id for unit in units if legality.was_shielded(context.battle, unit))
    cast = Cast(
        context, at, rule, action.aim, who.within is not None, parts=parts, unshielded=unshielded
    )
    _apply(cast, spec.effects, units)
    if hostile and at.unit.health:
        context.react("fired", at)


def _hidden_among(context: Context, source: Unit, who: fx.Who, centre: Rect | None) -> list[Unit]:
    found = hiding.hidden_near(context, centre, who.within or 0) if centre else []
    return [unit for unit in found if predicates.is_among(who, source, unit)]


def _apply(cast: Cast, effects: Sequence[fx.Effect], units: list[Unit]) -> None:
    battle = cast.context.battle
    for effect in effects:
        chosen = aiming.select(cast.at, effect.who, cast.aim, cast.path) if effect.who else units
        if not isinstance(effect, fx.Revive):
            chosen = [unit for unit in chosen if battle.is_present(unit)]
        if chosen:
            _DO[type(effect)](cast, effect, chosen)


def react(context: Context, hook: fx.Hook, at: Situation, path: Sequence[Rect]) -> None:
    battle, subject = context.battle, at.unit
    for rule, trigger in subject.kit.triggers.get(hook, ()):
        _fire(context, rule, trigger, at, path)
    for watcher in [battle.units[id] for id in battle.watchers]:
        for rule, trigger in watcher.kit.watches.get(hook, ()):
            rect, reach = battle.places.rects.get(watcher.id), trigger.of.within
            is_near = reach is None or (rect and at.rect and within(rect, at.rect, reach))
            if (
                is_near
                and subject.health
                and any(predicates.chosen(battle, trigger.of, watcher, [subject]))
            ):
                _fire(
                    context, rule, trigger, Situation(battle, watcher, rect, subject, at.rect), path
                )


def _fire(
    context: Context, rule: str, trigger: fx.Trigger, at: Situation, path: Sequence[Rect]
) -> None:
    unit, ability = at.unit, at.unit.kit.abilities[rule]
    rect = at.rect if unit.id in context.battle.places.rects or trigger.on == "slain" else None
    if unit.hidden and trigger.while_hidden:
        rect = context.battle.rect(unit)
    is_spent = ability.uses and not ability.weapon and unit.used.get(rule, 0) >= ability.uses
    if rect is None or is_spent or not predicates.holds(trigger.when, at, rule):
        return
    units = aiming.select(at, trigger.who, rect, path)
    if trigger.who.side == "target" and at.foe is not None and at.foe.side != unit.side:
        units = aiming.harmable(units)
    if not units:
        return
    if ability.uses and not ability.weapon:
        context.emit(events.Used(unit.id, rule))
    weapon = fx.Weapon(range=1, tags=unit.kit.weapon.tags)
    cast = Cast(
        context,
        replace(at, using=rule, weapon=weapon),
        rule,
        rect,
        path=path,
        reach=trigger.who.within,
    )
    _apply(cast, trigger.effects, units)


def blast_of(at: Situation, effect: fx.Harm, units: list[Unit], is_area: bool) -> pools.Blow:
    return pools.blast(at, effect, units, resisted=is_area)


@_does(fx.Harm)
def _harm(cast: Cast, effect: fx.Harm, units: list[Unit]) -> None:
    combat.blast(cast.context, cast.at, blast_of(cast.at, effect, units, cast.is_area), cast.rule)


@_does(fx.Heal)
def _heal(cast: Cast, effect: fx.Heal, units: list[Unit]) -> None:
    context = cast.context
    for unit in units:
        if missing := unit.max_health - unit.health:
            amount = effect.points
            if effect.dice:
                amount += context.roll(cast.at.unit, [(cast.rule, effect.dice)], "healing").result
            amount = min(amount, missing)
            context.emit(events.Healed(unit.id, amount, unit.health + amount, cast.rule))
        if effect.cures:
            marks.relieve(context, unit, tuple(fx.HARMFUL), cast.rule)


@_does(fx.Boost)
def _boost(cast: Cast, effect: fx.Boost, units: list[Unit]) -> None:
    barred = cast.unshielded if legality.shields(effect) else ()
    rest: fx.Gives = {stat: amount for stat, amount in effect.gives.items() if stat != "immune"}
    for gives, are_barred in ((effect.gives, False), (rest, True)):
        bearers = [unit for unit in units if (unit.id in barred) == are_barred]
        marks.give(cast.context, bearers, cast.rule, gives, effect.turns, effect.when)


@_does(fx.Unmark)
def _unmark(cast: Cast, _: fx.Unmark, units: list[Unit]) -> None:
    if marked := [unit.id for unit in units if cast.rule in unit.marks]:
        cast.context.emit(events.Marked(marked, cast.rule))


@_does(fx.Afflict)
def _afflict(cast: Cast, effect: fx.Afflict, units: list[Unit]) -> None:
    for unit in units:
        ally = unit.side == cast.at.unit.side and unit is not cast.at.unit
        marks.afflict(
            cast.context, unit, effect.condition, damage.share(effect.turns, ally=ally), cast.rule
        )


@_does(fx.Resist)
def _resist(cast: Cast, effect: fx.Resist, units: list[Unit]) -> None:
    context = cast.context
    for unit in units:
        if not unit.health:
            continue
        pool = checks.pool_of(context.battle, unit, effect.stat)
        need = max(1, min(RESISTANCE, pool_size(pool)))
        if checks.successes(context, unit, pool, "resistance") < need:
            _apply(replace(cast, is_area=False), effect.otherwise, [unit])


@_does(fx.Chance)
def _chance(cast: Cast, effect: fx.Chance, units: list[Unit]) -> None:
    for unit in units:
        if cast.context.roll(cast.at.unit, [(cast.rule, 1)], "chance", effect.need).result:
            _apply(cast, effect.then, [unit])


@_does(fx.Slay)
def _slay(cast: Cast, _: fx.Slay, units: list[Unit]) -> None:
    for unit in units:
        combat.hurt(cast.context, unit, unit.health, cast.rule, cast.at)


@_does(fx.Push)
def _push(cast: Cast, effect: fx.Push, units: list[Unit]) -> None:
    for unit in (one for one in units if not one.profile.is_structure):
        across, down = offset(cast.aim, cast.context.battle.rect(unit))
        way = (across, down) if effect.inches > 0 else (-across, -down)
        # A pull ends at its centre.
        inches = (
            effect.inches if effect.inches > 0 else min(-effect.inches, max(map(abs, way)) // 2)
        )
        hiding.shove(cast.context, unit, way, inches, cast.rule)


@_does(fx.Leap)
def _leap(cast: Cast, _: fx.Leap, units: list[Unit]) -> None:
    context, (unit,) = cast.context, units
    hiding.reveal(context, hiding.hidden_near(context, cast.aim, 0))
    if rect := hiding.find_place(context, unit, cast.aim, 2):
        hiding.carry(context, unit, rect, cast.rule)


@_does(fx.Summon)
def _summon(cast: Cast, effect: fx.Summon, _: list[Unit]) -> None:
    context, summoner = cast.context, cast.at.unit
    battle = context.battle
    profile = battle.forces[summoner.owner].summons[effect.unit]
    for _index in range(min(effect.count, legality.summons_left(battle, summoner))):
        recruit = mustering.recruit(battle, summoner.side, profile, 1)
        # A stand-in of the same shape, to find a place before anything is logged.
        shape = replace(summoner, id="", profile=profile, airborne=False)
        if (rect := hiding.find_place(context, shape, cast.aim, _ARRIVES_WITHIN)) is None:
            return
        context.emit(events.Summoned(summoner.id, recruit))
        context.emit(events.Placed(recruit.ids[0], rect[:2], summoner.facing, "arrived"))
        _apply(cast, effect.then, [battle.units[recruit.ids[0]]])


@_does(fx.Control)
def _control(cast: Cast, _: fx.Control, units: list[Unit]) -> None:
    for unit in units:
        if not unit.is_inert:
            cast.context.emit(events.Controlled(unit.id, cast.at.unit.seat))


@_does(fx.Hide)
def _hide(cast: Cast, effect: fx.Hide, units: list[Unit]) -> None:
    # A borrowed unit would take its secret back to the other side.
    seen = [unit for unit in units if not unit.hidden and unit.seat == unit.owner]
    seen = [unit for unit in seen if unit.id not in cast.unshielded]
    for unit in seen:
        hiding.hide(cast.context, unit)
    if effect.for_a_round:
        marks.give(cast.context, seen, f"{cast.rule}/veil", {"veiled": 1})


@_does(fx.Reveal)
def _reveal(cast: Cast, effect: fx.Reveal, _: list[Unit]) -> None:
    enemies = fx.Who("enemies", effect.within)
    hiding.reveal(cast.context, _hidden_among(cast.context, cast.at.unit, enemies, cast.at.rect))


@_does(fx.Lay)
def _lay(cast: Cast, effect: fx.Lay, _: list[Unit]) -> None:
    battle, unit = cast.context.battle, cast.at.unit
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
    cast.context.emit(events.ZoneSet(f"{unit.id}/{cast.rule}/{unit.used[cast.rule]}", zone))


@_does(fx.Revive)
def _revive(cast: Cast, _: fx.Revive, units: list[Unit]) -> None:
    for unit in units:
        if unit.revived or unit.fell_at is None:
            continue
        if rect := hiding.find_place(cast.context, unit, unit.fell_at, _ARRIVES_WITHIN):
            health = max(1, unit.max_health // 2)
            cast.context.emit(events.Healed(unit.id, health, health, cast.rule))
            is_self = unit is cast.at.unit
            cast.context.emit(
                events.Placed(unit.id, rect[:2], unit.facing, "reborn" if is_self else "arrived")
            )


@_does(fx.FreeAttack)
def _free_attack(cast: Cast, _: fx.FreeAttack, units: list[Unit]) -> None:
    battle, unit = cast.context.battle, cast.at.unit
    for foe in units:
        if not (battle.is_present(unit) and battle.is_present(foe)):
            continue
        # On the move, it strikes from where it passes nearest.
        distance = partial(distance_squared, battle.rect(foe))
        standing = min(cast.path, key=distance, default=battle.rect(unit))
        action = aiming.check_free_attack(battle, unit, standing, foe, cast.rule, cast.reach)
        if isinstance(action, Action):
            attacks.attack(cast.context, [action])


@_does(fx.Volley)
def _volley(cast: Cast, _effect: fx.Volley, _: list[Unit]) -> None:
    for index, part in enumerate(cast.parts):
        half = partial(attacks.half, rule=cast.rule, first=not index)
        if (action := attacks.again(part)) and not attacks.attack(cast.context, [action], half):
            return


@_does(fx.Coordinate)
def _coordinate(cast: Cast, _effect: fx.Coordinate, _: list[Unit]) -> None:
    """Each of the two has a whole turn, and one that its start spoils adds nothing."""
    context, begun, ready = cast.context, [], []
    for part in cast.parts:
        if context.battle.is_present(helper := part.at.unit) and context.battle.result is None:
            begun.append(helper)
            ready += [part] * phases.open_turn(context, helper)
    context.acting.update(helper.id for helper in begun)
    able = [action for part in ready if (action := attacks.again(part))]
    if able and context.battle.result is None:
        attacks.attack(context, able, partial(attacks.combined, rule=cast.rule))
    for helper in begun:
        phases.close_turn(context, helper)


@_does(fx.Board)
def _board(cast: Cast, _: fx.Board, units: list[Unit]) -> None:
    cast.context.emit(events.Boarded(cast.at.unit.id, units[0].id))


@_does(fx.Unload)
def _unload(cast: Cast, _: fx.Unload, units: list[Unit]) -> None:
    battle = cast.context.battle
    for passenger in [battle.units[id] for id in units[0].passengers]:
        hiding.put_near(cast.context, passenger, battle.rect(units[0]), 2, "unloaded")


@_does(fx.Fly)
def _fly(cast: Cast, effect: fx.Fly, units: list[Unit]) -> None:
    battle, (unit,) = cast.context.battle, units
    if effect.airborne or terrain.can_land(battle.rows, battle.rect(unit)):
        cast.context.emit(events.Flew(unit.id, effect.airborne))


@_does(fx.Reload)
def _reload(cast: Cast, _: fx.Reload, units: list[Unit]) -> None:
    cast.context.emit(events.AmmoSet(units[0].id, SHOTS))


@_does(fx.Regroup)
def _regroup(cast: Cast, _: fx.Regroup, units: list[Unit]) -> None:
    context, (unit,) = cast.context, units
    pool = checks.pool_of(context.battle, unit, "notoriety")
    cohesion.change(context, unit.seat, checks.successes(context, unit, pool, "rally"), cast.rule)


@_does(fx.Enact)
def _enact(cast: Cast, _: fx.Enact, units: list[Unit]) -> None:
    targets = units if cast.at.foe else ()
    cast.context.note(Occurrence("action", cast.at.unit, targets, rule=cast.rule))
