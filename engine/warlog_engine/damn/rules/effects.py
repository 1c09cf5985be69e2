"""What each effect does, and the firing of triggers.

Triggers fire in this order: the unit's own, as its abilities are listed, and then those of
onlookers, in the order that they were mustered.
"""

from collections.abc import Sequence
from functools import partial
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.damn.model import abilities as fx
from warlog_engine.damn.model import events, terrain
from warlog_engine.damn.model.profiles import SHOTS
from warlog_engine.damn.model.state import TICKS_PER_ROUND, Unit
from warlog_engine.damn.rules import (
    aiming,
    attacks,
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
    unit_checks,
)
from warlog_engine.damn.rules.aiming import Action
from warlog_engine.damn.rules.context import Context, Occurrence
from warlog_engine.damn.rules.predicates import Situation
from warlog_engine.grids.squares import Rect, distance_squared, offset, within
from warlog_engine.vocabulary import pool_size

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
        context.note_harm(at, units, is_attack=not isinstance(spec.effects[0], fx.Enact))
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


def _apply(cast: Cast, effects: Sequence[fx.AnyEffect], units: list[Unit]) -> None:
    battle = cast.context.battle
    for effect in effects:
        chosen = aiming.select(cast.at, effect.who, cast.aim, cast.path) if effect.who else units
        if not isinstance(effect, fx.Revive):
            chosen = [unit for unit in chosen if battle.is_present(unit)]
        if chosen:
            _do(cast, effect, chosen)


def react(context: Context, hook: fx.Hook, at: Situation, path: Sequence[Rect]) -> None:
    battle, subject = context.battle, at.unit
    for rule, trigger in subject.kit.triggers.get(hook, ()):
        _fire(context, rule, trigger, at, path)
    for watcher in [battle.units[id] for id in battle.watchers]:
        for rule, trigger in watcher.kit.watches.get(hook, ()):
            rect, reach = battle.places.rects.get(watcher.id), trigger.of.within
            is_near = reach is None or (rect and at.rect and within(rect, at.rect, reach))
            is_about = is_near and any(predicates.chosen(battle, trigger.of, watcher, [subject]))
            if is_about and subject.health:
                watching = Situation(battle, watcher, rect, subject, at.rect)
                _fire(context, rule, trigger, watching, path)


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
    at, reach = replace(at, using=rule, weapon=weapon), trigger.who.within
    _apply(Cast(context, at, rule, rect, path=path, reach=reach), trigger.effects, units)


def _do(cast: Cast, effect: fx.AnyEffect, units: list[Unit]) -> None:
    context, battle, user, rule = cast.context, cast.context.battle, cast.at.unit, cast.rule
    match effect:
        case fx.Harm():
            blow = pools.blast(cast.at, effect, units, resisted=cast.is_area)
            combat.blast(context, cast.at, blow, rule)
        case fx.Heal():
            _heal(cast, effect, units)
        case fx.Boost():
            _boost(cast, effect, units)
        case fx.Unmark():
            marks.remove(context, units, rule)
        case fx.Afflict():
            for unit in units:
                turns = damage.share(effect.turns, ally=unit.side == user.side and unit is not user)
                marks.afflict(context, unit, effect.condition, turns, rule)
        case fx.Resist():
            _resist(cast, effect, units)
        case fx.Chance():
            for unit in units:
                if context.roll(user, [(rule, 1)], "chance", effect.need).result:
                    _apply(cast, effect.then, [unit])
        case fx.Slay():
            # One death may have taken the next victim too.
            for unit in filter(battle.is_present, units):
                combat.hurt(context, unit, unit.health, rule, cast.at)
        case fx.Push():
            _push(cast, effect, units)
        case fx.Leap():
            hiding.reveal(context, hiding.hidden_near(context, cast.aim, 0))
            if rect := hiding.find_place(context, units[0], cast.aim, 2):
                hiding.carry(context, units[0], rect, rule)
        case fx.Summon():
            _summon(cast, effect)
        case fx.Control():
            for unit in units:
                if not unit.is_inert:
                    context.emit(events.Controlled(unit.id, user.seat))
        case fx.Hide():
            _hide(cast, effect, units)
        case fx.Reveal():
            enemies = fx.Who("enemies", effect.within)
            hiding.reveal(context, _hidden_among(context, user, enemies, cast.at.rect))
        case fx.Lay():
            _lay(cast, effect)
        case fx.Revive():
            _revive(cast, units)
        case fx.FreeAttack():
            _free_attack(cast, units)
        case fx.Volley():
            _volley(cast)
        case fx.Coordinate():
            _coordinate(cast)
        case fx.Board():
            context.emit(events.Boarded(user.id, units[0].id))
        case fx.Unload():
            hiding.unload(context, units[0], 2)
        case fx.Fly():
            if effect.airborne or terrain.can_land(battle.rows, battle.rect(units[0])):
                context.emit(events.Flew(units[0].id, effect.airborne))
        case fx.Reload():
            context.emit(events.AmmoSet(units[0].id, SHOTS))
        case fx.Regroup():
            pool = unit_checks.pool_of(battle, units[0], "notoriety")
            gained = unit_checks.successes(context, units[0], pool, "rally")
            cohesion.change(context, units[0].seat, gained, rule)
        case fx.Enact():
            context.note(Occurrence("action", user, units if cast.at.foe else (), rule=rule))
        case _:
            assert_never(effect)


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


def _boost(cast: Cast, effect: fx.Boost, units: list[Unit]) -> None:
    barred = cast.unshielded if legality.shields(effect) else ()
    rest: fx.Gives = {stat: amount for stat, amount in effect.gives.items() if stat != "immune"}
    key = _key_of(cast, effect)
    for gives, are_barred in ((effect.gives, False), (rest, True)):
        bearers = [unit for unit in units if (unit.id in barred) == are_barred]
        marks.give(cast.context, bearers, cast.rule, gives, effect.turns, effect.when, key)


def _key_of(cast: Cast, mark: fx.Boost) -> str:
    """So that an ability's second mark does not replace its first."""
    effects = cast.at.unit.kit.abilities[cast.rule].every_effect
    number = [one for one in effects if isinstance(one, fx.Boost)].index(mark)
    return f"{cast.rule}/{number}" if number else cast.rule


def _resist(cast: Cast, effect: fx.Resist, units: list[Unit]) -> None:
    context = cast.context
    for unit in units:
        if not unit.health:
            continue
        pool = unit_checks.pool_of(context.battle, unit, effect.stat)
        need = max(1, min(RESISTANCE, pool_size(pool)))
        if unit_checks.successes(context, unit, pool, "resistance") < need:
            _apply(replace(cast, is_area=False), effect.otherwise, [unit])


def _push(cast: Cast, effect: fx.Push, units: list[Unit]) -> None:
    for unit in (one for one in units if not one.profile.is_structure):
        across, down = offset(cast.aim, cast.context.battle.rect(unit))
        way = (across, down) if effect.inches > 0 else (-across, -down)
        # A pull ends at its centre.
        inches = (
            effect.inches if effect.inches > 0 else min(-effect.inches, max(map(abs, way)) // 2)
        )
        hiding.shove(cast.context, unit, way, inches, cast.rule)


def _summon(cast: Cast, effect: fx.Summon) -> None:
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


def _hide(cast: Cast, effect: fx.Hide, units: list[Unit]) -> None:
    # A borrowed unit would take its secret back to the other side.
    seen = [unit for unit in units if not unit.hidden and unit.seat == unit.owner]
    seen = [unit for unit in seen if unit.id not in cast.unshielded]
    for unit in seen:
        hiding.hide(cast.context, unit)
    if effect.for_a_round:
        marks.give(cast.context, seen, f"{cast.rule}/veil", {"veiled": 1})


def _lay(cast: Cast, effect: fx.Lay) -> None:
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


def _revive(cast: Cast, units: list[Unit]) -> None:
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


def _free_attack(cast: Cast, units: list[Unit]) -> None:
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


def _volley(cast: Cast) -> None:
    for index, part in enumerate(cast.parts):
        half = partial(attacks.half, rule=cast.rule, first=not index)
        if (action := attacks.again(part)) and not attacks.attack(cast.context, [action], half):
            return


def _coordinate(cast: Cast) -> None:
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
