"""The forms on which a referee gives their acts."""

from typing import get_args

from msgspec.structs import replace

from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.model.abilities import Condition
from warlog_engine.damn.model.profiles import STATS
from warlog_engine.damn.model.script import MOST_COUNTED
from warlog_engine.damn.model.terrain import GROUNDS
from warlog_engine.forms import Field, Form


def _number(name: str, label: str, least: int, most: int, default: int | None = None) -> Field:
    return Field(
        name, label, "number", default, least=least, most=most, is_optional=default is None
    )


def _words(values: tuple[str, ...]) -> tuple[tuple[object, str], ...]:
    return tuple((value, value.capitalize()) for value in values)


def acts() -> list[Form]:
    units = tuple((id, entry.profile.name) for id, entry in catalogue().units.items())
    grounds = tuple((ground.id, ground.name) for ground in GROUNDS.values())
    piece = Field("unit", "Unit", "piece")
    place = (
        Field("unit", "Unit", "choice", "beast", units),
        Field("to", "Square", "cell"),
        Field("seat", "Commanded by", "seat", is_optional=True),
        Field("name", "Its own name", "text", is_optional=True),
    )
    adjust = (
        piece,
        _number("health", "Health", 0, 60),
        *(_number(stat, stat.capitalize(), int(stat == "notoriety"), 30) for stat in STATS),
        Field(
            "condition", "Condition", "choice", None, _words(get_args(Condition)), is_optional=True
        ),
        _number("turns", "Turns of it (0 ends it)", 0, 10, 1),
        Field("to", "Move it to", "cell", is_optional=True),
    )
    terrain = (
        Field("terrain", "Terrain (open ground clears it)", "choice", "forest", grounds),
        Field("at", "Top left square", "cell"),
        _number("width", "Width", 1, 120, 1),
        _number("height", "Height", 1, 72, 1),
    )
    check = (
        piece,
        Field("stat", "Stat", "choice", "notoriety", _words(STATS)),
        _number("difficulty", "Lowest face that succeeds", 2, 6, 4),
        _number("successes", "Successes needed", 1, 10, 1),
    )
    counter = (
        Field("counter", "Counter", "counter"),
        Field("side", "Whose", "side", is_optional=True),
        _number("add", "Add", -MOST_COUNTED, MOST_COUNTED, 1),
    )
    hands = ((True, "I do, by hand"), (False, "They act on their own"))
    forms = [
        Form("call_check", "Call for a check", blanks=check),
        Form("place_unit", "Place a unit", blanks=place),
        Form("remove_unit", "Remove a unit", blanks=(piece,)),
        Form("adjust_unit", "Adjust a unit", blanks=adjust),
        Form("hide_unit", "Hide a unit", blanks=(replace(piece, of="seen"),)),
        Form("reveal_unit", "Reveal a unit", blanks=(replace(piece, of="hidden"),)),
        Form("set_terrain", "Change terrain", blanks=terrain),
        Form(
            "run_neutrals",
            "Neutral forces",
            blanks=(Field("by_hand", "Who runs them", "choice", True, hands),),
        ),
        Form("adjust_counter", "Adjust a score", blanks=counter),
    ]
    return [replace(form, waits_for=("open", "muster")) for form in forms]
