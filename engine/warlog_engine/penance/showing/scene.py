"""The battle as one viewer may see it. Only `zones` touches anything secret."""

from typing import get_args

from warlog_engine import packs
from warlog_engine.penance import decks
from warlog_engine.penance.model.events import Counter
from warlog_engine.penance.model.facts import CasketFacts, Condition, Facts, StandingAnswer
from warlog_engine.penance.model.profiles import CardType
from warlog_engine.penance.model.state import Battle, Casket
from warlog_engine.penance.packs import faces as pack_faces
from warlog_engine.penance.rules import cards, piles, pilots, pools, standing, stats
from warlog_engine.penance.rules.terrain import GROUNDS
from warlog_engine.penance.words import named, standing_answer
from warlog_engine.view import (
    OMNISCIENT,
    SIDE_NAMES,
    Area,
    Board,
    CardFace,
    CardZone,
    Panel,
    Phrase,
    Piece,
    Scene,
    Terrain,
    Viewer,
    with_commas,
)

_MARKS: dict[Counter, str] = {
    "stunned": "stunned",
    "immobilised": "immobilised",
    "puppet": "Puppet next turn",
    "guard": "+{} Defense",
    "boost": "next attack +{}",
    "fury": "Tainted Fury",
    "jammed": "jammed",
    "numb": "Ignore Pain",
    "sp_owed": "{} less SP next turn",
    "risen": "risen",
}


def scene(battle: Battle, viewer: Viewer) -> Scene:
    caskets, pack = battle.caskets.values(), battle.setup.pack
    panels = {"round": round_panel(battle), **({"pack": packs.panel(pack)} if pack else {})}
    texts = packs.with_contents(pack, pack_faces(pack)) if pack else {}
    return Scene(
        board=_board(battle),
        pieces={casket.id: piece(casket) for casket in caskets},
        zones={name: zone for casket in caskets for name, zone in zones(casket, viewer).items()},
        panels=panels | {c.id: panel(battle, c, viewer) for c in caskets},
        cards=texts | {name: face for casket in caskets for name, face in faces(casket).items()},
        faces=dict.fromkeys(("defense", "reroll"), pools.DEFENSE_FACES),
        facts=Facts(
            battle.round,
            battle.setup.rounds,
            battle.order,
            damage_asked_about(battle),
            {casket.id: casket_facts(battle, casket) for casket in caskets},
            {casket.id: casket.loadout for casket in caskets},
            standing_facts(battle),
        ),
        pack=packs.as_data(pack),
    )


def damage_asked_about(battle: Battle) -> int:
    return standing.damage_at_stake(battle, battle.agenda[0]) if battle.agenda else 0


def standing_facts(battle: Battle) -> tuple[StandingAnswer, ...]:
    return tuple(StandingAnswer(one.seat, one.question, one.above) for one in battle.answers)


def casket_facts(battle: Battle, casket: Casket) -> CasketFacts:
    counted = (one for one in get_args(Condition) if casket[one])
    return CasketFacts(
        heat=casket["heat"],
        taint=casket["taint"],
        next_half_sp=stats.next_half_sp(battle, casket),
        boost=casket["boost"] + casket["fury"],
        defense=pools.defense(casket, 1),
        components={part: limit - casket[part] for part, limit in stats.BREAKS_AT.items()},
        conditions=["aiming", *counted] if stats.is_aiming(casket) else [*counted],
        locked=[kind for kind in get_args(CardType) if pilots.is_locked(casket, kind)],
        wounds=list(casket.wounds),
        mutations=list(casket.mutations),
        grit=stats.grit(casket) if stats.grit_band(battle, casket) else None,
    )


def _board(battle: Battle) -> Board:
    table = battle.setup.map
    terrain = {
        symbol: Terrain(ground.name, ground.text, ground.colour, ground.id)
        for symbol, ground in GROUNDS.items()
        if any(symbol in row for row in table.rows)
    }
    areas = (
        Area(f"{SIDE_NAMES[side]} deploys", z[:2], z[2:], side, is_for_setup=True)
        for side, z in enumerate(table.zones)
    )
    return Board("hex", table.rows, terrain, tuple(areas), table.heights)


def faces(casket: Casket) -> dict[str, CardFace]:
    found = {card.id: CardFace(card.name, cards.text(card)) for card in casket.cards.values()}
    if casket.loadout.is_built:
        found[_rule(casket)] = CardFace(casket.loadout.name, decks.described(casket.loadout))
    return found


def _rule(casket: Casket) -> str:
    loadout = casket.loadout
    if loadout.is_built:
        return f"deck-{casket.id}"
    return "boss" if loadout.boss else f"{loadout.faction.id}-{loadout.frame.id}"


def piece(casket: Casket) -> Piece:
    conditions = (
        *[Phrase("Puppet", "puppet")] * (casket.controller != casket.seat),
        *[Phrase("aiming", "aiming")] * stats.is_aiming(casket),
        *(
            Phrase(mark.format(casket[counter]), counter)
            for counter, mark in _MARKS.items()
            if casket[counter]
        ),
        *(
            Phrase(f"{kind} cards locked" + " next turn" * (casket[lock] > 1), "dislocation")
            for kind, lock in pilots.LOCKS.items()
            if casket[lock]
        ),
        *(Phrase(f"no {named(part).lower()}", "components") for part in casket.broken),
    )
    tags = [*conditions, *(Phrase(named(id), id) for id in (*casket.wounds, *casket.mutations))]
    loadout = casket.loadout
    return Piece(
        name=casket.name,
        symbol=casket.id,
        side=casket.side,
        seat=casket.controller,
        cell=casket.cell if casket.deployed and not casket.destroyed else None,
        size=(1, 1),
        facing=casket.facing,
        health=0 if casket.destroyed else casket.health,
        max_health=casket.max_health,
        stats={
            "heat": casket["heat"],
            "taint": casket["taint"],
            "half_sp": casket["half_sp"],
            "half_sp_a_hex": stats.step_cost(casket),
            "hexes_moved": casket["hexes_moved"],
            "wounds_left": casket.wounds_left,
        },
        tags=[tag.text for tag in tags],
        spent=False,
        icon="boss" if loadout.boss else "walker",
        conditions=tuple(one.text for one in conditions),
        rule=_rule(casket),
        tag_rules=tuple(tag.rule for tag in tags),
    )


def zones(casket: Casket, viewer: Viewer) -> dict[str, CardZone]:
    name, all_seeing = casket.id, viewer == OMNISCIENT
    hand = casket.hand if all_seeing or viewer in piles.readers(casket) else []
    shown = {
        "hand": (casket.hand_count, hand),
        "draw": (casket.draw_count, casket.draw if all_seeing else []),
        "discard": (len(casket.discard), casket.discard),
        "graveyard": (len(casket.graveyard), casket.graveyard),
    }
    return {
        f"{name}-{pile}": CardZone(f"{name} {pile}", count, list(known), pile == "hand", name)
        for pile, (count, known) in shown.items()
    }


def panel(battle: Battle, casket: Casket, viewer: Viewer) -> Panel:
    if casket.destroyed:
        end = ("pilot killed", "wounds") if casket.pilot_killed else ("destroyed", "health")
        return Panel.of(casket.id, "", Phrase(*end))
    band = stats.taint_band(casket)
    parts = [
        Phrase(f"{stats.sp_text(casket['half_sp'])} of {stats.max_sp(battle, casket)}", "sp"),
        Phrase(f"Heat {casket['heat']}", "heat"),
        Phrase(f"Taint {casket['taint']}" + f" ({band})" * (band != "safe"), "taint"),
    ]
    if grit_band := stats.grit_band(battle, casket):
        parts.append(Phrase(f"Grit {stats.grit(casket)} ({named(grit_band)} pilot)", "grit"))
    if casket["checks_passed"] or casket["checks_failed"]:
        checks = f"checks {casket['checks_passed']} passed and {casket['checks_failed']} failed"
        parts.append(Phrase(checks, "grit-checks"))
    parts += [
        Phrase(f"{named(part).lower()} damage {casket[part]}/{stats.BREAKS_AT[part]}", "components")
        for part in stats.intact(casket)
        if casket[part]
    ]
    own = (one for one in battle.answers if one.seat == casket.seat == viewer)
    answers = "; ".join(map(standing_answer, own))
    told = (". ", Phrase("Standing answers", "standing"), f": {answers}") if answers else ()
    return Panel.of(casket.id, "", *with_commas(parts), *told)


def round_panel(battle: Battle) -> Panel:
    setup = battle.setup
    dark = (", ", Phrase("in darkness", "obscured")) if setup.darkness else ()
    if battle.round == 0:
        stage = Phrase("Setting up", "deployment")
        return Panel.of("Round", "round", stage, f" on {setup.map.name}", *dark)
    order = f". Turn order, by the initiative dice: {', then '.join(battle.order)}"
    return Panel.of("Round", "round", f"{battle.round} of {setup.rounds}", *dark, order)
