"""Pilot Grit and Pilot Wounds, which lead to one another, and the end of a Casket."""

from typing import Literal

from warlog_engine.penance import events
from warlog_engine.penance.events import Counter
from warlog_engine.penance.profiles import Wound
from warlog_engine.penance.rules import stats
from warlog_engine.penance.rules.run import ANY, Run
from warlog_engine.penance.state import Battle, Casket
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
    shaken = stats.nerve(battle, casket) == "shell_shocked"
    return [(name, 1), ("shell_shocked", 1)] if shaken else [(name, 1)]


def check_grit(run: Run, casket: Casket, trigger: Trigger) -> None:
    nerve = stats.nerve(run.battle, casket)
    if nerve is None or casket.destroyed:
        return
    if nerve == "unbreakable" and trigger != "trauma":
        run.play.emit(events.Ruled(casket.id, "grit", "passed", cause=trigger))
        result = "passed"
    else:
        under = stats.grit(casket) + (nerve in ("hardened", "unbreakable"))
        under -= _TAINT_PENALTY[stats.taint_band(casket)]
        if trigger == "trauma":
            # A 6 fails, or the one check that an Unbreakable pilot rolls could not.
            under = min(under, 6)
        pool = check_pool(run.battle, casket, "grit")
        bands = [(under - 1, "passed"), (ANY, "failed")]
        result = run.table(casket, "grit", bands, pool=pool, keep=len(pool) - 1, cause=trigger)
    run.add(casket, "checks_passed" if result == "passed" else "checks_failed", 1, trigger)
    if result == "failed":
        if trigger == "breach":
            flip_wound(run, casket)
        else:
            run.add(casket, "sp_owed", 1, "grit")


def flip_wound(run: Run, casket: Casket, among: tuple[Wound, ...] | None = None) -> None:
    """The top wound, or the topmost of a kind if any is left."""
    wound = next((wound for wound in casket.wound_deck if among is None or wound in among), None)
    if wound is None or casket.destroyed:
        return
    run.play.emit(events.Wounded(casket.id, wound))
    if casket.wounds_left == 0:
        destroy(run, casket, pilot_killed=True)
    elif wound == "concussion":
        run.add(casket, "sp_owed", 1, wound)
    elif wound == "dislocation":
        bands = [(3, "attack"), (4, "move"), (5, "reactive"), (ANY, "support")]
        run.set(casket, LOCKS[run.table(casket, wound, bands)], 2, wound)
    elif wound not in stats.MINOR:
        check_grit(run, casket, "trauma" if wound in stats.TRAUMA else "severe_injury")


def is_locked(casket: Casket, card_type: str) -> bool:
    return casket[LOCKS[card_type]] == 1


def destroy(run: Run, casket: Casket, *, pilot_killed: bool = False) -> None:
    run.play.emit(events.Destroyed(casket.id, pilot_killed))
    if casket.controller != casket.seat:
        run.play.emit(events.Controlled(casket.id, casket.seat))
    for ally in run.battle.standing():
        if ally.side == casket.side:
            run.add(ally, "allies_lost", 1, "ally_lost")
            check_grit(run, ally, "ally_lost")


def face_bosses(run: Run) -> None:
    for casket in run.battle.standing():
        for boss in run.battle.bosses_against(casket):
            if boss.loadout.name not in casket.pilot.bosses_met:
                check_grit(run, casket, "boss")
