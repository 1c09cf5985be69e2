"""Who acts next, and when the battle is over."""

from warlog_engine.damn import events
from warlog_engine.damn.profiles import SUPPLY_ROUNDS
from warlog_engine.damn.rules import marks, moments, morale
from warlog_engine.damn.rules.fray import Fray
from warlog_engine.damn.scenarios import facts
from warlog_engine.damn.state import Battle, Force
from warlog_engine.view import NEUTRAL

ROUNDS_TO_HOLD = 3


def survivors(battle: Battle) -> list[int]:
    return sorted({force.side for force in battle.forces if force.standing} - {NEUTRAL})


def is_decided(battle: Battle) -> bool:
    return battle.result is not None or len(survivors(battle)) < 2


def _is_over(fray: Fray) -> bool:
    fray.unfold()
    if fray.battle.result is None and len(sides := survivors(fray.battle)) < 2:
        fray.emit(events.Decided("elimination", sides[0] if sides else None))
    return fray.battle.result is not None


def advance(fray: Fray) -> None:
    """Go on to the next decision: another side, the next band, the next round, or the end."""
    battle = fray.battle
    if _is_over(fray):
        return
    if len(battle.scores) > 2 and len(sides := survivors(battle)) < len(battle.scores):
        for unit in battle.units.values():
            if unit.seat != unit.owner and unit.side not in sides:
                fray.emit(events.Controlled(unit.id, unit.owner))
    if _pass_turn(fray, battle.forces[battle.to_act].side):
        return
    while not _begin_band(fray):
        fray.is_between_rounds = True
        if battle.round:
            _end_round(fray)
        else:
            fray.reach("start")
        fray.is_between_rounds = False
        if _is_over(fray):
            return
        _begin_round(fray)
        fray.reach("round_start")
        if _is_over(fray):
            return


def _pass_turn(fray: Fray, after: int | None) -> bool:
    battle = fray.battle
    # A side that has taken over a unit may be in a band that it did not roll for.
    order = battle.order + [
        s for s in (*range(len(battle.scores)), NEUTRAL) if s not in battle.order
    ]
    first = 0 if after is None else order.index(after) + 1
    for side in order[first:] + order[:first]:
        waiting = [
            (force.last_acted, seat)
            for seat, force in enumerate(battle.forces)
            if force.side == side and force.ready
        ]
        if waiting:
            if (seat := min(waiting)[1]) != battle.to_act:
                fray.emit(events.TurnPassed(seat))
            return True
    return False


def _begin_round(fray: Fray) -> None:
    battle = fray.battle
    present = [
        unit for unit in battle.units.values() if battle.is_present(unit) and not unit.is_inert
    ]
    if battle.round:
        for unit in present:
            if "round_start" in unit.kit.triggers:
                fray.react("round_start", moments.moment(battle, unit))
        if "supplies" in battle.setup.rules:
            for seat, force in enumerate(battle.players):
                rounds = (
                    SUPPLY_ROUNDS if _is_supplied(battle, force) else max(0, force.supplies - 1)
                )
                if rounds != force.supplies:
                    fray.emit(events.SuppliesSet(seat, rounds))
    bands: dict[int, list[str]] = {}
    for unit in present:
        bands.setdefault(moments.notoriety(battle, unit), []).append(unit.id)
    falling = [events.Band(rank, bands[rank]) for rank in sorted(bands, reverse=True)]
    fray.emit(events.RoundBegan(battle.round + 1, falling))


def _is_supplied(battle: Battle, force: Force) -> bool:
    return any(
        moments.holds(("is hq transport | in depot",), moments.moment(battle, unit))
        for unit in (battle.units[id] for id in force.units)
        if battle.is_present(unit)
    )


def _begin_band(fray: Fray) -> bool:
    battle = fray.battle
    for band in battle.bands:
        units = [battle.units[unit] for unit in band.units]
        if sides := sorted({u.side for u in units if battle.is_present(u) and not u.spent}):
            order = _roll_off(fray, [side for side in sides if side != NEUTRAL])
            fray.emit(events.BandBegan(band.notoriety, order + [NEUTRAL] * (NEUTRAL in sides)))
            marks.expire(fray)
            return _pass_turn(fray, None)
    return False


def _roll_off(fray: Fray, sides: list[int]) -> list[int]:
    """Highest first; sides that tie roll again among themselves."""
    if len(sides) < 2:
        return sides
    by_face: dict[int, list[int]] = {}
    for side in sides:
        face = fray.play.roll([("initiative", 1)], "initiative", fray.battle.team(side)[0]).result
        by_face.setdefault(face, []).append(side)
    return [
        side for face in sorted(by_face, reverse=True) for side in _roll_off(fray, by_face[face])
    ]


def _end_round(fray: Fray) -> None:
    battle = fray.battle
    holder, before = _objective_holder(battle), battle.objective
    if holder is not None:
        fray.emit(events.ObjectiveHeld(before.rounds + 1 if before.side == holder else 1, holder))
    elif before.side is not None:
        fray.emit(events.ObjectiveHeld(0))
    if before.side is not None and holder not in (None, before.side):
        for seat in battle.team(before.side):
            morale.shake_force(fray, seat, "objective_lost")
    if battle.objective.rounds >= ROUNDS_TO_HOLD:
        fray.emit(events.Decided("objective", holder))
    fray.reach("round_end")
    if battle.round >= battle.setup.rounds and not is_decided(battle):
        fray.reach("last_round")
        if not is_decided(battle):
            points = facts.scores(battle)
            scores = {side: (points[side], battle.scores[side]) for side in survivors(battle)}
            best = [side for side, score in scores.items() if score == max(scores.values())]
            fray.emit(events.Decided("round_limit", best[0] if len(best) == 1 else None))


def _objective_holder(battle: Battle) -> int | None:
    present = moments.near(battle, battle.setup.map.objective, 0)
    sides = sorted({unit.side for unit in present if not (unit.airborne or unit.is_inert)})
    return sides[0] if len(sides) == 1 and sides != [NEUTRAL] else None
