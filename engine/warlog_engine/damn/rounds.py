"""Who acts next, and when the battle is over."""

from warlog_engine.damn import events, pools
from warlog_engine.damn.state import Battle
from warlog_engine.play import Play

ROUNDS_TO_HOLD = 3


def advance(battle: Battle, play: Play) -> None:
    """Go on to the next decision: the other side, the next band, the next round, or the end."""
    survivors = [index for index, side in enumerate(battle.sides) if side.standing]
    if len(survivors) < 2:
        play.emit(events.Decided("elimination", survivors[0] if survivors else None))
    elif not _pass_turn(battle, play) and not _begin_band(battle, play):
        if battle.round:
            _end_round(battle, play)
        if battle.result is None:
            _begin_round(battle, play)
            _begin_band(battle, play)


def _pass_turn(battle: Battle, play: Play) -> bool:
    order = battle.order
    after = order.index(battle.to_act) + 1 if order else 0
    for side in order[after:] + order[:after]:
        if battle.sides[side].ready:
            if side != battle.to_act:
                play.emit(events.TurnPassed(side))
            return True
    return False


def _begin_round(battle: Battle, play: Play) -> None:
    bands: dict[int, list[str]] = {}
    for unit in battle.units.values():
        if unit.id in battle.places.rects:
            bands.setdefault(pools.notoriety(battle, unit), []).append(unit.id)
    falling = [events.Band(rank, bands[rank]) for rank in sorted(bands, reverse=True)]
    play.emit(events.RoundBegan(battle.round + 1, falling))


def _begin_band(battle: Battle, play: Play) -> bool:
    for band in battle.bands:
        units = [battle.units[unit] for unit in band.units]
        if sides := sorted({unit.side for unit in units if unit.health}):
            play.emit(events.BandBegan(band.notoriety, _roll_off(battle, sides, play)))
            return True
    return False


def _roll_off(battle: Battle, sides: list[int], play: Play) -> list[int]:
    """Highest first; sides that tie roll again among themselves."""
    if len(sides) < 2:
        return sides
    by_face: dict[int, list[int]] = {}
    for side in sides:
        face = play.roll([("initiative", 1)], "initiative", battle.side_of.index(side)).result
        by_face.setdefault(face, []).append(side)
    return [
        side
        for face in sorted(by_face, reverse=True)
        for side in _roll_off(battle, by_face[face], play)
    ]


def _end_round(battle: Battle, play: Play) -> None:
    holder, before = _objective_holder(battle), battle.objective
    if holder is not None:
        play.emit(events.ObjectiveHeld(before.rounds + 1 if before.side == holder else 1, holder))
    elif before.side is not None:
        play.emit(events.ObjectiveHeld(0))
    if battle.objective.rounds >= ROUNDS_TO_HOLD:
        play.emit(events.Decided("objective", holder))
    elif battle.round >= battle.setup.rounds:
        # With two sides, the one that lost less is the one that destroyed more.
        losses = [side.lost for side in battle.sides]
        least = min(losses)
        winner = losses.index(least) if losses.count(least) == 1 else None
        play.emit(events.Decided("round_limit", winner))


def _objective_holder(battle: Battle) -> int | None:
    objective = battle.setup.map.objective
    if objective is None:
        return None
    present = [battle.units[unit] for unit in battle.places.near(objective)]
    sides = sorted({unit.side for unit in present if not unit.airborne})
    return sides[0] if len(sides) == 1 else None
