"""The one function that changes a battle."""

from collections.abc import Callable
from itertools import cycle
from typing import Any, TypeVar

from msgspec.structs import replace

from warlog_engine.damn.model import events, scenario_evolve, terrain
from warlog_engine.damn.model.abilities import Ability, Hide
from warlog_engine.damn.model.state import Battle, Kit, Unit
from warlog_engine.vocabulary import Event

E = TypeVar("E", bound=Event)
_APPLY: dict[type[Event], Callable[[Battle, Any], None]] = {}


def evolve(battle: Battle, event: Event) -> None:
    _APPLY.get(type(event), scenario_evolve.evolve)(battle, event)
    battle.scenario.memo.clear()


def _on(kind: type[E]) -> Callable[[Callable[[Battle, E], None]], None]:
    return lambda apply: _APPLY.update({kind: apply})


@_on(events.ListsWanted)
def _lists_wanted(battle: Battle, _: events.ListsWanted) -> None:
    battle.mustering = True


@_on(events.ListHeld)
def _list_held(battle: Battle, event: events.ListHeld) -> None:
    battle.forces[event.seat].held = event.army


@_on(events.ListHandedIn)
def _list_handed_in(battle: Battle, event: events.ListHandedIn) -> None:
    battle.forces[event.seat].handed_in = True


@_on(events.Mustered)
def _mustered(battle: Battle, event: events.Mustered) -> None:
    force = battle.forces[event.seat]
    battle.mustering, force.held = False, None
    _learn(battle, event.abilities)
    force.reserve = [
        unit for recruit in event.units for unit in _enlist(battle, event.seat, recruit)
    ]
    force.summons, force.themes, force.leader = event.summons, event.themes, event.leader
    force.cohesion = force.full_cohesion = event.cohesion
    force.supplies = event.supplies


def _learn(battle: Battle, abilities: dict[str, Ability]) -> None:
    battle.abilities |= abilities
    battle.can_hide |= any(
        isinstance(effect, Hide)
        for ability in abilities.values()
        for effect in (ability.action.effects if ability.action else ())
    )


def _enlist(battle: Battle, seat: int, recruit: events.Recruit) -> list[str]:
    force, profile, health = battle.forces[seat], recruit.profile, recruit.health
    kit, flies = Kit.of(profile, battle.abilities), profile.domain == "air"
    for id in recruit.ids:
        unit = Unit(id, seat, force.side, seat, profile, kit, health, health, flies, recruit.ammo)
        battle.units[id], unit.is_inert = unit, profile.is_inert
    force.units += recruit.ids
    battle.with_auras += recruit.ids if kit.auras else ()
    battle.watchers += recruit.ids if kit.watches else ()
    return recruit.ids


@_on(events.Summoned)
def _summoned(battle: Battle, event: events.Summoned) -> None:
    summoner = battle.units[event.by]
    summoner.summons += _enlist(battle, summoner.seat, event.recruit)
    battle.forces[summoner.seat].standing += len(event.recruit.ids)


@_on(events.Enlisted)
def _enlisted(battle: Battle, event: events.Enlisted) -> None:
    force = battle.forces[event.seat]
    _learn(battle, event.abilities)
    force.summons = force.summons | event.summons
    ids = _enlist(battle, event.seat, event.recruit)
    force.standing += len(ids) * (not event.recruit.profile.is_inert)


@_on(events.Removed)
def _removed(battle: Battle, event: events.Removed) -> None:
    unit = battle.units[event.unit]
    battle.forces[unit.owner].standing -= not unit.is_inert
    unit.health, unit.fell_at, unit.is_removed = 0, None, True
    _retire(battle, unit)


@_on(events.Defected)
def _defected(battle: Battle, event: events.Defected) -> None:
    unit, joined = battle.units[event.unit], battle.forces[event.seat]
    left = battle.forces[unit.owner]
    battle.forces[unit.seat].ready.pop(unit.id, None)
    left.units.remove(unit.id)
    joined.units.append(unit.id)
    left.standing -= not unit.is_inert
    joined.standing += not unit.is_inert
    joined.summons = left.summons | joined.summons
    unit.seat = unit.owner = event.seat
    unit.side, unit.spent, unit.standing = joined.side, True, None


@_on(events.Adjusted)
def _adjusted(battle: Battle, event: events.Adjusted) -> None:
    unit = battle.units[event.unit]
    unit.health, unit.max_health = event.health, max(unit.max_health, event.health)
    unit.profile = replace(
        unit.profile, **{str(stat): value for stat, value in event.stats.items()}
    )


@_on(events.NeutralsHandedOver)
def _directed(battle: Battle, event: events.NeutralsHandedOver) -> None:
    battle.referee_runs_neutrals = event.by_hand


@_on(events.Interrupted)
def _interrupted(battle: Battle, _: events.Interrupted) -> None:
    _ask_afresh(battle)


def _ask_afresh(battle: Battle) -> None:
    active = battle.units[battle.active.unit] if battle.active else None
    if active is not None and (active.seat != battle.to_act or not battle.is_present(active)):
        battle.active = None
    battle.steps += 1


_on(events.Checked)(lambda _battle, _event: None)


def _join(battle: Battle, unit: Unit) -> None:
    """If it is still in the reserve."""
    force = battle.forces[unit.owner]
    if force.reserve and unit.id in force.reserve:
        force.reserve.remove(unit.id)
        force.standing += not unit.is_inert


def _placed(battle: Battle, event: events.Deployed | events.Placed | events.Moved) -> None:
    unit = battle.units[event.unit]
    if type(event) is not events.Moved:
        _join(battle, unit)
        _take_off_table(battle, unit)
    if type(event) is events.Placed and event.why in ("unloaded", "arrived"):
        unit.spent = True
    unit.facing = event.facing
    battle.places.place(unit.id, unit.rect_at(event.to))


_APPLY.update(dict.fromkeys((events.Deployed, events.Placed, events.Moved), _placed))


def _take_off_table(battle: Battle, unit: Unit) -> None:
    battle.places.remove(unit.id)
    battle.hidden_places.remove(unit.id)
    if unit.aboard is not None:
        battle.units[unit.aboard].passengers.remove(unit.id)
    unit.hidden, unit.aboard = False, None


@_on(events.LeftBehind)
def _left_behind(battle: Battle, event: events.LeftBehind) -> None:
    (battle.forces[battle.units[event.unit].owner].reserve or []).remove(event.unit)


@_on(events.Hid)
def _hid(battle: Battle, event: events.Hid) -> None:
    unit = battle.units[event.unit]
    _join(battle, unit)
    if (rect := battle.places.rects.get(unit.id)) is not None:
        battle.places.remove(unit.id)
        battle.hidden_places.place(unit.id, rect)
    unit.hidden = battle.can_hide = True
    unit.shielded_in = battle.round


@_on(events.MovedHidden)
def _crept(battle: Battle, event: events.MovedHidden) -> None:
    unit = battle.units[event.unit]
    unit.facing = event.facing
    battle.hidden_places.place(unit.id, unit.rect_at(event.to))


@_on(events.Boarded)
def _boarded(battle: Battle, event: events.Boarded) -> None:
    unit = battle.units[event.unit]
    _join(battle, unit)
    _take_off_table(battle, unit)
    unit.aboard = event.carrier
    battle.units[event.carrier].passengers.append(unit.id)


@_on(events.Readied)
def _readied(battle: Battle, event: events.Readied) -> None:
    battle.forces[battle.units[event.unit].seat].ready[event.unit] = True


@_on(events.RoundBegan)
def _round_began(battle: Battle, event: events.RoundBegan) -> None:
    battle.round, battle.bands = event.round, event.bands
    for band in event.bands:
        for unit_id in band.units:
            battle.units[unit_id].spent = False
    for force in battle.forces:
        force.began_round_with, force.carrying_on = force.standing, False


@_on(events.BandBegan)
def _band_began(battle: Battle, event: events.BandBegan) -> None:
    band = next(band for band in battle.bands if band.notoriety == event.notoriety)
    battle.bands = battle.bands[battle.bands.index(band) + 1 :]
    battle.band, battle.order = event.notoriety, event.order
    for unit_id in band.units:
        unit = battle.units[unit_id]
        if battle.is_present(unit) and not unit.spent:
            battle.forces[unit.seat].ready[unit_id] = True


@_on(events.TurnPassed)
def _turn_passed(battle: Battle, event: events.TurnPassed) -> None:
    battle.to_act = event.seat


@_on(events.Activated)
def _activated(battle: Battle, event: events.Activated) -> None:
    battle.active = event
    battle.steps += 1


@_on(events.Attacked)
def _attacked(battle: Battle, event: events.Attacked) -> None:
    battle.units[event.unit].facing = event.facing
    if event.using is not None:
        _count_use(battle, battle.units[event.unit], event.using)


@_on(events.Used)
def _used(battle: Battle, event: events.Used) -> None:
    _count_use(battle, battle.units[event.unit], event.ability)


def _count_use(battle: Battle, unit: Unit, rule: str) -> None:
    unit.used[rule], unit.used_on[rule] = unit.used.get(rule, 0) + 1, unit.turns
    battle.steps += 1


@_on(events.Thwarted)
def _thwarted(battle: Battle, _: events.Thwarted) -> None:
    battle.steps += 1


@_on(events.Damaged)
def _damaged(battle: Battle, event: events.Damaged) -> None:
    unit = battle.units[event.unit]
    had, unit.health = unit.health, event.health
    if unit.health:
        return
    battle.health_when_slain[unit.id, event.rolls] = had
    force = battle.forces[unit.owner]
    killer = battle.units[event.by].side if event.by else force.side
    if event.by and killer != force.side and not unit.is_inert:
        battle.units[event.by].kills += 1
    sides = range(len(battle.scores))
    unit.credited = [s for s in sides if s != force.side and killer in (s, force.side)]
    unit.fell_at = battle.places.rects.get(unit.id)
    _tally(battle, unit, 1)
    _retire(battle, unit)


def _tally(battle: Battle, unit: Unit, deaths: int) -> None:
    force = battle.forces[unit.owner]
    force.standing -= deaths * (not unit.is_inert)
    force.lost += deaths * unit.profile.cost
    force.lost_hqs += deaths * ("hq" in unit.profile.tags)
    for side in unit.credited:
        battle.scores[side] += deaths * unit.profile.cost


def _retire(battle: Battle, unit: Unit) -> None:
    if battle.scenario.items:
        scenario_evolve.let_go(battle, unit.id)
    battle.forces[unit.seat].ready.pop(unit.id, None)
    unit.seat, unit.side, unit.stress = unit.owner, battle.forces[unit.owner].side, None
    unit.conditions.clear()
    unit.marks.clear()
    _take_off_table(battle, unit)


@_on(events.Healed)
def _healed(battle: Battle, event: events.Healed) -> None:
    unit = battle.units[event.unit]
    if unit.health == 0:
        unit.revived = True
        _tally(battle, unit, -1)
    unit.health = event.health


@_on(events.ConditionSet)
def _condition_set(battle: Battle, event: events.ConditionSet) -> None:
    unit = battle.units[event.unit]
    if event.turns:
        unit.conditions[event.condition] = event.turns
    else:
        del unit.conditions[event.condition]
        unit.used_on[event.condition] = unit.turns


@_on(events.Marked)
def _marked(battle: Battle, event: events.Marked) -> None:
    for unit_id in event.units:
        marks = battle.units[unit_id].marks
        battle.units[unit_id].was_marked = True
        if event.mark is None:
            del marks[event.key]
        else:
            marks[event.key] = event.mark
            if "immune" in event.mark.gives:
                battle.units[unit_id].shielded_in = battle.round
        if any(mark.until for mark in marks.values()):
            battle.timed[unit_id] = True
        else:
            battle.timed.pop(unit_id, None)


@_on(events.ZoneSet)
def _zone_set(battle: Battle, event: events.ZoneSet) -> None:
    if event.zone is None:
        del battle.zones[event.id]
    else:
        battle.zones[event.id] = event.zone


def _reshaped(battle: Battle, event: events.Flattened | events.Reshaped) -> None:
    battle.rows = terrain.changed(battle.rows, zip(event.cells, cycle(event.into)))
    battle.symbols = "".join(dict.fromkeys(battle.symbols + event.into))


_APPLY.update(dict.fromkeys((events.Flattened, events.Reshaped), _reshaped))


@_on(events.Flew)
def _flew(battle: Battle, event: events.Flew) -> None:
    battle.units[event.unit].airborne = event.airborne


@_on(events.AmmoSet)
def _ammo_set(battle: Battle, event: events.AmmoSet) -> None:
    battle.units[event.unit].ammo = event.shots


@_on(events.Controlled)
def _controlled(battle: Battle, event: events.Controlled) -> None:
    unit = battle.units[event.unit]
    if battle.forces[unit.seat].ready.pop(unit.id, False):
        battle.forces[event.seat].ready[unit.id] = True
    unit.seat, unit.side = event.seat, battle.forces[event.seat].side


@_on(events.Stressed)
def _stressed(battle: Battle, event: events.Stressed) -> None:
    for unit_id in event.units:
        battle.units[unit_id].stress = event.stress
        battle.units[unit_id].outranked_by += [event.by] if event.by else []


@_on(events.MoraleChecked)
def _morale_checked(battle: Battle, event: events.MoraleChecked) -> None:
    unit = battle.units[event.unit]
    unit.stress, unit.checked_in = None, battle.round
    battle.forces[unit.owner].was_steadfast |= event.result == "steadfast"


@_on(events.CohesionSet)
def _cohesion_set(battle: Battle, event: events.CohesionSet) -> None:
    battle.forces[event.seat].cohesion = event.score


@_on(events.SuppliesSet)
def _supplies_set(battle: Battle, event: events.SuppliesSet) -> None:
    battle.forces[event.seat].supplies = event.rounds


@_on(events.StandingSet)
def _standing_set(battle: Battle, event: events.StandingSet) -> None:
    for unit_id in event.units:
        battle.units[unit_id].standing = event.order


@_on(events.CarriedOn)
def _carried_on(battle: Battle, event: events.CarriedOn) -> None:
    battle.forces[event.seat].carrying_on = event.on
    battle.steps += 1


@_on(events.TurnEnded)
def _turn_ended(battle: Battle, event: events.TurnEnded) -> None:
    unit = battle.units[event.unit]
    unit.spent = True
    unit.turns += 1
    for key, mark in list(unit.marks.items()):
        if mark.turns == 1:
            del unit.marks[key]
        elif mark.turns:
            unit.marks[key] = replace(mark, turns=mark.turns - 1)
    battle.forces[unit.seat].ready.pop(unit.id, None)
    if battle.active is not None and battle.active.unit == unit.id:
        battle.active = None
    battle.steps += 1
    battle.forces[battle.to_act].last_acted = battle.steps


@_on(events.ObjectiveHeld)
def _objective_held(battle: Battle, event: events.ObjectiveHeld) -> None:
    battle.objective = event


@_on(events.Withdrew)
def _withdrew(battle: Battle, event: events.Withdrew) -> None:
    for seat in battle.team(event.side):
        force = battle.forces[seat]
        force.withdrawn, force.standing, force.reserve = True, 0, []
        force.traps = []
        battle.scenario.placers = [placer for placer in battle.scenario.placers if placer != seat]
        for unit_id in force.units:
            _retire(battle, battle.units[unit_id])
    _ask_afresh(battle)


@_on(events.LastRoundSet)
def _last_round_set(battle: Battle, event: events.LastRoundSet) -> None:
    battle.setup = replace(battle.setup, rounds=event.round)


@_on(events.Decided)
def _decided(battle: Battle, event: events.Decided) -> None:
    battle.result = event
