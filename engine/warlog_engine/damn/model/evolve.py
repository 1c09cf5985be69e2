"""The one function that changes a battle."""

from itertools import cycle
from typing import cast

from msgspec.structs import replace

from warlog_engine.damn.model import events, terrain
from warlog_engine.damn.model.abilities import Ability, Hide
from warlog_engine.damn.model.scenario_state import Item, LaidTrap, alliance, pair, use
from warlog_engine.damn.model.state import Battle, Kit, Unit
from warlog_engine.grids.squares import Facing, SpatialIndex
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Event

_NEWS_KEPT = 6


def evolve(battle: Battle, event: Event) -> None:
    # Nearly every turn has these three, and `type` tells them many times faster than `match`.
    if type(event) is events.TurnEnded:
        _turn_ended(battle, battle.units[event.unit])
    elif type(event) is events.TurnPassed:
        battle.to_act = event.seat
    elif type(event) is events.Damaged:
        _damaged(battle, battle.units[event.unit], event)
    elif isinstance(event, events.UnitEvent):
        _evolve_unit(battle, battle.units[event.unit], event)
    else:
        _evolve_battle(battle, event)
    battle.scenario.memo.clear()


def _evolve_unit(battle: Battle, unit: Unit, event: events.UnitEvent) -> None:
    match event:
        case events.Attacked():
            unit.facing = event.facing
            if event.using is not None:
                _count_use(battle, unit, event.using)
        case events.Moved():
            _put(battle.places, unit, event.to, event.facing)
        case events.MovedHidden():
            _put(battle.hidden_places, unit, event.to, event.facing)
        case events.Deployed() | events.Placed():
            _join(battle, unit)
            _take_off_table(battle, unit)
            unit.spent |= isinstance(event, events.Placed) and event.why in ("unloaded", "arrived")
            _put(battle.places, unit, event.to, event.facing)
        case events.Boarded():
            _join(battle, unit)
            _take_off_table(battle, unit)
            unit.aboard = event.carrier
            battle.units[event.carrier].passengers.append(unit.id)
        case events.Hid():
            _hid(battle, unit)
        case events.LeftBehind():
            (battle.forces[unit.owner].reserve or []).remove(unit.id)
        case events.Activated():
            battle.active = event
            battle.steps += 1
        case events.Used():
            _count_use(battle, unit, event.ability)
        case events.Thwarted():
            battle.steps += 1
        case events.Readied():
            battle.forces[unit.seat].ready[unit.id] = True
        case events.Healed():
            if unit.health == 0:
                unit.revived = True
                _tally(battle, unit, -1)
            unit.health = event.health
        case events.ConditionSet(turns=0):
            del unit.conditions[event.condition]
            unit.used_on[event.condition] = unit.turns
        case events.ConditionSet():
            unit.conditions[event.condition] = event.turns
        case events.Flew():
            unit.airborne = event.airborne
        case events.AmmoSet():
            unit.ammo = event.shots
        case events.MoraleChecked():
            unit.stress, unit.checked_in = None, battle.round
            battle.forces[unit.owner].was_steadfast |= event.result == "steadfast"
        case events.Controlled():
            if battle.forces[unit.seat].ready.pop(unit.id, False):
                battle.forces[event.seat].ready[unit.id] = True
            unit.seat, unit.side = event.seat, battle.forces[event.seat].side
        case events.Defected():
            _defected(battle, unit, event.seat)
        case events.Adjusted():
            unit.health, unit.max_health = event.health, max(unit.max_health, event.health)
            unit.profile = replace(unit.profile, **cast(dict[str, int], event.stats))
        case events.Removed():
            battle.forces[unit.owner].standing -= not unit.is_inert
            unit.health, unit.fell_at, unit.is_removed = 0, None, True
            _retire(battle, unit)


def _evolve_battle(battle: Battle, event: Event) -> None:
    match event:
        case events.BandBegan():
            _band_began(battle, event)
        case events.RoundBegan():
            battle.round, battle.bands = event.round, event.bands
            battle.is_one_band = len(event.bands) == 1
            for unit_id in (id for band in event.bands for id in band.units):
                battle.units[unit_id].spent = False
            for force in battle.forces:
                force.began_round_with, force.carrying_on = force.standing, False
        case events.Marked():
            _marked(battle, event)
        case events.Stressed():
            for unit_id in event.units:
                battle.units[unit_id].stress = event.stress
                battle.units[unit_id].outranked_by += [event.by] if event.by else []
        case events.StandingSet():
            for unit_id in event.units:
                battle.units[unit_id].standing = event.order
        case events.CarriedOn():
            battle.forces[event.seat].carrying_on = event.on
            battle.steps += 1
        case events.ZoneSet(id, None):
            del battle.zones[id]
        case events.ZoneSet(id, events.Zone() as zone):
            battle.zones[id] = zone
        case events.Flattened() | events.Reshaped():
            battle.rows = terrain.changed(battle.rows, zip(event.cells, cycle(event.into)))
            battle.symbols = "".join(dict.fromkeys(battle.symbols + event.into))
        case events.ListsWanted():
            battle.mustering = True
        case events.ListHeld():
            battle.forces[event.seat].held = event.army
        case events.ListHandedIn():
            battle.forces[event.seat].handed_in = True
        case events.Mustered():
            _mustered(battle, event)
        case events.Summoned():
            summoner = battle.units[event.by]
            summoner.summons += _enlist(battle, summoner.seat, event.recruit)
            battle.forces[summoner.seat].standing += len(event.recruit.ids)
        case events.Enlisted():
            _enlisted(battle, event)
        case events.CohesionSet():
            battle.forces[event.seat].cohesion = event.score
        case events.SuppliesSet():
            battle.forces[event.seat].supplies = event.rounds
        case events.NeutralsHandedOver():
            battle.referee_runs_neutrals = event.by_hand
        case events.Interrupted():
            _ask_afresh(battle)
        case events.Withdrew():
            _withdrew(battle, event)
        case events.ObjectiveHeld():
            battle.objective = event
        case events.LastRoundSet():
            battle.setup = replace(battle.setup, rounds=event.round)
        case events.Decided():
            battle.result = event
        case _:
            _evolve_scenario(battle, event)


def _evolve_scenario(battle: Battle, event: Event) -> None:
    scenario = battle.scenario
    match event:
        case events.StageSet():
            scenario.is_staged, scenario.placers = True, list(event.placers)
            for seat, kind in event.traps:
                battle.forces[seat].traps.append(kind)
        case events.PlacingDone(seat, what):
            scenario.placers.remove(seat)
            scenario.placed_beasts += [seat] * (what == "beast")
            battle.steps += 1
        case events.RuleUsed(rule, side, zone):
            scenario.fired[use(rule, side, zone)] = battle.round
            battle.steps += 1
        case events.Narrated():
            scenario.news = [*scenario.news, (battle.round, event.text)][-_NEWS_KEPT:]
            scenario.last_told = event.rule
        case events.Counted():
            scenario.counts[event.counter][event.side] = event.value
        case events.ZoneOwned(zone, side):
            scenario.owners[zone] = side
        case events.ZoneClosed(zone, None):
            del scenario.closed[zone]
        case events.ZoneClosed(zone, int(until)):
            scenario.closed[zone] = until
        case events.ItemMoved(item, unit, how, cell):
            scenario.items[item] = Item(
                scenario.items[item].kind, cell, unit if how == "taken" else None
            )
        case events.ItemDestroyed(item):
            del scenario.items[item]
        case events.TrapLaid(kind, layer):
            scenario.laid += 1
            if layer is not None:
                battle.forces[layer].traps.remove(kind)
        case events.TrapHidden(id, kind, cell):
            scenario.laid_traps[id] = LaidTrap(kind, cell)
        case events.TrapFound(id):
            # The public events alone never laid it.
            scenario.laid_traps.pop(id, None)
        case events.SecretDealt(side, rule):
            scenario.secrets[side] = rule
        case events.SecretShown(side, rule, is_met):
            scenario.disclosed[side] = (rule, is_met)
        case events.AllianceOffered(side, to):
            scenario.offers[pair(side, to)] = battle.round
            battle.steps += 1
        case events.AllianceMade((one, other), until):
            scenario.alliances[alliance(one, other)] = until
            scenario.offers.pop(pair(other, one), None)
            battle.steps += 1
        case events.AllianceEnded(sides, why):
            del scenario.alliances[key := alliance(*sides)]
            if why == "betrayed" and key not in scenario.betrayals:
                scenario.betrayals.append(key)


def _put(index: SpatialIndex, unit: Unit, to: Cell, facing: Facing) -> None:
    unit.facing = facing
    index.place(unit.id, unit.rect_at(to))


def _hid(battle: Battle, unit: Unit) -> None:
    _join(battle, unit)
    if (rect := battle.places.rects.get(unit.id)) is not None:
        battle.places.remove(unit.id)
        battle.hidden_places.place(unit.id, rect)
    unit.hidden = battle.can_hide = True
    unit.hid_at, unit.hid_on = rect, unit.turns
    unit.shielded_in = battle.round


def _learn(battle: Battle, abilities: dict[str, Ability]) -> None:
    battle.abilities |= abilities
    effects = (effect for ability in abilities.values() for effect in ability.effects)
    battle.can_hide |= any(isinstance(effect, Hide) for effect in effects)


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


def _enlisted(battle: Battle, event: events.Enlisted) -> None:
    force = battle.forces[event.seat]
    _learn(battle, event.abilities)
    force.summons = force.summons | event.summons
    ids = _enlist(battle, event.seat, event.recruit)
    force.standing += len(ids) * (not event.recruit.profile.is_inert)


def _defected(battle: Battle, unit: Unit, seat: int) -> None:
    left, joined = battle.forces[unit.owner], battle.forces[seat]
    battle.forces[unit.seat].ready.pop(unit.id, None)
    left.units.remove(unit.id)
    joined.units.append(unit.id)
    left.standing -= not unit.is_inert
    joined.standing += not unit.is_inert
    joined.summons = left.summons | joined.summons
    unit.seat = unit.owner = seat
    unit.side, unit.spent, unit.standing = joined.side, True, None


def _ask_afresh(battle: Battle) -> None:
    active = battle.units[battle.active.unit] if battle.active else None
    if active is not None and (active.seat != battle.to_act or not battle.is_present(active)):
        battle.active = None
    battle.steps += 1


def _join(battle: Battle, unit: Unit) -> None:
    """If it is still in the reserve."""
    force = battle.forces[unit.owner]
    if force.reserve and unit.id in force.reserve:
        force.reserve.remove(unit.id)
        force.standing += not unit.is_inert


def _take_off_table(battle: Battle, unit: Unit) -> None:
    battle.places.remove(unit.id)
    battle.hidden_places.remove(unit.id)
    if unit.aboard is not None:
        battle.units[unit.aboard].passengers.remove(unit.id)
    if unit.hidden:
        # The way that it faced was a secret.
        unit.facing = "north"
    unit.hidden, unit.aboard = False, None


def _count_use(battle: Battle, unit: Unit, rule: str) -> None:
    unit.used[rule], unit.used_on[rule] = unit.used.get(rule, 0) + 1, unit.turns
    battle.steps += 1


def _damaged(battle: Battle, unit: Unit, event: events.Damaged) -> None:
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
    _let_go(battle, unit.id)
    battle.forces[unit.seat].ready.pop(unit.id, None)
    unit.seat, unit.side, unit.stress = unit.owner, battle.forces[unit.owner].side, None
    unit.conditions.clear()
    unit.marks.clear()
    _take_off_table(battle, unit)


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


def _turn_ended(battle: Battle, unit: Unit) -> None:
    unit.spent = True
    unit.turns += 1
    for key, mark in list(unit.marks.items()) if unit.marks else ():
        if mark.turns == 1:
            del unit.marks[key]
        elif mark.turns:
            unit.marks[key] = replace(mark, turns=mark.turns - 1)
    battle.forces[unit.seat].ready.pop(unit.id, None)
    if battle.active is not None and battle.active.unit == unit.id:
        battle.active = None
    battle.steps += 1
    battle.forces[battle.to_act].last_acted = battle.steps


def _band_began(battle: Battle, event: events.BandBegan) -> None:
    band = next(band for band in battle.bands if band.notoriety == event.notoriety)
    battle.bands = battle.bands[battle.bands.index(band) + 1 :]
    battle.band, battle.order = event.notoriety, event.order
    for unit_id in band.units:
        unit = battle.units[unit_id]
        if battle.is_present(unit) and not unit.spent:
            battle.forces[unit.seat].ready[unit_id] = True


def _withdrew(battle: Battle, event: events.Withdrew) -> None:
    for seat in battle.team(event.side):
        force = battle.forces[seat]
        force.withdrawn, force.standing, force.reserve = True, 0, []
        force.traps = []
        battle.scenario.placers = [placer for placer in battle.scenario.placers if placer != seat]
        for unit_id in force.units:
            _retire(battle, battle.units[unit_id])
    _ask_afresh(battle)


def _let_go(battle: Battle, unit: str) -> None:
    """What a unit carries stays where it leaves the battle."""
    scenario = battle.scenario
    if (id := scenario.carried_by(unit)) is not None:
        rects, carrier = battle.places.rects, battle.units[unit].aboard
        wreck = carrier and (rects.get(carrier) or battle.units[carrier].fell_at)
        rect = rects.get(unit) or wreck
        item = scenario.items[id]
        scenario.items[id] = Item(item.kind, rect[:2] if rect else item.cell, left_by=unit)
