"""A scenario's rule in the act: whose it is, where, and whom it picks out."""

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.damn.model import events
from warlog_engine.damn.model.abilities import Weapon, When
from warlog_engine.damn.model.script import Harm, OnUnits, Rule, Scripted, Step
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.rules import hiding, objectives, predicates, sight
from warlog_engine.damn.rules.context import Context
from warlog_engine.damn.rules.predicates import Situation
from warlog_engine.grids.squares import Rect, within
from warlog_engine.view import NEUTRAL

MOST_EFFORT = 20_000
"""For one command, in units looked at. It bounds a record's size and the time that it takes."""
EFFORT_OF_AN_EVENT = 4


class Scope(Struct, frozen=True):
    context: Context
    rule: Scripted
    side: int = NEUTRAL
    unit: Unit | None = None
    target: Unit | None = None
    here: tuple[Rect, ...] = ()
    zone: str = ""
    giver: int | None = None
    """The seat that gave the order, if it is one."""
    has_attacked: bool = False
    """Its unit has begun the attack that these steps make."""
    weapon: Weapon | None = None
    """Of the attack that set the rule off."""

    @property
    def battle(self) -> Battle:
        return self.context.battle

    @property
    def seat(self) -> int:
        """Whose dice they are."""
        return self.seats[0]

    @property
    def seats(self) -> tuple[int, ...]:
        """The one player whose doing it is, or else the whole side."""
        team, actor = self.battle.team(self.side), self.unit.seat if self.unit else self.giver
        return (actor,) if actor is not None and actor in team else team

    def meets(self, when: When, *, flushes: bool = False) -> bool:
        """A hidden unit's place is tested only by what then `flushes` it out."""
        battle, unit, when = self.battle, self.unit, objectives.bound(when, self.side, self.zone)
        if unit is None:
            return predicates.side_holds(when, battle, self.side)
        foe_rect = battle.places.rects.get(self.target.id) if self.target else None
        is_unseen = unit.hidden and battle.is_present(unit) and not flushes
        rect = None if is_unseen else whereabouts(battle, unit)
        at = Situation(battle, unit, rect, self.target, foe_rect, self.weapon)
        at.side = self.side
        return predicates.holds(when, at)

    def about(self, unit: Unit) -> "Scope":
        """The same rule, now of another unit. The one before becomes the target."""
        rect = self.battle.places.rects.get(unit.id)
        target = self.target if unit is self.unit else self.unit
        here, has_attacked = (rect,) if rect else (), self.has_attacked and unit is self.unit
        return replace(self, unit=unit, target=target, here=here, has_attacked=has_attacked)

    def of_step(self, step: Step) -> "Scope | None":
        """With the step's own `role` and `at`. None if there is no such place."""
        battle, inner = self.battle, self
        if step.role not in (None, objectives.OWN):
            inner = replace(inner, side=battle.scenario.sides[step.role or ""])
        if step.at is None or step.at == objectives.HERE:
            return inner
        here = places(battle, step.at, inner.side)
        zone = step.at if step.at in battle.scenario.zones else inner.zone
        return replace(inner, here=here, zone=zone) if here else None


def starts_attacks(rule: Scripted) -> bool:
    """What follows from another attack, or from the unit's own death, is no new one."""
    return isinstance(rule, Rule) and rule.on not in ("attack", "slew", "slain")


def _is_screened(scope: Scope, step: OnUnits, rect: Rect | None) -> bool:
    """Whether smoke keeps the step's attack from a place that is not adjacent."""
    if not (isinstance(step, Harm) and step.dealt and scope.unit and starts_attacks(scope.rule)):
        return False
    standing = whereabouts(scope.battle, scope.unit)
    if standing is None or rect is None or within(standing, rect, 1):
        return False
    return sight.is_smoked(scope.battle.zones.values(), standing, rect)


def can_afford(context: Context, effort: int) -> bool:
    if context.is_overrun:
        return False
    context.effort += effort
    # Only what is public counts, so that running out betrays nothing.
    if context.effort + EFFORT_OF_AN_EVENT * len(context.play.public) > MOST_EFFORT:
        context.is_overrun = True
        context.emit(events.Overrun())
    return not context.is_overrun


def whereabouts(battle: Battle, unit: Unit) -> Rect | None:
    """Its true place, or where it fell."""
    return battle.rect(unit) if battle.is_present(unit) else None if unit.health else unit.fell_at


def places(battle: Battle, name: str, side: int) -> tuple[Rect, ...]:
    """Of a zone, of objects, or of the units in plain sight that have a tag."""
    scenario, rects = battle.scenario, battle.places.rects
    if zone := objectives.rects_of(battle, name, side):
        return zone
    items = [item for item in scenario.items.values() if item.kind == name]
    found = [rects.get(item.carrier) if item.carrier else item.rect for item in items]
    found = found or [rects.get(unit.id) for unit in objectives.tagged(battle, name)]
    return tuple(rect for rect in found if rect)


def pick(scope: Scope, step: OnUnits, *, flushes: bool = False) -> list[Unit]:
    """A hidden unit is picked by its place only by what `flushes` it out."""
    battle = scope.battle
    if step.units is None and step.within is None:
        unit = scope.unit if step.who == "unit" else scope.target
        is_there = unit is not None and battle.is_present(unit)
        rect = battle.places.rects.get(unit.id) if unit else None
        return [unit] if unit and is_there and not _is_screened(scope, step, rect) else []
    if not can_afford(scope.context, len(battle.units) * (1 + len(step.units or ())) // 2):
        return []
    when, found = objectives.bound(step.units or (), scope.side, scope.zone), []
    for unit in filter(battle.is_present, battle.units.values()):
        rect = battle.rect(unit) if flushes or not unit.hidden else None
        is_near = step.within is None or (
            rect is not None and any(within(rect, one, step.within) for one in scope.here)
        )
        is_reached = is_near and not _is_screened(scope, step, rect)
        if is_reached and predicates.holds(when, Situation(battle, unit, rect)):
            found.append(unit)
    found = found[: step.most or None]
    hiding.reveal(scope.context, found if flushes else ())
    return found
