"""The referee's acts on the table itself."""

from typing import get_args

from msgspec.structs import replace

from warlog_engine.damn import commands, events
from warlog_engine.damn.abilities import Condition
from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.profiles import Line
from warlog_engine.damn.rules import arrivals, checks, combat, hiding, landscape, marks, movement
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.rules.terrain import GROUNDS, SYMBOLS
from warlog_engine.damn.scenarios import table_steps
from warlog_engine.damn.scenarios.files import troops
from warlog_engine.damn.scenarios.script import MOST_COUNTED, Tested
from warlog_engine.damn.state import Battle, Unit
from warlog_engine.files.datafiles import find
from warlog_engine.forms import Act, Blank
from warlog_engine.grids.squares import contains, squares
from warlog_engine.text.names import Index
from warlog_engine.text.strings import quoted
from warlog_engine.view import NEUTRAL
from warlog_engine.vocabulary import Command, Official, Refusal

RULE = "referee"
STATS: tuple[Tested, ...] = get_args(Tested)


def resolve(order: commands.PlaceUnit) -> commands.Reinforce | Refusal:
    army = troops.lone(
        order.unit if isinstance(order.unit, dict) else {"unit": order.unit}, order.name
    )
    if isinstance(army, Refusal):
        return army
    return commands.Reinforce(order.by, order.reason, army, order.to, order.seat)


def admit(battle: Battle, seat: int, act: Command) -> Command | Refusal:
    """With a counter given by its id."""
    if not isinstance(act, commands.AdjustCounter) or not (counters := battle.plot.counters):
        return act
    index = Index("counter", {id: (one.name, id) for id, one in counters.items()})
    named = (id for id, one in counters.items() if act.counter in (id, one.name))
    if (id := next(named, None) or index.get(act.counter)) is None:
        return Refusal("unknown_counter", index.complaint(act.counter))
    return replace(act, counter=id)


def decide(fray: Fray, act: Official) -> Refusal | None:
    if not fray.battle.is_mustered:
        return Refusal("wrong_phase", "That waits until every army is chosen.")
    match act:
        case commands.Reinforce():
            return _reinforce(fray, act)
        case commands.SetTerrain():
            return _set_terrain(fray, act)
        case commands.RunNeutrals():
            return _run_neutrals(fray, act)
        case commands.AdjustCounter():
            return _adjust_counter(fray, act)
        case (
            commands.RemoveUnit()
            | commands.AdjustUnit()
            | commands.CallCheck()
            | commands.HideUnit()
            | commands.RevealUnit()
        ):
            unit = fray.battle.units.get(act.unit)
            if unit is None or not (fray.battle.is_present(unit) or unit.aboard):
                return Refusal("unknown_unit", f"There is no unit {quoted(act.unit)} in play.")
            return _act_on(fray, unit, act)
    return Refusal("not_allowed", "A unit must be written out before it is logged.")


def _act_on(fray: Fray, unit: Unit, act: Official) -> Refusal | None:
    match act:
        case commands.AdjustUnit():
            return _adjust(fray, unit, act)
        case commands.CallCheck():
            checks.passes(fray, unit, checks.Asked(RULE, act.stat, act.difficulty, act.successes))
        case commands.HideUnit():
            return _hide(fray, unit)
        case commands.RevealUnit() if not unit.hidden:
            return Refusal("not_now", f"{unit.name} is not hidden.")
        case commands.RevealUnit():
            hiding.reveal(fray, [unit])
        case _:
            arrivals.remove(fray, unit, RULE)
    return None


def _hide(fray: Fray, unit: Unit) -> Refusal | None:
    if unit.hidden:
        return Refusal("not_now", f"{unit.name} is already hidden.")
    if unit.aboard is not None:
        return Refusal("not_now", f"{unit.name} is aboard {unit.aboard}, so hide that.")
    if unit.seat != unit.owner:
        return Refusal("not_now", f"{unit.name} cannot hide while another side controls it.")
    hiding.hide(fray, unit)
    return None


def _reinforce(fray: Fray, act: commands.Reinforce) -> Refusal | None:
    battle, profile = fray.battle, act.army.lines[0].profile
    if act.seat is not None and (
        act.seat >= len(battle.players) or battle.forces[act.seat].withdrawn
    ):
        return Refusal("unknown_seat", f"There is no seat {act.seat} in this battle now.")
    seat = len(battle.players) if act.seat is None else act.seat
    if not arrivals.has_room(battle, seat):
        return Refusal("too_many_units", "This battle can take no more such units.")
    shape = arrivals.stand_in(profile, seat, battle.forces[seat].side)
    if refusal := _check_square(fray, shape, act.to):
        return refusal
    arrivals.bring(fray, (seat,), (Line(profile, 1, (act.to,)),), (), act.army)
    return None


def _check_square(fray: Fray, unit: Unit, to: tuple[int, int]) -> Refusal | None:
    if not movement.can_stop(fray.battle, unit, unit.rect_at(to)):
        return Refusal(
            "impassable", f"{unit.profile.name} cannot stand at {to}: check ground and edges."
        )
    if not hiding.is_free(fray, unit, unit.rect_at(to)):
        return Refusal("occupied", f"Another unit is in the way at {to}.")
    return None


def _set_terrain(fray: Fray, act: commands.SetTerrain) -> Refusal | None:
    battle, rect = fray.battle, (*act.at, act.width, act.height)
    if isinstance(symbol := find("terrain", act.terrain, SYMBOLS), Refusal):
        return symbol
    if not contains(battle.setup.map.bounds, rect):
        return Refusal("bad_aim", "The whole area must lie on the table.")
    if not (changes := landscape.possible(battle, dict.fromkeys(squares(rect), symbol))):
        return Refusal(
            "bad_aim", "That ground is so already, or has a unit on it that could not stay."
        )
    landscape.reshape(fray, changes, RULE)
    return None


def _run_neutrals(fray: Fray, act: commands.RunNeutrals) -> Refusal | None:
    if act.by_hand == fray.battle.is_directed:
        who = "You already run" if act.by_hand else "The engine already runs"
        return Refusal("wrong_phase", f"{who} the neutral forces.")
    fray.emit(events.Directed(act.by_hand))
    return None


def _adjust_counter(fray: Fray, act: commands.AdjustCounter) -> Refusal | None:
    plot = fray.battle.plot
    if not plot.counters:
        return Refusal("not_allowed", "This battle keeps no score or counters.")
    if isinstance(refusal := find("counter", id := act.counter, plot.counters), Refusal):
        return refusal
    side = NEUTRAL if act.side is None else act.side
    if not plot.counters[id].shared and (
        side >= len(fray.battle.scores) or not plot.is_for(plot.counters[id].roles, side)
    ):
        return Refusal("incomplete", f"Give a `side` that has {plot.counters[id].name}.")
    value = plot.count(id, side) + act.add
    if not act.add or not 0 <= value <= plot.counters[id].most:
        return Refusal("out_of_range", f"Change it, to between 0 and {plot.counters[id].most}.")
    table_steps.count(fray, id, side, value, RULE)
    return None


def _adjust(fray: Fray, unit: Unit, act: commands.AdjustUnit) -> Refusal | None:
    stats = {stat: value for stat in STATS if (value := getattr(act, stat)) is not None}
    if not stats and (act.health, act.to, act.condition) == (None, None, None):
        return Refusal("incomplete", "Give a new `health`, stat, `condition` or square `to`.")
    if act.to is not None and (refusal := _check_square(fray, unit, act.to)):
        return refusal
    if act.to is not None and unit.hidden:
        fray.play.is_secret = True
        hiding.creep(fray, unit, act.to, unit.facing)
    elif act.to is not None:
        fray.emit(events.Placed(unit.id, act.to, unit.facing, "put"))
    if stats or act.health:
        fray.emit(events.Adjusted(unit.id, act.health or unit.health, stats))
    if act.condition is not None and (act.turns or act.condition in unit.conditions):
        fray.emit(events.ConditionSet(unit.id, act.condition, act.turns, RULE))
    if act.to is not None or act.condition is not None:
        marks.douse(fray, unit)
    if act.health == 0:
        combat.hurt(fray, unit, unit.health, RULE)
    return None


def _number(name: str, label: str, least: int, most: int, default: int | None = None) -> Blank:
    return Blank(
        name, label, "number", default, least=least, most=most, is_optional=default is None
    )


def _words(values: tuple[str, ...]) -> tuple[tuple[object, str], ...]:
    return tuple((value, value.capitalize()) for value in values)


def acts() -> list[Act]:
    units = tuple((id, entry.profile.name) for id, entry in catalogue().units.items())
    grounds = tuple((ground.id, ground.name) for ground in GROUNDS.values())
    piece = Blank("unit", "Unit", "piece")
    place = (
        Blank("unit", "Unit", "choice", "beast", units),
        Blank("to", "Square", "cell"),
        Blank("seat", "Commanded by", "seat", is_optional=True),
        Blank("name", "Its own name", "text", is_optional=True),
    )
    adjust = (
        piece,
        _number("health", "Health", 0, 60),
        *(_number(stat, stat.capitalize(), int(stat == "notoriety"), 30) for stat in STATS),
        Blank(
            "condition", "Condition", "choice", None, _words(get_args(Condition)), is_optional=True
        ),
        _number("turns", "Turns of it (0 ends it)", 0, 10, 1),
        Blank("to", "Move it to", "cell", is_optional=True),
    )
    terrain = (
        Blank("terrain", "Terrain (open ground clears it)", "choice", "forest", grounds),
        Blank("at", "Top left square", "cell"),
        _number("width", "Width", 1, 120, 1),
        _number("height", "Height", 1, 72, 1),
    )
    check = (
        piece,
        Blank("stat", "Stat", "choice", "notoriety", _words(STATS)),
        _number("difficulty", "Lowest face that succeeds", 2, 6, 4),
        _number("successes", "Successes needed", 1, 10, 1),
    )
    counter = (
        Blank("counter", "Counter", "counter"),
        Blank("side", "Whose", "side", is_optional=True),
        _number("add", "Add", -MOST_COUNTED, MOST_COUNTED, 1),
    )
    hands = ((True, "I do, by hand"), (False, "The engine does"))
    return [
        Act("call_check", "Call for a check", check),
        Act("place_unit", "Place a unit", place),
        Act("remove_unit", "Remove a unit", (piece,)),
        Act("adjust_unit", "Adjust a unit", adjust),
        Act("hide_unit", "Hide a unit", (piece,)),
        Act("reveal_unit", "Reveal a unit", (piece,)),
        Act("set_terrain", "Change terrain", terrain),
        Act(
            "run_neutrals",
            "Neutral forces",
            (Blank("by_hand", "Who runs them", "choice", True, hands),),
        ),
        Act("adjust_counter", "Adjust a score", counter),
    ]
