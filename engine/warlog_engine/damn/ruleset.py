"""DAMN! behind the ruleset interface."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec import convert

from warlog_engine.campaign.rules import Chronicle
from warlog_engine.choices import Bot, Choice, Options
from warlog_engine.contract import Listed, Prompt
from warlog_engine.damn.bots import sensible_bot
from warlog_engine.damn.bots.features import FEATURES, sees
from warlog_engine.damn.bots.searching import searching_bot
from warlog_engine.damn.campaign import aftermath
from warlog_engine.damn.campaign.rules import DamnCampaign
from warlog_engine.damn.catalogue import catalogue, with_pack
from warlog_engine.damn.lists import armies
from warlog_engine.damn.model import commands, events
from warlog_engine.damn.model.evolve import evolve
from warlog_engine.damn.model.facts import Facts
from warlog_engine.damn.model.pack import Pack
from warlog_engine.damn.model.profiles import Army
from warlog_engine.damn.model.setup import Setup
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.offers import options, referee_forms, turn_options
from warlog_engine.damn.packs import reading as packs
from warlog_engine.damn.queries import answers, supposed_attack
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
from warlog_engine.damn.setup import battle_options, dealing, practice, rematch
from warlog_engine.damn.showing import explain, lead, patches, result, review, scene, statistics
from warlog_engine.play import Play
from warlog_engine.text.placeholders import as_typed
from warlog_engine.view import REFEREE, Presentation, Viewer
from warlog_engine.vocabulary import (
    Command,
    Event,
    Json,
    Official,
    Refusal,
    Refused,
    Vocabulary,
    accepted,
    parse,
    plain,
    refusing,
)

_COMMANDS = Vocabulary[Command]("command", commands.COMMANDS)
_HANDLERS: dict[type[Command], Callable[[Context, int, Any], None]] = {
    commands.Turn: turns.take_turn,
    commands.Quick: turns.quick,
    commands.Activate: turns.activate,
    commands.Group: groups.order_group,
    commands.Standing: groups.set_standing,
    commands.CarryOn: groups.carry_on,
    commands.Deploy: deployment.deploy,
    commands.DeployRest: deployment.deploy_rest,
    commands.Decree: orders.decree,
    commands.Ally: orders.ally,
    commands.Place: placing.place,
    commands.LayTrap: traps.lay,
    commands.Muster: mustering.hand_in,
}
_BY_KIND = (commands.Group, commands.Standing)
_BETWEEN_TURNS = (commands.Decree, commands.Place, commands.LayTrap)


class Damn:
    id = "damn"
    name = "DAMN!"
    revision = 4
    commands: Sequence[type[Command]] = commands.COMMANDS
    events: Sequence[type[Event]] = events.EVENTS
    facts = Facts
    features = FEATURES
    sees = staticmethod(sees)
    setup_type = Setup
    list_type = Army
    odds_queries = supposed_attack.STRUCTS
    bots: Mapping[str, Bot] = {"searching": searching_bot, "sensible": sensible_bot}
    chronicle: Chronicle = DamnCampaign()
    debrief = staticmethod(aftermath.debrief)
    scene = staticmethod(scene.scene)
    explain = staticmethod(explain.explain)
    explain_result = staticmethod(result.explain_result)
    query = staticmethod(answers.answer)
    evolve = staticmethod(evolve)
    waiting = staticmethod(options.waiting)
    finish = staticmethod(staging.show_secrets)
    acts = staticmethod(referee_forms.acts)
    showings = staticmethod(statistics.showings)
    lead_note, luck_note = lead.LEAD_NOTE, review.LUCK_NOTE
    lead = staticmethod(lead.lead)
    impacts = staticmethod(review.impacts)
    for_practice = staticmethod(practice.for_practice)
    with_list = staticmethod(refusing(battle_options.with_list))
    with_armies_moved = staticmethod(rematch.with_armies_moved)

    @cached_property
    def own_names(self) -> frozenset[str]:
        book, lists = catalogue(), armies.examples().values()
        listed = [line.profile for army in lists for line in army.lines]
        units = [entry.profile for entry in book.units.values()] + [*book.summons.values(), *listed]
        names = [one.name for one in units] + [one.name for one in lists]
        names += [text for one in book.abilities.values() for text in (one.name, one.text)]
        return frozenset(names + [one.name for one in book.maps.values()])

    @refusing
    def prepare(self, request: Json) -> Json:
        asked = accepted(parse(request, battle_options.Options, "battle options"))
        return plain(battle_options.prepare(asked))

    @refusing
    def open(self, setup: Json) -> Battle:
        battle_options.require_legal(plan := accepted(parse(setup, Setup, "setup")))
        return Battle.of(plan)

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

    def deal_again(self, battle: Battle, viewer: Viewer, play: Play) -> None:
        dealing.deal_again(context_of(battle, play), viewer)

    def dismiss_referee(self, battle: Battle, play: Play) -> None:
        if battle.referee_runs_neutrals:
            play.emit(events.NeutralsHandedOver(by_hand=False))
            flow.settle(context_of(battle, play))

    def sides_left(self, battle: Battle) -> list[int]:
        return rounds.survivors(battle) if battle.round else flow.staying(battle)

    def withdraw(self, battle: Battle, side: int, play: Play) -> Refusal | None:
        if side not in self.sides_left(battle):
            return Refusal("wrong_phase", "Your side is already out of this battle.")
        flow.withdraw(context_of(battle, play), side)
        return None

    @refusing
    def read_list(self, text: str) -> Listed:
        army = armies.read_list(text)
        return Listed(army.name, army.count, plain(army))

    def contenders(self, text: str) -> tuple[str, list[Listed]] | Refusal:
        listed = self.read_list(text)
        return listed if isinstance(listed, Refusal) else (listed.name, [listed])

    @refusing
    def contenders_from(self, pack: str | Json, text: str) -> tuple[str, list[Listed]]:
        army = armies.read_list(text, packs.book(pack))
        return army.name, [Listed(army.name, army.count, plain(army))]

    def has_pack(self, battle: Battle) -> bool:
        return battle.setup.pack is not None

    @refusing
    def resolve_from(self, pack: Json, command: Command) -> Command:
        if not isinstance(command, commands.PickSquad | commands.BringList):
            return command
        book = with_pack(accepted(parse(pack, Pack, "pack")))
        return commands.Muster(armies.brought(command, book))

    def arena(self, lists: Sequence[Listed]) -> Json:
        return {"budget": armies.size_of(max(convert(one.army, Army).cost for one in lists))}

    def call_time(self, battle: Battle, play: Play) -> None:
        play.emit(events.LastRoundSet(max(1, battle.round)))

    def scores(self, battle: Battle) -> list[int]:
        return list(battle.scores)

    def adjust(self, battle: Battle, piece: str, health: int, play: Play) -> None:
        kind = events.Healed if health > 0 else events.Damaged
        play.emit(kind(piece, abs(health), battle.units[piece].health + health, "ruling"))

    @refusing
    def resolve(self, command: Command) -> Command | Refusal:
        match command:
            case commands.Turn():
                pass
            case commands.Muster():
                return Refusal(
                    "not_allowed", "An army comes from a list: send bring_list or pick_squad."
                )
            case commands.Reinforce():
                return Refusal("not_allowed", "A unit comes from the catalogue: send place_unit.")
            case commands.PlaceUnit(by, reason, unit, to, seat, name):
                army = troops.lone(unit if isinstance(unit, dict) else {"unit": unit}, name)
                return commands.Reinforce(by, reason, army, to, seat)
            case commands.PickSquad() | commands.BringList() if not armies.is_from_pack(command):
                return commands.Muster(armies.brought(command))
        return command

    def admit(self, battle: Battle, seat: int, command: Command) -> Command | Refusal:
        if isinstance(command, commands.Turn):
            return command
        if isinstance(command, _BY_KIND):
            return groups.with_kind_as_held(battle, _force(battle, seat), command)
        if isinstance(command, commands.PickSquad | commands.BringList):
            if battle.setup.pack is None or not battle.mustering:
                return Refusal("wrong_phase", "This battle is not asking for a list from a pack.")
            return self.resolve_from(plain(as_typed(battle.setup.pack)), command)
        return referee.admit(battle, seat, command)

    @refusing
    def decide(self, battle: Battle, seat: int, command: Command, play: Play) -> None:
        context = context_of(battle, play)
        if handler := _HANDLERS.get(type(command)):
            handler(context, _force(battle, seat), command)
            if type(command) in _BETWEEN_TURNS:
                flow.resume(context)
        elif isinstance(command, Official):
            referee.decide(context, command)
            if not isinstance(command, commands.CallCheck):
                play.emit(events.Interrupted())
            flow.resume(context)
        else:
            raise Refused("not_allowed", "A list must be written out before it is logged.")
        flow.settle(context)
        if type(command) is commands.Standing:
            play.is_idle = not any(type(event) is events.TurnEnded for event in play.public)

    @refusing
    def options(self, battle: Battle, prompt: Prompt, partial: Json) -> Choice:
        begun = accepted(_COMMANDS.read(partial)) if partial else None
        if isinstance(begun, _BY_KIND):
            begun = groups.with_kind_as_held(battle, _force(battle, prompt.seat), begun)
        return options.next_choice(battle, prompt, begun)

    def lazy_options(self, battle: Battle, partial: Json) -> Options | None:
        return turn_options.lazy_moves(battle, partial)

    def result(self, battle: Battle) -> tuple[str, int | None] | None:
        return None if battle.result is None else (battle.result.reason, battle.result.winner)

    def has_secrets(self, battle: Battle) -> bool:
        return battle.has_secrets

    def present(self, battle: Battle, event: Event, viewer: Viewer, out: Presentation) -> None:
        patches.present(battle, event, viewer, out)


def _force(battle: Battle, seat: int) -> int:
    return battle.neutral_seat if seat == REFEREE else seat


def context_of(battle: Battle, play: Play) -> Context:
    return Context(battle, play, effects.react, interpreter.run_script)
