"""The steps of a scenario's rules that act on sides, zones, objects and the ground."""

from warlog_engine.damn.model import events, script
from warlog_engine.damn.model.scenario_state import FOR_GOOD
from warlog_engine.damn.model.terrain import GROUNDS, OPEN, SYMBOLS
from warlog_engine.damn.rules import cohesion, hiding, landscape, objectives, rounds, traps
from warlog_engine.damn.scenarios.scope import Scope, can_afford, does
from warlog_engine.grids.squares import Rect, grown, squares, within

_EFFORT_OF_RESHAPING = 300


@does(script.Add)
def _add(scope: Scope, step: script.Add) -> None:
    base = scope.battle.scenario.count(step.counter, scope.side) if step.set is None else step.set
    objectives.set_counter(
        scope.battle, scope.context.play, step.counter, scope.side, base + step.add, scope.rule.key
    )


@does(script.Cohesion)
def _cohesion(scope: Scope, step: script.Cohesion) -> None:
    for seat in scope.battle.team(scope.side):
        cohesion.change(scope.context, seat, step.add, scope.rule.key)


@does(script.Win)
def _win(scope: Scope, _: script.Win) -> None:
    if scope.side in rounds.survivors(scope.battle):
        role = scope.battle.scenario.role_name(scope.side)
        scope.context.emit(
            events.Narrated(scope.rule.key, f"{scope.rule.name}: victory to {role}.")
        )
        scope.context.emit(events.Decided("objective", scope.side))


@does(script.Dissolve)
def _dissolve(scope: Scope, _: script.Dissolve) -> None:
    for ally in scope.battle.scenario.allies(scope.side):
        scope.context.emit(events.AllianceEnded((scope.side, ally), "dissolved"))


@does(script.Close)
def _close(scope: Scope, step: script.Close) -> None:
    battle = scope.battle
    # The round under way counts as the first, if its end is still to come.
    until = (
        battle.round + step.rounds - (not scope.context.is_between_rounds)
        if step.rounds
        else FOR_GOOD
    )
    if scope.zone in battle.scenario.zones and until > battle.scenario.closed.get(scope.zone, -1):
        scope.context.emit(events.ZoneClosed(scope.zone, until))


@does(script.Take)
def _take(scope: Scope, step: script.Take) -> None:
    battle, unit = scope.battle, scope.unit
    if unit is None or battle.scenario.carried_by(unit.id):
        return
    for id in objectives.loose_near(battle, battle.places.rects.get(unit.id), (step.object,))[:1]:
        scope.context.emit(events.ItemMoved(id, unit.id, "taken", battle.scenario.items[id].cell))


@does(script.Drop)
def _drop(scope: Scope, _: script.Drop) -> None:
    battle, unit = scope.battle, scope.unit
    if unit and (id := battle.scenario.carried_by(unit.id)) and unit.id in battle.places.rects:
        scope.context.emit(events.ItemMoved(id, unit.id, "dropped", battle.rect(unit)[:2]))


@does(script.Destroy)
def _destroy(scope: Scope, step: script.Destroy) -> None:
    """The one that the unit has or is beside; with no unit, all of them."""
    battle, unit, kinds = scope.battle, scope.unit, (step.object,)
    doomed = [id for id, item in battle.scenario.items.items() if item.kind == step.object]
    if unit is not None:
        own = [id for id in doomed if battle.scenario.items[id].carrier == unit.id]
        doomed = (own + objectives.loose_near(battle, battle.places.rects.get(unit.id), kinds))[:1]
    for id in doomed:
        scope.context.emit(events.ItemDestroyed(id, battle.scenario.items[id].carrier))


@does(script.Lay)
def _lay(scope: Scope, step: script.Lay) -> None:
    if can_afford(scope.context, _EFFORT_OF_RESHAPING):
        traps.lay_by_die(scope.context, scope.battle.scenario.traps[step.trap])


@does(script.Reveal)
def _reveal(scope: Scope, step: script.Reveal) -> None:
    battle, reach = scope.battle, step.within

    def is_near(rect: Rect) -> bool:
        return reach is None or any(within(rect, one, reach) for one in scope.here)

    hidden = [unit for unit in battle.units.values() if unit.hidden and unit.side != scope.side]
    hiding.reveal(scope.context, [unit for unit in hidden if is_near(battle.rect(unit))])
    for id, laid in list(battle.scenario.laid_traps.items()):
        if traps.owner(battle, laid.kind) != scope.side and is_near((*laid.cell, 1, 1)):
            scope.context.emit(events.TrapFound(id, laid.kind, laid.cell))


@does(script.Reshape)
def _reshape(scope: Scope, step: script.Reshape) -> None:
    rows, bounds = scope.battle.rows, scope.battle.setup.map.bounds
    cells = [cell for rect in scope.here for cell in squares(grown(rect, step.within, bounds))]
    if can_afford(scope.context, _EFFORT_OF_RESHAPING + len(cells) // 4):
        chosen = [(x, y) for x, y in cells if step.only in (None, GROUNDS[rows[y][x]].id)]
        landscape.reshape(scope.context, dict.fromkeys(chosen, SYMBOLS[step.into]), scope.rule.key)


@does(script.Shift)
def _shift(scope: Scope, step: script.Shift) -> None:
    """Two blocks trade their dry ground. Walls and water stay, so that no unit is stranded."""
    context, rows, size = scope.context, scope.battle.rows, step.size
    if not can_afford(context, _EFFORT_OF_RESHAPING):
        return
    corners = [
        (x, y)
        for y in range(0, len(rows) - size + 1, size)
        for x in range(0, len(rows[0]) - size + 1, size)
    ]
    dry = {s for s, ground in GROUNDS.items() if "land" in ground.admits and not ground.water}
    blocks = {
        (x, y): [rows[y + j][x + i] for i, j in squares((0, 0, size, size))] for x, y in corners
    }
    featured = [
        c for c, under in blocks.items() if any(s in dry and GROUNDS[s] is not OPEN for s in under)
    ]
    if not featured:
        return
    one = context.roll_among(featured, scope.rule.key, "block", scope.seat)

    def trades(other: tuple[int, int]) -> list[int]:
        pairs = enumerate(zip(blocks[one], blocks[other], strict=True))
        return [index for index, (a, b) in pairs if a != b and a in dry and b in dry]

    if partners := [corner for corner in corners if trades(corner)]:
        other = context.roll_among(partners, scope.rule.key, "block", scope.seat)
        changes = {
            (to[0] + index % size, to[1] + index // size): blocks[source][index]
            for to, source in ((one, other), (other, one))
            for index in trades(other)
        }
        landscape.reshape(context, changes, scope.rule.key)
