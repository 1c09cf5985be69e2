"""Setting the table up with no game master: the players place terrain and beasts in turn."""

from collections.abc import Iterator
from math import isqrt

from warlog_engine.choices import Choice, Option
from warlog_engine.contract import Prompt
from warlog_engine.damn.commands import Place
from warlog_engine.damn.profiles import Line
from warlog_engine.damn.rules import arrivals, landscape, terrain
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.scenarios import events
from warlog_engine.damn.state import Battle
from warlog_engine.grids.squares import Rect, contains, squares, within
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Refusal, plain

NOTHING = "nothing"
BEASTS_EACH = 2
BEASTS_KEEP_OFF = 3
_PATCHES = {
    **dict.fromkeys(("forest", "rough", "mountain", "urban", "ruins", "shallows"), (3, 3)),
    "wall-across": (3, 1),
    "wall-down": (1, 3),
}
_MOST_OPTIONS = 1000


def _beasts(battle: Battle, seat: int) -> dict[str, Line]:
    is_allowed = battle.plot.placed_beasts.count(seat) < BEASTS_EACH
    return {line.profile.id: line for line in battle.plot.script.beasts if is_allowed}


def _symbol(what: str) -> str:
    return terrain.SYMBOLS[what.partition("-")[0]]


def _size(battle: Battle, seat: int, what: str) -> tuple[int, int] | Refusal:
    if battle.plot.placers[:1] != [seat]:
        return Refusal("wrong_phase", "It is not your turn to place anything.")
    sizes = _PATCHES | {id: line.profile.size for id, line in _beasts(battle, seat).items()}
    if what in sizes or what == NOTHING:
        return sizes.get(what, (1, 1))
    return Refusal(
        "bad_aim", f"You cannot place {quoted(what)}; try {', '.join(sizes)} or {NOTHING}."
    )


def _check_rect(battle: Battle, what: str, rect: Rect) -> Refusal | None:
    table, plot, is_beast = battle.setup.map, battle.plot, what not in _PATCHES
    if not contains(table.bounds, rect):
        return Refusal("bad_aim", "It must lie wholly on the table.")
    if any(within(rect, zone, BEASTS_KEEP_OFF * is_beast) for zone in table.zones):
        rule = (
            f"A beast goes more than {BEASTS_KEEP_OFF}″ from"
            if is_beast
            else "Terrain goes outside"
        )
        return Refusal("outside_zone", f"{rule} every deployment zone.")
    if battle.places.near(rect) or any(
        within(rect, (*i.cell, 1, 1), 0) for i in plot.items.values()
    ):
        return Refusal("occupied", "Something is already there.")
    if is_beast:
        can_stand = terrain.can_stand(battle.rows, rect, "land")
        return None if can_stand else Refusal("impassable", "A beast cannot stand there.")
    if set(terrain.symbols_under(battle.rows, rect)) != {terrain.SYMBOLS["open"]}:
        return Refusal("occupied", "Terrain goes on open ground.")
    kept = [
        *(rect for zone in plot.zones.values() for rect in zone.area),
        *filter(None, [table.objective]),
    ]
    if what.startswith("wall") and (
        any(within(rect, area, 1) for area in kept)
        or terrain.count_near(battle.rows, rect, 2, ("wall", "deep"))
    ):
        return Refusal(
            "occupied", "A wall leaves a way round: not by an objective, a wall or deep water."
        )
    return None


def _check(battle: Battle, seat: int, order: Place) -> Rect | Refusal:
    if isinstance(size := _size(battle, seat, order.what), Refusal):
        return size
    if order.what == NOTHING:
        return (0, 0, *size)
    if order.to is None:
        return Refusal("incomplete", "Say where it goes, with `to`.")
    rect = (*order.to, *size)
    return _check_rect(battle, order.what, rect) or rect


def place(fray: Fray, seat: int, order: Place) -> Refusal | None:
    battle = fray.battle
    if isinstance(rect := _check(battle, seat, order), Refusal):
        return rect
    if order.what == NOTHING:
        fray.emit(events.PlacingDone(seat, "nothing"))
    elif order.what in _PATCHES:
        fray.emit(events.PlacingDone(seat, "terrain"))
        landscape.reshape(fray, dict.fromkeys(squares(rect), _symbol(order.what)), "placing")
    else:
        line = Line(_beasts(battle, seat)[order.what].profile, 1, (rect[:2],))
        fray.emit(events.PlacingDone(seat, "beast"))
        arrivals.bring(fray, (len(battle.setup.sides),), (line,), (), battle.plot.script)
    return None


def _spacing(battle: Battle) -> int:
    width, height = battle.setup.map.bounds[2:]
    return 1 + isqrt(width * height // _MOST_OPTIONS)


def _rects(battle: Battle, what: str, size: tuple[int, int]) -> Iterator[Rect]:
    (width, height), step = battle.setup.map.bounds[2:], _spacing(battle)
    rects = ((x, y, *size) for y in range(0, height, step) for x in range(0, width, step))
    return (rect for rect in rects if _check_rect(battle, what, rect) is None)


def _name(battle: Battle, what: str) -> str:
    if what in _PATCHES:
        return (
            terrain.GROUNDS[_symbol(what)].name
            + what.partition("-")[1].replace("-", ", ")
            + what.partition("-")[2]
        )
    return next(line.profile.name for line in battle.plot.script.beasts if line.profile.id == what)


def first_choice(battle: Battle, prompt: Prompt) -> Choice:
    sizes = _PATCHES | {id: line.profile.size for id, line in _beasts(battle, prompt.seat).items()}
    options = [
        Option(f"{_name(battle, what)}…", plain(Place(what)), done=False)
        for what, size in sizes.items()
        if any(_rects(battle, what, size))
    ]
    options.append(Option("Place nothing", plain(Place(NOTHING)), done=True))
    return Choice(prompt.id, "list", prompt.label, options)


def choice(battle: Battle, prompt: Prompt, order: Place) -> Choice | Refusal:
    checked, size = _check(battle, prompt.seat, order), _size(battle, prompt.seat, order.what)
    if not isinstance(checked, Refusal):
        label = (
            "Place nothing"
            if order.what == NOTHING
            else f"{_name(battle, order.what)} at {order.to}"
        )
        return Choice(prompt.id, "confirm", label, [Option(label, plain(order), done=True)])
    if isinstance(size, Refusal) or order.to is not None:
        return checked
    options = [
        Option(f"At {rect[:2]}", plain(Place(order.what, rect[:2])), True, rect[:2], size)
        for rect in _rects(battle, order.what, size)
    ]
    if not options:
        return Refusal("no_room", "There is no room left for that.")
    label = f"{_name(battle, order.what)}: where?"
    return Choice(prompt.id, "cell", label, options, snaps=_spacing(battle) > 1)
