"""Penance behind the ruleset interface."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta

from warlog_engine.campaign.rules import Chronicle
from warlog_engine.choices import Bot, Choice
from warlog_engine.contract import Prompt
from warlog_engine.datafiles import check_layout
from warlog_engine.odds import ratio
from warlog_engine.penance import (
    catalogue,
    commands,
    competing,
    events,
    explain,
    measuring,
    options,
    orders,
    pilots,
    pools,
    scene,
    setup,
    state,
    story,
    supposing,
)
from warlog_engine.penance.bots import sensible_bot
from warlog_engine.penance.campaign.chronicle import PenanceChronicle
from warlog_engine.penance.field import GROUNDS
from warlog_engine.penance.profiles import Setup
from warlog_engine.penance.run import Run
from warlog_engine.penance.searching import searching_bot
from warlog_engine.penance.state import Battle
from warlog_engine.play import Play
from warlog_engine.queries import Queries, answer
from warlog_engine.vocabulary import (
    Command,
    Data,
    Event,
    Json,
    Refusal,
    Vocabulary,
    parse,
    plain,
)


class OddsQuery(Data, frozen=True):
    advantage: Annotated[int, Meta(ge=-2, le=2)]


_COMMANDS = Vocabulary[Command]("command", commands.COMMANDS)


class Penance:
    id = "penance"
    name = "Penance"
    revision = 1
    commands: Sequence[type[Command]] = commands.COMMANDS
    events: Sequence[type[Event]] = events.EVENTS
    chronicle: Chronicle = PenanceChronicle()
    evolve = staticmethod(state.evolve)
    decide = staticmethod(orders.decide)
    scene = staticmethod(scene.scene)
    present = staticmethod(story.present)
    explain = staticmethod(explain.explain)
    call_time = staticmethod(competing.call_time)
    scores = staticmethod(competing.scores)
    adjust = staticmethod(competing.adjust)
    read_list = staticmethod(competing.read_list)
    contenders = staticmethod(measuring.contenders)
    arena = staticmethod(measuring.arena)
    showings = staticmethod(measuring.showings)
    with_list = staticmethod(competing.with_list)

    @property
    def bots(self) -> Mapping[str, Bot]:
        # The lobbies offer the last one first.
        return {"searching": searching_bot, "sensible": sensible_bot}

    def query(self, name: str, arguments: Json) -> Json | Refusal:
        return answer(_QUERIES, name, arguments)

    def prepare(self, request: Json) -> Json | Refusal:
        asked = parse(request, catalogue.Options, "battle options")
        built = asked if isinstance(asked, Refusal) else catalogue.setup(asked)
        return built if isinstance(built, Refusal) else plain(built)

    def open(self, plan: Json) -> Battle | Refusal:
        read = parse(plan, Setup, "setup")
        if isinstance(read, Refusal):
            return read
        return _check(read) or state.new_battle(read)

    def sides(self, battle: Battle) -> list[int]:
        return [battle.side_of(seat) for seat in sorted({slot.seat for slot in battle.setup.slots})]

    def units(self, battle: Battle) -> int:
        return len(battle.slots)

    def start(self, battle: Battle, play: Play) -> None:
        for name, slot in battle.slots.items():
            if slot.loadout is not None:
                setup.muster(Run(battle, play), name, slot.loadout)

    def finish(self, battle: Battle, play: Play) -> None:
        for name in battle.slots:
            if name in battle.caskets:
                play.emit(pilots.debrief(battle, battle.caskets[name]))

    def debrief(self, battle: Battle) -> Json | None:
        caskets = (battle.caskets[name] for name in battle.slots)
        return (
            {"pilots": [plain(pilots.debrief(battle, one)) for one in caskets]}
            if battle.round
            else None
        )

    def resolve(self, command: Command) -> Command | Refusal:
        if type(command) is commands.Muster:
            return catalogue.NOT_YOURS_TO_WRITE
        if type(command) is commands.PickCasket:
            if command.frame is None:
                return Refusal("incomplete", "A Casket needs a `frame` as well as a `faction`.")
            built = catalogue.loadout(command.faction, command.frame)
            return built if isinstance(built, Refusal) else commands.Muster(built)
        return command

    def waiting(self, battle: Battle) -> list[Prompt]:
        return orders.waiting(battle)

    def options(self, battle: Battle, prompt: Prompt, partial: Json) -> Choice | Refusal:
        begun = _COMMANDS.read(partial) if partial else None
        return begun if isinstance(begun, Refusal) else options.next_choice(battle, prompt, begun)

    def result(self, battle: Battle) -> tuple[str, int | None] | None:
        return None if battle.result is None else (battle.result.reason, battle.result.winner)

    def has_secrets(self, battle: Battle) -> bool:
        return True


def _check(plan: Setup) -> Refusal | None:
    table = plan.map
    if refusal := check_layout(table.name, table.rows, "".join(GROUNDS), table.zones):
        return refusal
    if [len(row) for row in table.heights] != [len(row) for row in table.rows] or any(
        digit not in "0123456789" for row in table.heights for digit in row
    ):
        return Refusal("bad_setup", "The map's `heights` need one digit for each hex.")
    seats = {(slot.seat, slot.side) for slot in plan.slots}
    if sorted(seat for seat, _ in seats) != list(range(len(seats))):
        return Refusal("bad_setup", "Seats are numbered from 0, and each is on one side.")
    for side in (0, 1):
        if sum(slot.side == side for slot in plan.slots) > len(setup.zone_cells(table, side)):
            return Refusal("bad_setup", f"Zone {side} has too little room for its Caskets.")
    for slot in plan.slots:
        for held in (slot.pilot.wounds, slot.pilot.mutations):
            if len(set(held)) < len(held):
                return Refusal("bad_setup", "A pilot has each wound and mutation at most once.")
    return None


def _odds(arguments: Json) -> Json | Refusal:
    asked = parse(arguments, OddsQuery, "odds query")
    if isinstance(asked, Refusal):
        return asked
    return {"total": {str(total): ratio(p) for total, p in pools.totals(asked.advantage).items()}}


_QUERIES: Queries = {
    "catalog": lambda _: catalogue.listing(),
    "odds": _odds,
    "attack_odds": supposing.odds,
    "lists": competing.ready_lists,
    "form": lambda _: catalogue.options_form(),
}
