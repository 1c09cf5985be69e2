"""DAMN! behind the ruleset interface."""

from collections.abc import Mapping, Sequence

from warlog_engine.campaign.rules import Chronicle
from warlog_engine.choices import Bot, Choice
from warlog_engine.contract import Explanation, Prompt
from warlog_engine.damn.bots import sensible_bot
from warlog_engine.damn.bots.searching import searching_bot
from warlog_engine.damn.campaign import aftermath
from warlog_engine.damn.campaign.rules import DamnCampaign
from warlog_engine.damn.lists import armies
from warlog_engine.damn.model import commands, events
from warlog_engine.damn.model.evolve import evolve
from warlog_engine.damn.model.setup import Setup
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.offers import options, referee_forms
from warlog_engine.damn.queries import supposed_attack
from warlog_engine.damn.queries.answers import QUERIES
from warlog_engine.damn.rules import (
    deployment,
    effects,
    flow,
    groups,
    mustering,
    placing,
    referee,
    rounds,
    staging,
    traps,
    turns,
)
from warlog_engine.damn.rules.context import Context
from warlog_engine.damn.scenarios import interpreter, orders
from warlog_engine.damn.scenarios.files import troops
from warlog_engine.damn.setup import battle_options
from warlog_engine.damn.showing import explain, patches, scene, statistics
from warlog_engine.damn.showing.facts import Facts
from warlog_engine.play import Play
from warlog_engine.queries import answer
from warlog_engine.view import REFEREE, Presentation, Scene, Viewer
from warlog_engine.vocabulary import (
    Command,
    Event,
    Json,
    Official,
    Refusal,
    Rolled,
    Vocabulary,
    parse,
    plain,
)

_COMMANDS = Vocabulary[Command]("command", commands.COMMANDS)
_BETWEEN_TURNS = (Official, commands.Decree, commands.Place, commands.LayTrap)


class Damn:
    id = "damn"
    name = "DAMN!"
    revision = 4
    commands: Sequence[type[Command]] = commands.COMMANDS
    events: Sequence[type[Event]] = events.EVENTS
    facts = Facts
    odds_queries = supposed_attack.STRUCTS
    chronicle: Chronicle = DamnCampaign()
    debrief = staticmethod(aftermath.debrief)
    evolve = staticmethod(evolve)
    waiting = staticmethod(options.waiting)
    finish = staticmethod(staging.show_secrets)
    acts = staticmethod(referee_forms.acts)
    read_list = staticmethod(armies.read_list)
    contenders = staticmethod(statistics.contenders)
    arena = staticmethod(statistics.arena)
    showings = staticmethod(statistics.showings)
    admit = staticmethod(referee.admit)
    with_list = staticmethod(battle_options.with_list)

    @property
    def bots(self) -> Mapping[str, Bot]:
        return {"searching": searching_bot, "sensible": sensible_bot}

    def query(self, name: str, arguments: Json) -> Json | Refusal:
        return answer(QUERIES, name, arguments)

    def prepare(self, request: Json) -> Json | Refusal:
        asked = parse(request, battle_options.Options, "battle options")
        setup = asked if isinstance(asked, Refusal) else battle_options.prepare(asked)
        return setup if isinstance(setup, Refusal) else plain(setup)

    def open(self, setup: Json) -> Battle | Refusal:
        plan = parse(setup, Setup, "setup")
        return plan if isinstance(plan, Refusal) else battle_options.check(plan) or Battle.of(plan)

    def sides(self, battle: Battle) -> list[int]:
        return list(battle.setup.sides)

    def units(self, battle: Battle) -> int:
        neutrals = sum(line.count for line in battle.scenario.script.neutrals)
        return len(battle.units) or neutrals + sum(one.count for one in battle.setup.armies if one)

    def billing(self, battle: Battle) -> tuple[str, list[str]]:
        script = battle.scenario.script
        return (script.name if script.roles else "", [role.name for role in script.roles])

    def start(self, battle: Battle, play: Play) -> None:
        mustering.start(battle, play)
        flow.settle(context_of(battle, play))

    def sides_left(self, battle: Battle) -> list[int]:
        staying = sorted({force.side for force in battle.players if not force.withdrawn})
        return rounds.survivors(battle) if battle.round else staying

    def withdraw(self, battle: Battle, side: int, play: Play) -> Refusal | None:
        if side not in self.sides_left(battle):
            return Refusal("wrong_phase", "Your side is already out of this battle.")
        context = context_of(battle, play)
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
            flow.resume(context)
        flow.settle(context, by_standing_orders=False)
        return None

    def call_time(self, battle: Battle, play: Play) -> None:
        play.emit(events.LastRoundSet(max(1, battle.round)))

    def scores(self, battle: Battle) -> list[int]:
        return list(battle.scores)

    def adjust(self, battle: Battle, piece: str, health: int, play: Play) -> None:
        kind = events.Healed if health > 0 else events.Damaged
        play.emit(kind(piece, abs(health), battle.units[piece].health + health, "ruling"))

    def resolve(self, command: Command) -> Command | Refusal:
        match command:
            case commands.Muster():
                return Refusal(
                    "not_allowed", "An army comes from a list: send bring_list or pick_squad."
                )
            case commands.Reinforce():
                return Refusal("not_allowed", "A unit comes from the catalogue: send place_unit.")
            case commands.PlaceUnit():
                return _reinforcement(command)
            case commands.PickSquad():
                army = armies.example(command.squad)
            case commands.BringList():
                army = options.brought(command)
            case _:
                return command
        return army if isinstance(army, Refusal) else commands.Muster(army)

    def decide(self, battle: Battle, seat: int, command: Command, play: Play) -> Refusal | None:
        context = context_of(battle, play)
        if refusal := _decide(context, len(battle.players) if seat == REFEREE else seat, command):
            return refusal
        if isinstance(command, Official) and not isinstance(command, commands.CallCheck):
            play.emit(events.Interrupted())
        if isinstance(command, _BETWEEN_TURNS):
            flow.resume(context)
        flow.settle(context)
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


def context_of(battle: Battle, play: Play) -> Context:
    return Context(battle, play, effects.react, interpreter.run_script)


def _reinforcement(order: commands.PlaceUnit) -> commands.Reinforce | Refusal:
    army = troops.lone(
        order.unit if isinstance(order.unit, dict) else {"unit": order.unit}, order.name
    )
    if isinstance(army, Refusal):
        return army
    return commands.Reinforce(order.by, order.reason, army, order.to, order.seat)


def _decide(context: Context, seat: int, command: Command) -> Refusal | None:
    match command:
        case commands.Turn():
            return turns.take_turn(context, seat, command)
        case commands.Quick():
            return turns.quick(context, seat, command)
        case commands.Activate():
            return turns.activate(context, seat, command)
        case commands.Group():
            return groups.order_group(context, seat, command)
        case commands.Standing():
            return groups.set_standing(context, seat, command)
        case commands.CarryOn():
            return groups.carry_on(context, seat)
        case commands.Deploy():
            return deployment.deploy(context, seat, command)
        case commands.DeployRest():
            return deployment.deploy_rest(context, seat)
        case commands.Decree():
            return orders.decree(context, seat, command)
        case commands.Ally():
            return orders.ally(context, seat, command)
        case commands.Place():
            return placing.place(context, seat, command)
        case commands.LayTrap():
            return traps.lay(context, seat, command)
        case Official():
            return referee.decide(context, command)
        case commands.Muster():
            return mustering.hand_in(context.battle, seat, command.army, context.play)
    return Refusal("not_allowed", "A list must be written out before it is logged.")
