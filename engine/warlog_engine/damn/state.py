"""A battle's state, and the one function that changes it."""

from msgspec import Struct, field

from warlog_engine.damn import events
from warlog_engine.damn.profiles import Condition, Facing, Profile, Setup
from warlog_engine.squares import Rect, SpatialIndex
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Event


class Unit(Struct):
    id: str
    seat: int
    side: int
    profile: Profile
    health: int
    max_health: int
    facing: Facing = "north"
    conditions: dict[Condition, int] = field(default_factory=dict)
    spent: bool = False

    @property
    def name(self) -> str:
        return f"{self.profile.name} {self.id}"

    @property
    def airborne(self) -> bool:
        return self.profile.domain == "air"

    def rect_at(self, cell: Cell, facing: Facing | None = None) -> Rect:
        return (*cell, *self.profile.footprint(facing or self.facing))


class Side(Struct):
    standing: int = 0
    lost: int = 0
    """In Build Points."""
    ready: dict[str, bool] = field(default_factory=dict)
    """Its units in the current band that have yet to act (an ordered set)."""


class Battle(Struct):
    setup: Setup
    side_of: list[int]
    """By seat."""
    sides: list[Side]
    reserves: list[list[str] | None]
    """By seat: units still to deploy, or None before its army is mustered."""
    units: dict[str, Unit] = field(default_factory=dict)
    places: SpatialIndex = field(default_factory=SpatialIndex)
    round: int = 0
    bands: list[events.Band] = field(default_factory=list)
    """Those still to come this round."""
    band: int = 0
    order: list[int] = field(default_factory=list)
    to_act: int = 0
    active: events.Activated | None = None
    turns: int = 0
    objective: events.ObjectiveHeld = events.ObjectiveHeld(0)
    result: events.Decided | None = None

    def rect(self, unit: Unit) -> Rect:
        return self.places.rects[unit.id]


def evolve(battle: Battle, event: Event) -> None:
    kind = type(event)
    if kind in _UNIT_EVENTS:
        _evolve_unit(battle, event)
    else:
        _evolve_battle(battle, event)


_UNIT_EVENTS = frozenset(
    (events.Attacked, events.Damaged, events.TurnEnded, events.Moved, events.ConditionSet)
)


def _evolve_unit(battle: Battle, event: Event) -> None:
    match event:
        case events.Attacked():
            battle.units[event.unit].facing = event.facing
        case events.Damaged():
            unit = battle.units[event.unit]
            unit.health = event.health
            if unit.health == 0:
                _remove(battle, unit)
        case events.TurnEnded():
            unit = battle.units[event.unit]
            unit.spent = True
            battle.sides[unit.side].ready.pop(unit.id, None)
            battle.active = None
            battle.turns += 1
        case events.Moved():
            _place(battle, battle.units[event.unit], event.to, event.facing)
        case events.ConditionSet():
            conditions = battle.units[event.unit].conditions
            if event.turns:
                conditions[event.condition] = event.turns
            else:
                del conditions[event.condition]


def _evolve_battle(battle: Battle, event: Event) -> None:
    match event:
        case events.TurnPassed():
            battle.to_act = event.side
        case events.Activated():
            battle.active = event
        case events.BandBegan():
            _begin_band(battle, event)
        case events.RoundBegan():
            battle.round, battle.bands = event.round, event.bands
            for band in event.bands:
                for unit_id in band.units:
                    battle.units[unit_id].spent = False
        case events.ObjectiveHeld():
            battle.objective = event
        case events.Mustered():
            side = battle.side_of[event.seat]
            for new in event.units:
                unit = Unit(new.id, event.seat, side, new.profile, new.health, new.health)
                battle.units[new.id] = unit
            battle.reserves[event.seat] = [new.id for new in event.units]
        case events.Deployed():
            unit = _leave_reserve(battle, event.unit)
            battle.sides[unit.side].standing += 1
            _place(battle, unit, event.to, event.facing)
        case events.LeftBehind():
            _leave_reserve(battle, event.unit)
        case events.Decided():
            battle.result = event
        case _:
            raise TypeError(f"{type(event).__name__} is not an event of DAMN!")


def _place(battle: Battle, unit: Unit, cell: Cell, facing: Facing) -> None:
    unit.facing = facing
    battle.places.place(unit.id, unit.rect_at(cell))


def _remove(battle: Battle, unit: Unit) -> None:
    side = battle.sides[unit.side]
    side.standing -= 1
    side.lost += unit.profile.cost
    side.ready.pop(unit.id, None)
    unit.conditions.clear()
    battle.places.remove(unit.id)


def _leave_reserve(battle: Battle, unit_id: str) -> Unit:
    unit = battle.units[unit_id]
    (battle.reserves[unit.seat] or []).remove(unit_id)
    return unit


def _begin_band(battle: Battle, event: events.BandBegan) -> None:
    band = next(band for band in battle.bands if band.notoriety == event.notoriety)
    battle.bands = battle.bands[battle.bands.index(band) + 1 :]
    battle.band, battle.order, battle.to_act = event.notoriety, event.order, event.order[0]
    for unit_id in band.units:
        unit = battle.units[unit_id]
        if unit.health:
            battle.sides[unit.side].ready[unit_id] = True
