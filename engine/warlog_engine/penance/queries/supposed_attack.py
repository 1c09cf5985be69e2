"""Odds outside any battle: of a bare pool, or of an attack that is set up on a bare map."""

from typing import Annotated, Literal

from msgspec import Meta

from warlog_engine.chance.odds import ratios
from warlog_engine.choices import supposed
from warlog_engine.grids.hexes import DIRECTIONS
from warlog_engine.penance import lists, packs
from warlog_engine.penance.model import events
from warlog_engine.penance.model.commands import PlayCard
from warlog_engine.penance.model.evolve import evolve
from warlog_engine.penance.model.profiles import (
    Component,
    Map,
    Mutation,
    Pack,
    Pilot,
    Setup,
    Slot,
    Small,
    Spend,
    Wound,
)
from warlog_engine.penance.model.state import Battle, new_battle
from warlog_engine.penance.offers import previews
from warlog_engine.penance.rules import attacks, cards, pools, stats
from warlog_engine.text.names import Index
from warlog_engine.vocabulary import Data, Json, Refused, accepted, parse

_TERRAIN = {"open": ".", "forest": "*", "ruins": "+", "smoke": ":"}
_SIDES = {"front": 1, "weapon": 2, "flank": 3, "rear": pools.REAR, "shield": 6}
_WOUNDS_IN_A_DECK = 10


class Party(Data, frozen=True):
    casket: Annotated[str, Meta(max_length=60, description='Such as "church warden".')]
    terrain: Literal["open", "forest", "ruins", "smoke"] = "open"
    height: Annotated[int, Meta(ge=0, le=9)] = 0
    health: Annotated[int, Meta(ge=1, le=99)] | None = None
    grit: Annotated[int, Meta(ge=0, le=10)] | None = None
    taint: Annotated[int, Meta(ge=0, le=stats.MAX_TAINT)] = 0
    heat: Small = 0
    guard: Small = 0
    boost: Small = 0
    moved: Small = 0
    """Hexes, this turn."""
    aiming: bool = False
    stunned: bool = False
    broken: Annotated[tuple[Component, ...], Meta(max_length=5)] = ()
    wounds: Annotated[tuple[Wound, ...], Meta(max_length=9)] = ()
    mutations: Annotated[tuple[Mutation, ...], Meta(max_length=3)] = ()


class SupposedAttack(Data, frozen=True):
    """The total and damage of one attack. With no Caskets, the total alone."""

    attacker: Party
    target: Party
    using: str | None = None
    """A card. By default, the strongest that is in range."""
    distance: Annotated[int, Meta(ge=1, le=20)] = 1
    side: Annotated[
        Literal["front", "weapon", "flank", "rear", "shield"],
        Meta(description="The target's: front, weapon, shield, flank or rear."),
    ] = "front"
    spends: Annotated[
        tuple[Spend, ...], Meta(max_length=3, description="Of Taint, such as exposed_weakness.")
    ] = ()
    pack: str | Json | None = None


class OddsQuery(Data, frozen=True):
    advantage: Annotated[int, Meta(ge=-2, le=2, description="Or bare net Advantage.")] = 0


STRUCTS = (SupposedAttack, Party, OddsQuery)


def pool_odds(arguments: Json) -> Json:
    asked = accepted(parse(arguments, OddsQuery, "odds query"))
    return {"total": ratios(pools.totals(asked.advantage))}


def _muster(battle: Battle, name: str, party: Party, pack: Pack | None) -> None:
    loadout, *others = accepted(lists.read_caskets(party.casket, pack))
    if others:
        raise Refused("illegal_list", "Name one Casket.")
    evolve(battle, events.Mustered(name, loadout, _WOUNDS_IN_A_DECK))
    casket = battle.caskets[name]
    casket.draw_count = party.health or casket.draw_count
    casket.broken, casket.wounds = list(party.broken), list(party.wounds)
    casket.mutations = list(party.mutations)
    casket.counters = {
        "taint": party.taint,
        "heat": party.heat,
        "guard": party.guard,
        "boost": party.boost,
        "hexes_moved": party.moved,
        "held_still": party.aiming,
        "stunned": party.stunned,
    }


def _battle(asked: SupposedAttack) -> Battle:
    parties, gap = (asked.attacker, asked.target), asked.distance - 1
    row = ("." * gap).join(_TERRAIN[party.terrain] for party in parties)
    heights = ("0" * gap).join(str(party.height) for party in parties)
    table = Map("Supposed", (row,), (heights,), ((0, 0, 1, 1), (asked.distance, 0, 1, 1)))
    red, blue = (Pilot() if party.grit is None else Pilot(party.grit) for party in parties)
    has_grit = any(party.grit is not None for party in parties)
    battle = new_battle(
        Setup(table, (Slot(0, 0, None, red), Slot(1, 1, None, blue)), 1, has_grit, False)
    )
    pack = packs.pack(asked.pack)
    _muster(battle, "R1", asked.attacker, pack)
    _muster(battle, "B1", asked.target, pack)
    if pack and asked.using:
        # Any deck may take a pack's card.
        battle.caskets["R1"].cards |= pack.cards
    there = (asked.distance, 0)
    facing = next(
        one for one in DIRECTIONS if pools.side_struck(there, one, (0, 0)) == _SIDES[asked.side]
    )
    evolve(battle, events.Deployed("R1", (0, 0), "east"))
    evolve(battle, events.Deployed("B1", there, facing))
    return battle


def attack_odds(arguments: Json) -> Json:
    asked = accepted(parse(arguments, SupposedAttack, "attack_odds query"))
    battle = _battle(asked)
    attacker, target = battle.caskets["R1"], battle.caskets["B1"]
    held = {id: card for id, card in attacker.cards.items() if card.type == "attack"}
    index = Index(
        f"attack of the {attacker.loadout.name} called",
        {id: (card.name, id) for id, card in held.items()},
    )
    if asked.using is None:
        card = max(
            held.values(),
            key=lambda c: (not cards.check_usable(attacker, c), c.range >= asked.distance, c.power),
        )
    elif (id := index.get(asked.using)) is None:
        raise Refused("unknown_card", index.complaint(asked.using))
    else:
        card = held[id]
    order = PlayCard(card.id, target.id, next(iter(stats.intact(target)), None), asked.spends)
    accepted(cards.check_usable(attacker, card))
    declared = accepted(attacks.check(battle, attacker, card, order))
    found = previews.attack_odds(battle, declared)
    label = f"{attacker.name} attacks {target.name} with {card.name}"
    return supposed(label, found, found[-1:], target.health)
