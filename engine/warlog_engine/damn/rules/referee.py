"""The referee's acts on the table itself."""

from typing import get_args

from msgspec.structs import replace

from warlog_engine.damn.model import commands, events
from warlog_engine.damn.model.profiles import Line
from warlog_engine.damn.model.script import Tested
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.model.terrain import SYMBOLS
from warlog_engine.damn.rules import (
    arrivals,
    combat,
    hiding,
    marks,
    movement,
    terrain_changes,
    unit_checks,
)
from warlog_engine.damn.rules.context import Context
from warlog_engine.files.datafiles import find
from warlog_engine.grids.squares import contains, squares
from warlog_engine.text.names import Index
from warlog_engine.text.strings import quoted
from warlog_engine.view import NEUTRAL
from warlog_engine.vocabulary import Command, Official, Refusal, Refused, accepted

RULE = "referee"
STATS: tuple[Tested, ...] = get_args(Tested)


def admit(battle: Battle, seat: int, act: Command) -> Command | Refusal:
    """With a counter given by its id."""
    if not isinstance(act, commands.AdjustCounter) or not (counters := battle.scenario.counters):
        return act
    index = Index("counter", {id: (one.name, id) for id, one in counters.items()})
    named = (id for id, one in counters.items() if act.counter in (id, one.name))
    if (id := next(named, None) or index.get(act.counter)) is None:
        return Refusal("unknown_counter", index.complaint(act.counter))
    return replace(act, counter=id)


def decide(context: Context, act: Official) -> None:
    if not context.battle.is_mustered:
        raise Refused("wrong_phase", "That waits until every army is chosen.")
    match act:
        case commands.Reinforce():
            _reinforce(context, act)
        case commands.SetTerrain():
            _set_terrain(context, act)
        case commands.RunNeutrals():
            context.emit(events.NeutralsHandedOver(act.by_hand))
        case commands.AdjustCounter():
            _adjust_counter(context, act)
        case commands.AdjustUnit():
            _adjust(context, _in_play(context, act.unit), act)
        case commands.CallCheck():
            unit_checks.passes(context, _in_play(context, act.unit), act, RULE)
        case commands.RemoveUnit():
            arrivals.remove(context, _in_play(context, act.unit), RULE)
        case commands.HideUnit():
            _hide(context, _in_play(context, act.unit))
        case commands.RevealUnit():
            if not (unit := _in_play(context, act.unit)).hidden:
                raise Refused("not_now", f"{unit.name} is not hidden.")
            hiding.reveal(context, [unit])
        case _:
            raise Refused("not_allowed", "A unit must be written out before it is logged.")


def _in_play(context: Context, id: str) -> Unit:
    unit = context.battle.units.get(id)
    if unit is None or not context.battle.is_in_play(unit):
        raise Refused("unknown_unit", f"There is no unit {quoted(id)} in play.")
    return unit


def _hide(context: Context, unit: Unit) -> None:
    if unit.hidden:
        raise Refused("not_now", f"{unit.name} is already hidden.")
    if unit.aboard is not None:
        raise Refused("not_now", f"{unit.name} is aboard {unit.aboard}, so hide that.")
    if unit.seat != unit.owner:
        raise Refused("not_now", f"{unit.name} cannot hide while another side controls it.")
    hiding.hide(context, unit)


def _reinforce(context: Context, act: commands.Reinforce) -> None:
    battle, profile = context.battle, act.army.lines[0].profile
    seat = battle.neutral_seat if act.seat is None else act.seat
    if act.seat is not None and (seat >= len(battle.players) or battle.forces[seat].withdrawn):
        raise Refused("unknown_seat", "That player is not in this battle now.")
    if not arrivals.has_room(battle, seat):
        raise Refused("too_many_units", "This battle can take no more such units.")
    shape = arrivals.stand_in(profile, seat, battle.forces[seat].side)
    _require_square(context, shape, act.to)
    arrivals.bring(context, (seat,), (Line(profile, 1, (act.to,)),), (), act.army)


def _require_square(context: Context, unit: Unit, to: tuple[int, int]) -> None:
    if not movement.can_stop(context.battle, unit, unit.rect_at(to)):
        raise Refused(
            "impassable", f"{unit.profile.name} cannot stand at {to}: check ground and edges."
        )
    if not hiding.is_free(context, unit, unit.rect_at(to)):
        raise Refused("occupied", f"Another unit is in the way at {to}.")


def _set_terrain(context: Context, act: commands.SetTerrain) -> None:
    battle, rect = context.battle, (*act.at, act.width, act.height)
    symbol = accepted(find("terrain", act.terrain, SYMBOLS))
    if not contains(battle.setup.map.bounds, rect):
        raise Refused("bad_aim", "The whole area must lie on the table.")
    if not (changes := terrain_changes.possible(battle, dict.fromkeys(squares(rect), symbol))):
        raise Refused(
            "bad_aim", "That ground is so already, or has a unit on it that could not stay."
        )
    terrain_changes.reshape(context, changes, RULE)


def _adjust_counter(context: Context, act: commands.AdjustCounter) -> None:
    scenario = context.battle.scenario
    if not scenario.counters:
        raise Refused("not_allowed", "This battle keeps no score or counters.")
    counter = accepted(find("counter", act.counter, scenario.counters))
    side = NEUTRAL if act.side is None else act.side
    is_theirs = side < len(context.battle.scores) and scenario.is_for(counter.roles, side)
    if not (counter.shared or is_theirs):
        sides = (
            one for one in range(len(context.battle.scores)) if scenario.is_for(counter.roles, one)
        )
        whose = " or ".join(map(scenario.role_name, sides))
        raise Refused("incomplete", f"Say whose {counter.name} it is: {whose}.")
    value = scenario.count(counter.id, side) + act.add
    if not act.add or not 0 <= value <= counter.most:
        raise Refused(
            "out_of_range", f"{counter.name} must change, and stay between 0 and {counter.most}."
        )
    context.set_counter(counter.id, side, value, RULE)


def _adjust(context: Context, unit: Unit, act: commands.AdjustUnit) -> None:
    stats = {stat: value for stat in STATS if (value := getattr(act, stat)) is not None}
    if not stats and (act.health, act.to, act.condition) == (None, None, None):
        raise Refused("incomplete", "Give it a new Health, stat, condition or square.")
    if act.to is not None:
        _require_square(context, unit, act.to)
    if act.to is not None and unit.hidden:
        context.play.is_secret = True
        hiding.move_hidden(context, unit, act.to, unit.facing)
    elif act.to is not None:
        context.emit(events.Placed(unit.id, act.to, unit.facing, "put"))
    if stats or act.health:
        context.emit(events.Adjusted(unit.id, act.health or unit.health, stats))
    if act.condition is not None and (act.turns or act.condition in unit.conditions):
        context.emit(events.ConditionSet(unit.id, act.condition, act.turns, RULE))
    if act.to is not None or act.condition is not None:
        marks.douse(context, unit)
    if act.health == 0:
        combat.hurt(context, unit, unit.health, RULE)
