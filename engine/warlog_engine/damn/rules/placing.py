"""Setting the table up with no game master: the players place terrain and beasts in turn."""

from warlog_engine.damn.model import events, terrain
from warlog_engine.damn.model.commands import Place
from warlog_engine.damn.model.profiles import Line
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.rules import arrivals, terrain_changes
from warlog_engine.damn.rules.context import Context
from warlog_engine.grids.squares import Rect, contains, squares, within
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Refusal, Refused, accepted

NOTHING = "nothing"
BEASTS_EACH = 2
BEASTS_KEEP_OFF = 3
PATCHES = {
    **dict.fromkeys(("forest", "rough", "mountain", "urban", "ruins", "shallows"), (3, 3)),
    "wall-across": (3, 1),
    "wall-down": (1, 3),
}


def _beasts(battle: Battle, seat: int) -> dict[str, Line]:
    is_allowed = battle.scenario.placed_beasts.count(seat) < BEASTS_EACH
    return {line.profile.id: line for line in battle.scenario.script.beasts if is_allowed}


def symbol(what: str) -> str:
    return terrain.SYMBOLS[what.partition("-")[0]]


def sizes(battle: Battle, seat: int) -> dict[str, tuple[int, int]]:
    return PATCHES | {id: line.profile.size for id, line in _beasts(battle, seat).items()}


def size_of(battle: Battle, seat: int, what: str) -> tuple[int, int]:
    if battle.scenario.placers[:1] != [seat]:
        raise Refused("wrong_phase", "It is not your turn to place anything.")
    known = sizes(battle, seat)
    if what in known or what == NOTHING:
        return known.get(what, (1, 1))
    raise Refused(
        "bad_aim", f"You cannot place {quoted(what)}; try {', '.join(known)} or {NOTHING}."
    )


def check_rect(battle: Battle, what: str, rect: Rect) -> Refusal | None:
    table, scenario, is_beast = battle.setup.map, battle.scenario, what not in PATCHES
    if not contains(table.bounds, rect):
        return Refusal("bad_aim", "It must lie wholly on the table.")
    if any(within(rect, zone, BEASTS_KEEP_OFF * is_beast) for zone in table.zones):
        clear = f"A beast goes more than {BEASTS_KEEP_OFF}″ from"
        rule = clear if is_beast else "Terrain goes outside"
        return Refusal("outside_zone", f"{rule} every deployment zone.")
    if battle.places.near(rect) or any(within(rect, i.rect, 0) for i in scenario.items.values()):
        return Refusal("occupied", "Something is already there.")
    if is_beast:
        can_stand = terrain.can_stand(battle.rows, rect, "land")
        return None if can_stand else Refusal("impassable", "A beast cannot stand there.")
    if set(terrain.symbols_under(battle.rows, rect)) != {terrain.SYMBOLS["open"]}:
        return Refusal("occupied", "Terrain goes on open ground.")
    kept = [
        *(rect for zone in scenario.zones.values() for rect in zone.area),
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


def require_legal(battle: Battle, seat: int, order: Place) -> Rect:
    size = size_of(battle, seat, order.what)
    if order.what == NOTHING:
        return (0, 0, *size)
    if order.to is None:
        raise Refused("incomplete", "Say where it goes, with `to`.")
    rect = (*order.to, *size)
    accepted(check_rect(battle, order.what, rect))
    return rect


def place(context: Context, seat: int, order: Place) -> None:
    battle = context.battle
    rect = require_legal(battle, seat, order)
    if order.what == NOTHING:
        context.emit(events.PlacingDone(seat, "nothing"))
    elif order.what in PATCHES:
        context.emit(events.PlacingDone(seat, "terrain"))
        terrain_changes.reshape(
            context, dict.fromkeys(squares(rect), symbol(order.what)), "placing"
        )
    else:
        line = Line(_beasts(battle, seat)[order.what].profile, 1, (rect[:2],))
        context.emit(events.PlacingDone(seat, "beast"))
        arrivals.bring(context, (battle.neutral_seat,), (line,), (), battle.scenario.script)
