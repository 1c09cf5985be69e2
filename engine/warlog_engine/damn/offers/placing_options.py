"""The steps of placing terrain or a beast."""

from collections.abc import Iterator
from math import isqrt

from warlog_engine.choices import Choice, Option
from warlog_engine.contract import Prompt
from warlog_engine.damn.model import terrain
from warlog_engine.damn.model.commands import Place
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.offers.previews import confirm
from warlog_engine.damn.rules import placing
from warlog_engine.grids.squares import Rect
from warlog_engine.vocabulary import Refused, plain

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
        return ", ".join([terrain.GROUNDS[placing.symbol(what)].name, *what.split("-")[1:]])
    beasts = (line.profile for line in battle.scenario.script.beasts)
    return next((one.name for one in beasts if one.id == what), "Place nothing")


def first_choice(battle: Battle, prompt: Prompt) -> Choice:
    options = [
        Option(f"{_name(battle, what)}…", plain(Place(what)), done=False)
        for what, size in placing.sizes(battle, prompt.seat).items()
        if any(_rects(battle, what, size))
    ]
    options.append(Option("Place nothing", plain(Place(placing.NOTHING)), done=True))
    return Choice(prompt.id, "list", prompt.label, options)


def choice(battle: Battle, prompt: Prompt, order: Place) -> Choice:
    size, name = placing.size_of(battle, prompt.seat, order.what), _name(battle, order.what)
    if order.to is not None or order.what == placing.NOTHING:
        placing.require_legal(battle, prompt.seat, order)
        label = name if order.what == placing.NOTHING else f"{name} at {order.to}"
        return confirm(prompt, Option(label, plain(order), done=True))
    options = [
        Option(f"At {rect[:2]}", plain(Place(order.what, rect[:2])), True, rect[:2], size)
        for rect in _rects(battle, order.what, size)
    ]
    if not options:
        raise Refused("no_room", "There is no room left for that.")
    return Choice(prompt.id, "cell", f"{name}: where?", options, snaps=_spacing(battle) > 1)
