"""The steps of a scenario's rules that act on sides, zones, objects and the ground."""

from warlog_engine.damn.model import events, script
from warlog_engine.damn.model.scenario_state import FOR_GOOD
from warlog_engine.damn.model.terrain import GROUNDS, OPEN, SYMBOLS
from warlog_engine.damn.rules import cohesion, hiding, objectives, rounds, terrain_changes, traps
from warlog_engine.damn.scenarios.scope import Scope, can_afford
from warlog_engine.grids.squares import Rect, grown, squares, within

_EFFORT_OF_RESHAPING = 300


def do(scope: Scope, step: script.Step) -> None:
    context, battle, rule = scope.context, scope.battle, scope.rule.key
    scenario, unit = battle.scenario, scope.unit
    match step:
        case script.Add():
            base = scenario.count(step.counter, scope.side) if step.set is None else step.set
            context.set_counter(step.counter, scope.side, base + step.add, rule)
        case script.Cohesion():
            for seat in battle.team(scope.side):
                cohesion.change(context, seat, step.add, rule)
        case script.Win():
            if scope.side in rounds.survivors(battle):
                role = battle.scenario.role_name(scope.side)
                context.emit(events.Narrated(rule, f"{scope.rule.name}: victory to {role}."))
                context.emit(events.Decided("objective", scope.side))
        case script.Dissolve():
            for ally in battle.scenario.allies(scope.side):
                context.emit(events.AllianceEnded((scope.side, ally), "dissolved"))
        case script.Close():
            # The round under way counts as the first, if its end is still to come.
            last = battle.round + step.rounds - (not context.is_between_rounds)
            until = last if step.rounds else FOR_GOOD
            if scope.zone in scenario.zones and until > scenario.closed.get(scope.zone, -1):
                context.emit(events.ZoneClosed(scope.zone, until))
        case script.Take():
            if unit and not scenario.carried_by(unit.id):
                rect = battle.places.rects.get(unit.id)
                for id in objectives.loose_near(battle, rect, (step.object,))[:1]:
                    context.emit(events.ItemMoved(id, unit.id, "taken", scenario.items[id].cell))
        case script.Drop():
            if unit and (item := scenario.carried_by(unit.id)) and unit.id in battle.places.rects:
                context.emit(events.ItemMoved(item, unit.id, "dropped", battle.rect(unit)[:2]))
        case script.Destroy():
            _destroy(scope, step)
        case script.Lay():
            if can_afford(context, _EFFORT_OF_RESHAPING):
                traps.lay_by_die(context, battle.scenario.traps[step.trap])
        case script.Reveal():
            _reveal(scope, step)
        case script.Reshape():
            rows, bounds = battle.rows, battle.setup.map.bounds
            cells = [at for one in scope.here for at in squares(grown(one, step.within, bounds))]
            if can_afford(context, _EFFORT_OF_RESHAPING + len(cells) // 4):
                chosen = [(x, y) for x, y in cells if step.only in (None, GROUNDS[rows[y][x]].id)]
                terrain_changes.reshape(context, dict.fromkeys(chosen, SYMBOLS[step.into]), rule)
        case script.Shift():
            _shift(scope, step)
        case _:
            raise NotImplementedError(step)


def _destroy(scope: Scope, step: script.Destroy) -> None:
    """The one that the unit has or is beside; with no unit, all of them."""
    battle, unit, kinds = scope.battle, scope.unit, (step.object,)
    doomed = [id for id, item in battle.scenario.items.items() if item.kind == step.object]
    if unit is not None:
        own = [id for id in doomed if battle.scenario.items[id].carrier == unit.id]
        doomed = (own + objectives.loose_near(battle, battle.places.rects.get(unit.id), kinds))[:1]
    for id in doomed:
        scope.context.emit(events.ItemDestroyed(id, battle.scenario.items[id].carrier))


def _reveal(scope: Scope, step: script.Reveal) -> None:
    battle, reach = scope.battle, step.within

    def is_near(rect: Rect) -> bool:
        return reach is None or any(within(rect, one, reach) for one in scope.here)

    hidden = [unit for unit in battle.units.values() if unit.hidden and unit.side != scope.side]
    hiding.reveal(scope.context, [unit for unit in hidden if is_near(battle.rect(unit))])
    for id, laid in list(battle.scenario.laid_traps.items()):
        if traps.owner(battle, laid.kind) != scope.side and is_near((*laid.cell, 1, 1)):
            scope.context.emit(events.TrapFound(id, laid.kind, laid.cell))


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
        terrain_changes.reshape(context, changes, scope.rule.key)
