"""Pilot Grit and Pilot Wounds, which lead to one another, and the end of a Casket."""

from typing import Literal

from warlog_engine.penance.model import events
from warlog_engine.penance.model.events import Counter
from warlog_engine.penance.model.profiles import CardType, Wound
from warlog_engine.penance.model.state import Battle, Casket
from warlog_engine.penance.rules import stats
from warlog_engine.penance.rules.context import ANY, Context
from warlog_engine.vocabulary import Pool

Trigger = Literal[
    "breach", "component", "ally_lost", "high_taint", "boss", "severe_injury", "trauma"
]

_TAINT_PENALTY = {"safe": 0, "danger": 1, "critical": 2}
LOCKS: dict[str, Counter] = {
    "attack": "no_attack",
    "move": "no_move",
    "reactive": "no_reactive",
    "support": "no_support",
}


def check_pool(battle: Battle, casket: Casket, name: str) -> Pool:
    """A shell-shocked pilot rolls two dice for any check, and takes the worse."""
    shaken = stats.grit_band(battle, casket) == "shell_shocked"
    return [(name, 1), ("shell_shocked", 1)] if shaken else [(name, 1)]


def check_grit(context: Context, casket: Casket, trigger: Trigger) -> None:
    grit_band = stats.grit_band(context.battle, casket)
    if grit_band is None or casket.destroyed:
        return
    if grit_band == "unbreakable" and trigger != "trauma":
        context.emit(events.Ruled(casket.id, "grit", "passed", cause=trigger))
        result = "passed"
    else:
        under = stats.grit(casket) + (grit_band in ("hardened", "unbreakable"))
        under -= _TAINT_PENALTY[stats.taint_band(casket)]
        if trigger == "trauma":
            # A 6 fails, or the one check that an Unbreakable pilot rolls could not.
            under = min(under, 6)
        pool = check_pool(context.battle, casket, "grit")
        bands = [(under - 1, "passed"), (ANY, "failed")]
        result = context.table(casket, "grit", bands, pool=pool, keep=len(pool) - 1, cause=trigger)
    context.add(casket, "checks_passed" if result == "passed" else "checks_failed", 1, trigger)
    if result == "failed":
        if trigger == "breach":
            flip_wound(context, casket)
        else:
            context.add(casket, "sp_owed", 1, "grit")


def flip_wound(context: Context, casket: Casket, among: tuple[Wound, ...] | None = None) -> None:
    """The top wound, or the topmost of a kind if any is left."""
    wound = next((wound for wound in casket.wound_deck if among is None or wound in among), None)
    if wound is None or casket.destroyed:
        return
    context.emit(events.Wounded(casket.id, wound))
    if casket.wounds_left == 0:
        destroy(context, casket, pilot_killed=True)
    elif wound == "concussion":
        context.add(casket, "sp_owed", 1, wound)
    elif wound == "dislocation":
        bands = [(3, "attack"), (4, "move"), (5, "reactive"), (ANY, "support")]
        context.set(casket, LOCKS[context.table(casket, wound, bands)], 2, wound)
    elif wound not in stats.MINOR:
        check_grit(context, casket, "trauma" if wound in stats.TRAUMA else "severe_injury")


def is_locked(casket: Casket, card_type: CardType) -> bool:
    return casket[LOCKS[card_type]] == 1


def destroy(context: Context, casket: Casket, *, pilot_killed: bool = False) -> None:
    context.emit(events.Destroyed(casket.id, pilot_killed))
    if casket.controller != casket.seat:
        context.emit(events.Controlled(casket.id, casket.seat))
    for ally in context.battle.standing():
        if ally.side == casket.side:
            context.add(ally, "allies_lost", 1, "ally_lost")
            check_grit(context, ally, "ally_lost")


def face_bosses(context: Context) -> None:
    for casket in context.battle.standing():
        for boss in context.battle.bosses_against(casket):
            if boss.loadout.name not in casket.pilot.bosses_met:
                check_grit(context, casket, "boss")
