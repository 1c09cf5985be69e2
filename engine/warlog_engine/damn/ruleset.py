"""DAMN! behind the ruleset interface."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta

from warlog_engine.choices import Bot, Choice
from warlog_engine.contract import Explanation, Prompt
from warlog_engine.damn import (
    catalogue,
    commands,
    deployment,
    events,
    explain,
    options,
    pools,
    scene,
    state,
    story,
    turns,
)
from warlog_engine.damn.bots import sensible_bot
from warlog_engine.damn.profiles import Map, Setup
from warlog_engine.damn.state import Battle, Side
from warlog_engine.damn.terrain import GROUNDS
from warlog_engine.datafiles import check_layout
from warlog_engine.odds import ratio
from warlog_engine.play import Play
from warlog_engine.text import MAX_NAME, quoted, text_fault
from warlog_engine.view import Presentation, Scene, Viewer
from warlog_engine.vocabulary import (
    Command,
    Data,
    Event,
    Json,
    Refusal,
    Rolled,
    Vocabulary,
    parse,
    plain,
)


class OddsQuery(Data, frozen=True):
    damage: Annotated[int, Meta(ge=0, le=100)]
    armor: Annotated[int, Meta(ge=0, le=100)]


_COMMANDS = Vocabulary[Command]("command", commands.COMMANDS)


class Damn:
    id = "damn"
    name = "DAMN!"
    revision = 1
    commands: Sequence[type[Command]] = commands.COMMANDS
    events: Sequence[type[Event]] = events.EVENTS
    evolve = staticmethod(state.evolve)
    waiting = staticmethod(options.waiting)

    @property
    def bots(self) -> Mapping[str, Bot]:
        return {"sensible": sensible_bot}

    def query(self, name: str, arguments: Json) -> Json | Refusal:
        if name == "catalog":
            return catalogue.listing()
        if name != "odds":
            return Refusal("unknown_query", f"There is no query {quoted(name)}; try catalog, odds.")
        asked = parse(arguments, OddsQuery, "odds query")
        if isinstance(asked, Refusal):
            return asked
        odds = pools.damage_odds(asked.damage, asked.armor)
        return {"damage": {str(damage): ratio(chance) for damage, chance in odds.items()}}

    def prepare(self, request: Json) -> Json | Refusal:
        asked = parse(request, catalogue.Options, "battle options")
        setup = asked if isinstance(asked, Refusal) else catalogue.setup(asked)
        if isinstance(setup, Refusal):
            return setup
        if refusal := _check_map(setup.map):
            return refusal
        for side, army in enumerate(setup.armies):
            if army is None and not options.legal_squads(setup, side):
                return Refusal(
                    "bad_setup", f"No ready-made squad fits {setup.budget} BP on this map."
                )
        return plain(setup)

    def open(self, setup: Json) -> Battle | Refusal:
        sides = (0, 1)
        plan = parse(setup, Setup, "setup")
        if isinstance(plan, Refusal):
            return plan
        if not len(plan.map.zones) == len(plan.armies) == len(sides):
            return Refusal("bad_setup", f"The map needs {len(sides)} zones, one for each side.")
        if refusal := _check_map(plan.map):
            return refusal
        for side, army in zip(sides, plan.armies, strict=True):
            if army is not None:
                if fault := text_fault("squad's name", army.name, MAX_NAME):
                    return Refusal("bad_text", fault)
                if refusal := deployment.check_army(plan, side, army):
                    return refusal
        return Battle(plan, list(sides), [Side() for _ in sides], [None for _ in sides])

    def sides(self, battle: Battle) -> list[int]:
        return battle.side_of

    def units(self, battle: Battle) -> int:
        return len(battle.units) or sum(len(army.units) for army in battle.setup.armies if army)

    def finish(self, battle: Battle, play: Play) -> None:
        """The last turn's own events say all there is to say."""

    def start(self, battle: Battle, play: Play) -> None:
        for seat, army in enumerate(battle.setup.armies):
            if army is not None:
                deployment.muster(battle, seat, army, play)

    def resolve(self, command: Command) -> Command | Refusal:
        if type(command) is commands.Muster:
            return Refusal("not_allowed", "Armies come from the catalogue: send pick_squad.")
        if type(command) is commands.PickSquad:
            army = catalogue.army(command.squad)
            return army if isinstance(army, Refusal) else commands.Muster(army)
        return command

    def decide(self, battle: Battle, seat: int, command: Command, play: Play) -> Refusal | None:
        match command:
            case commands.Turn():
                return turns.take_turn(battle, seat, command, play)
            case commands.Activate():
                return turns.activate(battle, seat, command, play)
            case commands.Deploy():
                return deployment.deploy(battle, seat, command, play)
            case commands.DeployRest():
                return deployment.deploy_rest(battle, seat, play)
            case commands.Muster():
                return deployment.muster(battle, seat, command.army, play)
        return Refusal("not_allowed", "A squad must be written out before it is logged.")

    def options(self, battle: Battle, prompt: Prompt, partial: Json) -> Choice | Refusal:
        begun = _COMMANDS.read(partial) if partial else None
        return begun if isinstance(begun, Refusal) else options.next_choice(battle, prompt, begun)

    def result(self, battle: Battle) -> tuple[str, int | None] | None:
        return None if battle.result is None else (battle.result.reason, battle.result.winner)

    def has_secrets(self, battle: Battle) -> bool:
        return False

    def scene(self, battle: Battle, viewer: Viewer) -> Scene:
        return scene.scene(battle)

    def present(self, battle: Battle, event: Event, viewer: Viewer, out: Presentation) -> None:
        story.present(battle, event, out)

    def explain(self, battle: Battle, record: Sequence[Event], roll: Rolled) -> Explanation:
        return explain.explain(battle, record, roll)


def _check_map(table: Map) -> Refusal | None:
    objective = [table.objective] if table.objective else []
    return check_layout(table.name, table.rows, "".join(GROUNDS), table.zones, objective)
