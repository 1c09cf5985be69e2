"""The forms on which a referee gives their acts."""

from typing import get_args

from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.model.abilities import Condition
from warlog_engine.damn.model.profiles import STATS
from warlog_engine.damn.model.script import MOST_COUNTED
from warlog_engine.damn.model.terrain import GROUNDS
from warlog_engine.forms import Act, Blank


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
