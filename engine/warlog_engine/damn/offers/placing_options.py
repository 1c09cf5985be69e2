"""The steps of placing terrain or a beast."""

from collections.abc import Iterator
from math import isqrt

from warlog_engine.choices import Choice, Option
from warlog_engine.contract import Prompt
from warlog_engine.damn.model import terrain
from warlog_engine.damn.model.commands import Place
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.rules import placing
from warlog_engine.grids.squares import Rect
from warlog_engine.vocabulary import Refusal, plain

_MOST_OPTIONS = 1000


def _spacing(battle: Battle) -> int:
    width, height = battle.setup.map.bounds[2:]
    return 1 + isqrt(width * height // _MOST_OPTIONS)


def _rects(battle: Battle, what: str, size: tuple[int, int]) -> Iterator[Rect]:
    (width, height), step = battle.setup.map.bounds[2:], _spacing(battle)
    rects = ((x, y, *size) for y in range(0, height, step) for x in range(0, width, step))
    return (rect for rect in rects if placing.check_rect(battle, what, rect) is None)


def _name(battle: Battle, what: str) -> str:
    if what in placing.PATCHES:
        return (
            terrain.GROUNDS[placing.symbol(what)].name
            + what.partition("-")[1].replace("-", ", ")
            + what.partition("-")[2]
        )
    return next(
        line.profile.name for line in battle.scenario.script.beasts if line.profile.id == what
    )


def first_choice(battle: Battle, prompt: Prompt) -> Choice:
    sizes = placing.PATCHES | {
        id: line.profile.size for id, line in placing.beasts(battle, prompt.seat).items()
    }
    options = [
        Option(f"{_name(battle, what)}…", plain(Place(what)), done=False)
        for what, size in sizes.items()
        if any(_rects(battle, what, size))
    ]
    options.append(Option("Place nothing", plain(Place(placing.NOTHING)), done=True))
    return Choice(prompt.id, "list", prompt.label, options)


def choice(battle: Battle, prompt: Prompt, order: Place) -> Choice | Refusal:
    checked, size = (
        placing.check(battle, prompt.seat, order),
        placing.size_of(battle, prompt.seat, order.what),
    )
    if not isinstance(checked, Refusal):
        label = (
            "Place nothing"
            if order.what == placing.NOTHING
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
