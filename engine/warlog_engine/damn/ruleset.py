"""DAMN! behind the ruleset interface."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta

from warlog_engine.campaign.rules import Chronicle
from warlog_engine.chance.odds import ratio
from warlog_engine.choices import Bot, Choice
from warlog_engine.contract import Explanation, Prompt
from warlog_engine.damn import commands, competing, events, measuring, setups
from warlog_engine.damn.bots import sensible_bot
from warlog_engine.damn.bots.searching import searching_bot
from warlog_engine.damn.campaign import aftermath
from warlog_engine.damn.campaign.chronicle import DamnChronicle
from warlog_engine.damn.evolve import evolve
from warlog_engine.damn.lists import armies, drafts
from warlog_engine.damn.offers import options, supposing
from warlog_engine.damn.opening import Setup
from warlog_engine.damn.rules import deployment, flow, groups, mastering, mustering, rounds, turns
from warlog_engine.damn.rules.damage import damage_odds
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.scenarios import decrees, placing, reporting, staging, traps
from warlog_engine.damn.scenarios import events as plot_events
from warlog_engine.damn.showing import explain, listing, patches, scene
from warlog_engine.damn.state import Battle
from warlog_engine.play import Play
from warlog_engine.queries import Queries, answer
from warlog_engine.view import REFEREE, Presentation, Scene, Viewer
from warlog_engine.vocabulary import (
    Command,
    Data,
    Event,
    Json,
    Official,
    Refusal,
    Rolled,
    Vocabulary,
    parse,
    plain,
)


class OddsQuery(Data, frozen=True):
    damage: Annotated[int, Meta(ge=0, le=100)]
    armor: Annotated[int, Meta(ge=0, le=100)]


class ArmyQuery(Data, frozen=True):
    text: str | Json


class ExampleQuery(Data, frozen=True):
    name: str


_COMMANDS = Vocabulary[Command]("command", commands.COMMANDS)
_BETWEEN_TURNS = (Official, commands.Decree, commands.Place, commands.LayTrap)


class Damn:
    id = "damn"
    name = "DAMN!"
    revision = 4
    commands: Sequence[type[Command]] = commands.COMMANDS
    events: Sequence[type[Event]] = (*events.EVENTS, *plot_events.EVENTS)
    chronicle: Chronicle = DamnChronicle()
    debrief = staticmethod(aftermath.debrief)
    evolve = staticmethod(evolve)
    waiting = staticmethod(options.waiting)
    finish = staticmethod(staging.show_secrets)
    acts = staticmethod(mastering.acts)
    call_time = staticmethod(competing.call_time)
    scores = staticmethod(competing.scores)
    adjust = staticmethod(competing.adjust)
    read_list = staticmethod(competing.read_list)
    contenders = staticmethod(measuring.contenders)
    arena = staticmethod(measuring.arena)
    showings = staticmethod(measuring.showings)
    admit = staticmethod(mastering.admit)
    with_list = staticmethod(competing.with_list)

    @property
    def bots(self) -> Mapping[str, Bot]:
        return {"searching": searching_bot, "sensible": sensible_bot}

    def query(self, name: str, arguments: Json) -> Json | Refusal:
        return answer(_QUERIES, name, arguments)

    def prepare(self, request: Json) -> Json | Refusal:
        asked = parse(request, setups.Options, "battle options")
        setup = asked if isinstance(asked, Refusal) else setups.prepare(asked)
        return setup if isinstance(setup, Refusal) else plain(setup)

    def open(self, setup: Json) -> Battle | Refusal:
        plan = parse(setup, Setup, "setup")
        return plan if isinstance(plan, Refusal) else setups.check(plan) or Battle.of(plan)

    def sides(self, battle: Battle) -> list[int]:
        return list(battle.setup.sides)

    def units(self, battle: Battle) -> int:
        neutrals = sum(line.count for line in battle.plot.script.neutrals)
        return len(battle.units) or neutrals + sum(one.count for one in battle.setup.armies if one)

    def billing(self, battle: Battle) -> tuple[str, list[str]]:
        script = battle.plot.script
        return (script.name if script.roles else "", [role.name for role in script.roles])

    def start(self, battle: Battle, play: Play) -> None:
        mustering.start(battle, play)
        flow.settle(flow.fray_of(battle, play))

    def sides_left(self, battle: Battle) -> list[int]:
        staying = sorted({force.side for force in battle.players if not force.withdrawn})
        return rounds.survivors(battle) if battle.round else staying

    def withdraw(self, battle: Battle, side: int, play: Play) -> Refusal | None:
        if side not in self.sides_left(battle):
            return Refusal("wrong_phase", "Your side is already out of this battle.")
        fray = flow.fray_of(battle, play)
        for unit in battle.units.values():
            if unit.side == side and unit.seat != unit.owner:
                play.emit(events.Controlled(unit.id, unit.owner))
        for name in [name for name, zone in battle.zones.items() if zone.side == side]:
            play.emit(events.ZoneSet(name))
        play.emit(events.Withdrew(side))
        if len(staying := {force.side for force in battle.players if not force.withdrawn}) == 1:
            play.emit(events.Decided("concession", min(staying)))
        elif battle.mustering:
            mustering.muster_if_ready(battle, play)
        else:
            flow.resume(fray)
        flow.settle(fray, by_standing_orders=False)
        return None

    def resolve(self, command: Command) -> Command | Refusal:
        match command:
            case commands.Muster():
                return Refusal(
                    "not_allowed", "An army comes from a list: send bring_list or pick_squad."
                )
            case commands.Reinforce():
                return Refusal("not_allowed", "A unit comes from the catalogue: send place_unit.")
            case commands.PlaceUnit():
                return mastering.resolve(command)
            case commands.PickSquad():
                army = armies.example(command.squad)
            case commands.BringList():
                army = options.brought(command)
            case _:
                return command
        return army if isinstance(army, Refusal) else commands.Muster(army)

    def decide(self, battle: Battle, seat: int, command: Command, play: Play) -> Refusal | None:
        fray = flow.fray_of(battle, play)
        if refusal := _decide(fray, len(battle.players) if seat == REFEREE else seat, command):
            return refusal
        if isinstance(command, Official) and not isinstance(command, commands.CallCheck):
            play.emit(events.Interrupted())
        if isinstance(command, _BETWEEN_TURNS):
            flow.resume(fray)
        flow.settle(fray)
        if type(command) is commands.Standing:
            play.is_idle = not any(type(event) is events.TurnEnded for event in play.public)
        return None

    def options(self, battle: Battle, prompt: Prompt, partial: Json) -> Choice | Refusal:
        begun = _COMMANDS.read(partial) if partial else None
        return begun if isinstance(begun, Refusal) else options.next_choice(battle, prompt, begun)

    def result(self, battle: Battle) -> tuple[str, int | None] | None:
        return None if battle.result is None else (battle.result.reason, battle.result.winner)

    def has_secrets(self, battle: Battle) -> bool:
        return battle.has_secrets

    def scene(self, battle: Battle, viewer: Viewer) -> Scene:
        return scene.scene(battle, viewer)

    def present(self, battle: Battle, event: Event, viewer: Viewer, out: Presentation) -> None:
        patches.present(battle, event, viewer, out)

    def explain(self, battle: Battle, record: Sequence[Event], roll: Rolled) -> Explanation:
        return explain.explain(battle, record, roll)


def _decide(fray: Fray, seat: int, command: Command) -> Refusal | None:
    match command:
        case commands.Turn():
            return turns.take_turn(fray, seat, command)
        case commands.Quick():
            return turns.quick(fray, seat, command)
        case commands.Activate():
            return turns.activate(fray, seat, command)
        case commands.Group():
            return groups.order_group(fray, seat, command)
        case commands.Standing():
            return groups.set_standing(fray, seat, command)
        case commands.CarryOn():
            return groups.carry_on(fray, seat)
        case commands.Deploy():
            return deployment.deploy(fray, seat, command)
        case commands.DeployRest():
            return deployment.deploy_rest(fray, seat)
        case commands.Decree():
            return decrees.decree(fray, seat, command)
        case commands.Ally():
            return decrees.ally(fray, seat, command)
        case commands.Place():
            return placing.place(fray, seat, command)
        case commands.LayTrap():
            return traps.lay(fray, seat, command)
        case Official():
            return mastering.decide(fray, command)
        case commands.Muster():
            return mustering.hand_in(fray.battle, seat, command.army, fray.play)
    return Refusal("not_allowed", "A list must be written out before it is logged.")


def _odds(arguments: Json) -> Json | Refusal:
    asked = parse(arguments, OddsQuery, "odds query")
    if isinstance(asked, Refusal):
        return asked
    odds = damage_odds(asked.damage, asked.armor)
    return {"damage": {str(damage): ratio(chance) for damage, chance in odds.items()}}


def _army(arguments: Json) -> Json | Refusal:
    asked = parse(arguments, ArmyQuery, "army query")
    result = asked if isinstance(asked, Refusal) else armies.checked(asked.text)
    return result if isinstance(result, Refusal) else armies.report(result)


def _draft(arguments: Json) -> Json | Refusal:
    asked = parse(arguments, ArmyQuery, "draft query")
    return asked if isinstance(asked, Refusal) else drafts.draft(asked.text)


def _example(arguments: Json) -> Json | Refusal:
    asked = parse(arguments, ExampleQuery, "example query")
    text = asked if isinstance(asked, Refusal) else armies.example_text(asked.name)
    return text if isinstance(text, Refusal) else {"text": text}


_QUERIES: Queries = {
    "catalog": lambda _: listing.listing(),
    "odds": _odds,
    "attack_odds": supposing.odds,
    "lists": competing.ready_lists,
    "army": _army,
    "draft": _draft,
    "example": _example,
    "scenario": reporting.report,
    "scenario_example": reporting.example,
    "form": lambda _: setups.options_form(),
}
