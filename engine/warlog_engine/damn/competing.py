"""DAMN! under a time limit, a referee and a tournament's locked lists."""

from msgspec.structs import replace

from warlog_engine.contract import Listed
from warlog_engine.damn import events
from warlog_engine.damn.lists import armies
from warlog_engine.damn.opening import Setup
from warlog_engine.damn.profiles import Army
from warlog_engine.damn.rules import mustering
from warlog_engine.damn.state import Battle
from warlog_engine.play import Play
from warlog_engine.vocabulary import Json, Refusal, parse, plain

_LONGEST_NAME = 60


def call_time(battle: Battle, play: Play) -> None:
    play.emit(events.LastRoundSet(max(1, battle.round)))


def scores(battle: Battle) -> list[int]:
    return list(battle.scores)


def adjust(battle: Battle, piece: str, health: int, play: Play) -> None:
    kind = events.Healed if health > 0 else events.Damaged
    play.emit(kind(piece, abs(health), battle.units[piece].health + health, "ruling"))


def read_list(text: str) -> Listed | Refusal:
    is_name = len(name := text.strip()) <= _LONGEST_NAME and not set(name) & set("\n\r=")
    given = armies.example_text(name) if is_name else text
    if isinstance(given, Refusal) and "\n" in text:
        given = text
    army = given if isinstance(given, Refusal) else armies.army(given)
    return army if isinstance(army, Refusal) else Listed(army.name, army.count, plain(army))


def with_list(plan: Json, seat: int, given: Json) -> Json | Refusal:
    setup, army = parse(plan, Setup, "setup"), parse(given, Army, "army")
    if isinstance(setup, Refusal):
        return setup
    roles = setup.script.roles if setup.script else ()
    if setup.script and roles and not roles[setup.sides[seat]].brings_lists:
        return Refusal("bad_setup", f"{setup.script.name} has its own forces, and takes no lists.")
    if isinstance(army, Refusal):
        return army
    chosen = (*setup.armies[:seat], army, *setup.armies[seat + 1 :])
    return mustering.check_army(setup, seat, army) or plain(replace(setup, armies=chosen))


def ready_lists(_: Json) -> Json:
    return {"lists": [[id, f"{one.name}, {one.cost} BP"] for id, one in armies.examples().items()]}
