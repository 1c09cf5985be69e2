"""Rounds and turns: initiative, Refresh, Strain, the end of a turn, and the end of the battle."""

from warlog_engine.grids import hexes
from warlog_engine.penance import events
from warlog_engine.penance.events import Counter, Task
from warlog_engine.penance.rules import field, harm, piles, pilots, stats, taint
from warlog_engine.penance.rules.run import ANY, Run
from warlog_engine.penance.state import Battle, Casket

WATER_COOLING = 2
STUN_SP = 2
STRAIN_DAMAGE = 2

_PASSING: tuple[Counter, ...] = ("stunned", "immobilised")


def elimination(battle: Battle) -> events.Decided | None:
    sides = sorted({casket.side for casket in battle.standing()})
    return None if len(sides) > 1 else events.Decided("elimination", sides[0] if sides else None)


def _on_points(battle: Battle) -> events.Decided:
    left, whole = battle.strength()
    lead = left[0] * whole[1] - left[1] * whole[0]
    return events.Decided("round_limit", None if lead == 0 else int(lead < 0))


def begin_round(run: Run) -> None:
    battle = run.battle
    if battle.round >= battle.setup.rounds:
        run.play.emit(_on_points(battle))
        return
    if battle.round == 0:
        pilots.face_bosses(run)
    order = _initiative(run, battle.standing(), first=True)
    run.play.emit(events.RoundBegan(battle.round + 1, order))
    run.then(*(Task("refresh", casket) for casket in order), Task("round"))


def _initiative(run: Run, caskets: list[Casket], *, first: bool) -> list[str]:
    """Highest first. Those that tie roll off, with no modifiers."""
    if len(caskets) == 1:
        return [caskets[0].id]
    by_total: dict[int, list[Casket]] = {}
    for casket in caskets:
        purpose = "initiative" if first else "roll_off"
        face = run.play.roll([(purpose, 1)], purpose, casket.seat, piece=casket.id).result
        by_total.setdefault(face + first * casket.loadout.frame.initiative, []).append(casket)
    return [
        name
        for total in sorted(by_total, reverse=True)
        for name in _initiative(run, by_total[total], first=False)
    ]


def refresh(run: Run, casket: Casket, task: Task) -> None:
    battle = run.battle
    run.play.emit(events.TurnBegan(casket.id))
    run.then(Task("strain", casket.id), Task("act", casket.id), Task("end_turn", casket.id))
    if casket["puppet"]:
        _take_over(run, casket)
    lost = casket["sp_owed"] + STUN_SP * (casket["stunned"] > 0)
    run.set(casket, "half_sp", 2 * max(0, stats.max_sp(battle, casket) - lost), "refresh")
    for counter in ("sp_owed", "guard"):
        run.set(casket, counter, 0, "refresh")
    for lock in pilots.LOCKS.values():
        run.add(casket, lock, -1, "refresh")
    if "dissociation" in casket.wounds:
        result = run.table(casket, "dissociation", [(2, "lose_sp"), (ANY, "nothing")])
        run.add(casket, "half_sp", -2 * (result == "lose_sp"), "dissociation")
    if "bleeding" in casket.wounds:
        run.then(Task("harm", casket.id, 1, "bleeding"))
    ground = field.ground(battle.setup.map, casket.cell).id
    if ground == "water":
        run.add(casket, "heat", -WATER_COOLING, "water")
    decaying = any(
        other.side != casket.side
        and hexes.distance(other.cell, casket.cell) <= other.loadout.faction.aura
        for other in battle.standing()
    )
    for rule, applies in (
        ("tainted_ground", ground == "tainted"),
        ("decay_aura", decaying),
        ("void_touched", "void_touched" in casket.mutations),
    ):
        if applies:
            taint.gain_taint(run, casket, 1, rule)


def _take_over(run: Run, casket: Casket) -> None:
    seat = next(other.seat for other in run.battle.standing() if other.side != casket.side)
    run.set(casket, "puppet", 0, "puppet")
    run.play.emit(events.Controlled(casket.id, seat))
    run.play.emit(events.Shown(casket.id, list(casket.hand)), audience=(seat,))


def strain(run: Run, casket: Casket, task: Task) -> None:
    heat = casket["heat"]
    if casket["cooled"]:
        run.set(casket, "cooled", 0, "thermal_purge")
    elif heat >= stats.DANGEROUS_HEAT:
        bands = [(8 - heat, "lose_sp"), (11 - heat, "damage"), (ANY, "component")]
        result = run.table(casket, "strain", bands)
        if result == "lose_sp":
            run.add(casket, "half_sp", -2, "strain")
        elif result == "damage":
            run.then(Task("harm", casket.id, STRAIN_DAMAGE, "strain"))
        elif parts := stats.intact(casket):
            face = 1
            if len(parts) > 1:
                pool = [("strained_part", 1)]
                face = run.play.roll(
                    pool, "strained_part", casket.controller, piece=casket.id, sides=len(parts)
                ).result
            harm.damage_component(run, casket, parts[face - 1], 1, "strain")


def end_turn(run: Run, casket: Casket, task: Task) -> None:
    was_puppet = casket.controller != casket.seat
    if was_puppet:
        run.play.emit(events.Controlled(casket.id, casket.seat))
    piles.draw(run, casket, stats.HAND_SIZE - casket.hand_count)
    run.set(casket, "held_still", int(casket["hexes_moved"] == 0), "end_turn")
    for counter in ("hexes_moved", "half_sp"):
        run.set(casket, counter, 0, "end_turn")
    for passing in _PASSING:
        run.add(casket, passing, -1, "end_turn")
    if was_puppet:
        taint.reset_taint(run, casket, taint.AFTER_CORRUPTION, "puppet")
