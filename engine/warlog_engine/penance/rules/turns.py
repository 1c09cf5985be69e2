"""Rounds and turns: initiative, Refresh, Strain, the end of a turn, and the end of the battle."""

from warlog_engine.grids import hexes
from warlog_engine.penance.model import events
from warlog_engine.penance.model.events import Counter, Task
from warlog_engine.penance.model.state import Battle, Casket
from warlog_engine.penance.rules import damage, piles, pilots, stats, taint, terrain
from warlog_engine.penance.rules.context import ANY, Context

WATER_COOLING = 2
STRAIN_DAMAGE = 2

_PASSING: tuple[Counter, ...] = ("stunned", "immobilised")


def elimination(battle: Battle) -> events.Decided | None:
    sides = sorted({casket.side for casket in battle.standing()})
    return None if len(sides) > 1 else events.Decided("elimination", sides[0] if sides else None)


def _on_points(battle: Battle) -> events.Decided:
    left, whole = battle.strength()
    lead = left[0] * whole[1] - left[1] * whole[0]
    return events.Decided("round_limit", None if lead == 0 else int(lead < 0))


def begin_round(context: Context) -> None:
    battle = context.battle
    if battle.round >= battle.setup.rounds:
        context.emit(_on_points(battle))
        return
    if battle.round == 0:
        pilots.face_bosses(context)
    order = _initiative(context, battle.standing(), first=True)
    context.emit(events.RoundBegan(battle.round + 1, order))
    context.then(*(Task("refresh", casket) for casket in order), Task("round"))


def _initiative(context: Context, caskets: list[Casket], *, first: bool) -> list[str]:
    """Highest first. Those that tie roll off, with no modifiers."""
    if len(caskets) == 1:
        return [caskets[0].id]
    by_total: dict[int, list[Casket]] = {}
    for casket in caskets:
        purpose = "initiative" if first else "roll_off"
        face = context.play.roll([(purpose, 1)], purpose, casket.seat, piece=casket.id).result
        by_total.setdefault(face + first * casket.loadout.frame.initiative, []).append(casket)
    return [
        name
        for total in sorted(by_total, reverse=True)
        for name in _initiative(context, by_total[total], first=False)
    ]


def refresh(context: Context, casket: Casket, task: Task) -> None:
    battle = context.battle
    context.emit(events.TurnBegan(casket.id))
    context.then(Task("strain", casket.id), Task("act", casket.id), Task("end_turn", casket.id))
    if casket["puppet"]:
        _take_over(context, casket)
    context.set(casket, "half_sp", stats.next_half_sp(battle, casket), "refresh")
    for counter in ("sp_owed", "guard"):
        context.set(casket, counter, 0, "refresh")
    for lock in pilots.LOCKS.values():
        context.add(casket, lock, -1, "refresh")
    if "dissociation" in casket.wounds:
        result = context.table(casket, "dissociation", [(2, "lose_sp"), (ANY, "nothing")])
        context.add(casket, "half_sp", -2 * (result == "lose_sp"), "dissociation")
    if "bleeding" in casket.wounds:
        context.then(Task("harm", casket.id, 1, "bleeding"))
    ground = terrain.ground(battle.setup.map, casket.cell).id
    if ground == "water":
        context.add(casket, "heat", -WATER_COOLING, "water")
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
            taint.gain_taint(context, casket, 1, rule)


def _take_over(context: Context, casket: Casket) -> None:
    seat = next(other.seat for other in context.battle.standing() if other.side != casket.side)
    context.set(casket, "puppet", 0, "puppet")
    context.emit(events.Controlled(casket.id, seat))
    context.emit(events.Shown(casket.id, list(casket.hand)), audience=(seat,))


def strain(context: Context, casket: Casket, task: Task) -> None:
    heat = casket["heat"]
    if casket["cooled"]:
        context.set(casket, "cooled", 0, "thermal_purge")
    elif heat >= stats.DANGEROUS_HEAT:
        bands = [(8 - heat, "lose_sp"), (11 - heat, "damage"), (ANY, "component")]
        result = context.table(casket, "strain", bands)
        if result == "lose_sp":
            context.add(casket, "half_sp", -2, "strain")
        elif result == "damage":
            context.then(Task("harm", casket.id, STRAIN_DAMAGE, "strain"))
        elif parts := stats.intact(casket):
            face = 1
            if len(parts) > 1:
                face = context.roll(casket, "strained_part", sides=len(parts)).result
            damage.damage_component(context, casket, parts[face - 1], 1, "strain")


def end_turn(context: Context, casket: Casket, task: Task) -> None:
    was_puppet = casket.controller != casket.seat
    if was_puppet:
        context.emit(events.Controlled(casket.id, casket.seat))
    piles.draw(context, casket, stats.HAND_SIZE - casket.hand_count)
    context.set(casket, "held_still", int(casket["hexes_moved"] == 0), "end_turn")
    for counter in ("hexes_moved", "half_sp"):
        context.set(casket, counter, 0, "end_turn")
    for passing in _PASSING:
        context.add(casket, passing, -1, "end_turn")
    if was_puppet:
        taint.reset_taint(context, casket, taint.AFTER_CORRUPTION, "puppet")
