"""Penance behind the ruleset interface."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from warlog_engine.campaign.rules import Chronicle
from warlog_engine.choices import Bot, Choice
from warlog_engine.contract import Listed, Prompt
from warlog_engine.penance import catalogue, lists, packs, practice, setups
from warlog_engine.penance.bots import searching_bot, sensible_bot
from warlog_engine.penance.bots.features import FEATURES, sees
from warlog_engine.penance.campaign.rules import PenanceCampaign
from warlog_engine.penance.model import commands, events, state
from warlog_engine.penance.model.evolve import evolve
from warlog_engine.penance.model.facts import Facts
from warlog_engine.penance.model.profiles import Pack, Setup
from warlog_engine.penance.model.state import Battle
from warlog_engine.penance.offers import options, prompts
from warlog_engine.penance.queries import answers, supposed_attack
from warlog_engine.penance.rules import debrief, decide, mustering, piles
from warlog_engine.penance.rules.context import Context
from warlog_engine.penance.showing import explain, result, review, scene, statistics, story
from warlog_engine.play import Play
from warlog_engine.text.placeholders import as_typed
from warlog_engine.view import Viewer
from warlog_engine.vocabulary import (
    Command,
    Event,
    Json,
    Refusal,
    Vocabulary,
    accepted,
    parse,
    plain,
    refusing,
)

_COMMANDS = Vocabulary[Command]("command", commands.COMMANDS)


class Penance:
    id = "penance"
    name = "Penance"
    revision = 2
    commands: Sequence[type[Command]] = commands.COMMANDS
    events: Sequence[type[Event]] = events.EVENTS
    facts = Facts
    setup_type = Setup
    list_type = lists.WarBand
    query = staticmethod(answers.answer)
    features = FEATURES
    sees = staticmethod(sees)
    odds_queries = supposed_attack.STRUCTS
    chronicle: Chronicle = PenanceCampaign()
    evolve = staticmethod(evolve)
    decide = staticmethod(decide.decide)
    scene = staticmethod(scene.scene)
    present = staticmethod(story.present)
    explain = staticmethod(explain.explain)
    explain_result = staticmethod(result.explain_result)
    waiting = staticmethod(prompts.waiting)
    read_list = staticmethod(lists.read_list)
    contenders = staticmethod(statistics.contenders)
    arena = staticmethod(statistics.arena)
    showings = staticmethod(statistics.showings)
    lead_note, luck_note = review.LEAD_NOTE, review.LUCK_NOTE
    lead = staticmethod(review.lead)
    impacts = staticmethod(review.impacts)
    for_practice = staticmethod(practice.for_practice)
    with_list = staticmethod(lists.with_list)
    with_armies_moved = staticmethod(lists.with_armies_moved)
    # The lobbies offer the last one first.
    bots: Mapping[str, Bot] = {"searching": searching_bot, "sensible": sensible_bot}

    @cached_property
    def own_names(self) -> frozenset[str]:
        book = catalogue.catalogue()
        names = [one.name for one in book.cards.values()] + [one.name for one in book.maps.values()]
        names += [one.boss.name for one in book.scenarios.values() if one.boss]
        return frozenset(names + [one.name for one in catalogue.loadouts().values()])

    @refusing
    def prepare(self, request: Json) -> Json:
        return plain(setups.setup(accepted(parse(request, setups.Options, "battle options"))))

    @refusing
    def open(self, plan: Json) -> Battle | Refusal:
        setup = accepted(parse(plan, Setup, "setup"))
        return setups.check(setup) or state.new_battle(setup)

    def sides(self, battle: Battle) -> list[int]:
        return [battle.side_of(seat) for seat in sorted({slot.seat for slot in battle.setup.slots})]

    def units(self, battle: Battle) -> int:
        return len(battle.slots)

    def start(self, battle: Battle, play: Play) -> None:
        for name, slot in battle.slots.items():
            if slot.loadout is not None:
                mustering.muster(Context(battle, play), name, slot.loadout)

    def deal_again(self, battle: Battle, viewer: Viewer, play: Play) -> None:
        for casket in battle.mustered():
            piles.deal_again(Context(battle, play), casket, viewer)

    def finish(self, battle: Battle, play: Play) -> None:
        for casket in battle.mustered():
            play.emit(debrief.debrief(battle, casket))

    def debrief(self, battle: Battle) -> Json | None:
        pilots = [plain(debrief.debrief(battle, casket)) for casket in battle.mustered()]
        return {"pilots": pilots} if battle.round else None

    def call_time(self, battle: Battle, play: Play) -> None:
        play.emit(events.LastRoundSet(max(1, battle.round)))

    def scores(self, battle: Battle) -> list[int]:
        """The percentage of the enemy's cards that are gone, as the round limit counts them."""
        left, whole = battle.strength()
        return [100 * (whole[foe] - left[foe]) // (whole[foe] or 1) for foe in (1, 0)]

    def adjust(self, battle: Battle, piece: str, health: int, play: Play) -> None:
        casket = battle.caskets[piece]
        if health > 0:
            play.emit(events.Healed(piece, casket.graveyard[-health:]))
        else:
            piles.lose(Context(battle, play), casket, -health, [])

    @refusing
    def resolve(self, command: Command) -> Command | Refusal:
        if type(command) is commands.Muster:
            return catalogue.NOT_YOURS_TO_WRITE
        if type(command) is commands.PickCasket:
            if command.frame is None:
                return Refusal("incomplete", "A Casket needs a `frame` as well as a `faction`.")
            return commands.Muster(catalogue.loadout(command.faction, command.frame))
        if type(command) is commands.BringList and not command.from_pack:
            return commands.Muster(lists.brought(command, None))
        return command

    @refusing
    def admit(self, battle: Battle, seat: int, command: Command) -> Command:
        if not isinstance(command, commands.BringList | commands.PickDeck):
            return command
        return commands.Muster(lists.brought(command, as_typed(battle.setup.pack)))

    def has_pack(self, battle: Battle) -> bool:
        return battle.setup.pack is not None

    @refusing
    def resolve_from(self, pack: Json, command: Command) -> Command:
        if not isinstance(command, commands.BringList | commands.PickDeck):
            return command
        return commands.Muster(lists.brought(command, accepted(parse(pack, Pack, "pack"))))

    @refusing
    def contenders_from(self, pack: str | Json, text: str) -> tuple[str, list[Listed]] | Refusal:
        return statistics.contenders(text, packs.pack(pack))

    @refusing
    def options(self, battle: Battle, prompt: Prompt, partial: Json) -> Choice | Refusal:
        begun = accepted(_COMMANDS.read(partial)) if partial else None
        return options.next_choice(battle, prompt, begun)

    def result(self, battle: Battle) -> tuple[str, int | None] | None:
        return None if battle.result is None else (battle.result.reason, battle.result.winner)

    def has_secrets(self, battle: Battle) -> bool:
        return True
