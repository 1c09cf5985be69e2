"""A scenario in the view: its mission, and its zones, objects and traps on the board."""

from warlog_engine.damn.scenarios import traps
from warlog_engine.damn.scenarios.plot import FOR_GOOD
from warlog_engine.damn.state import Battle
from warlog_engine.view import NEUTRAL, OMNISCIENT, Area, Mission, Role, SpecialRule, Viewer

_STANDARD_OBJECTIVE = "Hold the objective, or destroy the enemy."


def _sees(battle: Battle, viewer: Viewer, side: int | None) -> bool:
    return viewer == OMNISCIENT or (side is not None and viewer in battle.team(side))


def mission(battle: Battle, viewer: Viewer) -> Mission | None:
    script = battle.setup.script
    if script is None:
        return None
    rules = tuple(
        SpecialRule(one.name, one.text, one.house)
        for one in (*(rule for rule in script.rules if not rule.secret), *script.traps)
        if one.text
    )
    news = tuple(battle.plot.news)
    return Mission(script.name, script.text, rules, roles(battle, viewer), shared(battle), news)


def shared(battle: Battle) -> tuple[tuple[str, int], ...]:
    plot = battle.plot
    return tuple(
        (one.name, plot.count(one.id, NEUTRAL)) for one in plot.counters.values() if one.shared
    )


def roles(battle: Battle, viewer: Viewer) -> tuple[Role, ...]:
    return tuple(_role(battle, side, viewer) for side in range(len(battle.scores)))


def _role(battle: Battle, side: int, viewer: Viewer) -> Role:
    plot, cast = battle.plot, battle.plot.script.roles
    counters = tuple(
        (counter.name, plot.count(counter.id, side))
        for counter in plot.counters.values()
        if not counter.shared and plot.is_for(counter.roles, side)
    )
    notes = [f"Allied with {plot.role_name(ally)}" for ally in plot.allies(side)]
    secret, is_met = plot.disclosed.get(side, ("", False))
    if secret:
        notes.append(f"Secret objective {'achieved' if is_met else 'missed'}")
    elif any(rule.secret and plot.is_for(rule.roles, side) for rule in plot.script.rules):
        notes.append("Has a secret objective")
        secret = plot.secrets.get(side, "") if _sees(battle, viewer, side) else ""
    shown = f"{plot.printed[secret].name}. {plot.printed[secret].text}" if secret else ""
    standard = _STANDARD_OBJECTIVE if battle.setup.map.objective else "Destroy the enemy."
    objective = cast[side].objective if cast else standard
    return Role(plot.role_name(side), objective, counters, shown, tuple(notes))


def areas(battle: Battle, viewer: Viewer) -> list[Area]:
    plot, found = battle.plot, []
    for zone in plot.zones.values():
        until, owner = plot.closed.get(zone.id), plot.owners.get(zone.id)
        note = "" if until is None else "spent" if until == FOR_GOOD else f"closed to round {until}"
        found += [Area(zone.name, a[:2], a[2:], owner, kind="zone", note=note) for a in zone.area]
    for item in plot.items.values():
        if item.carrier is None:
            found.append(Area(plot.object_name(item.kind), item.cell, (1, 1), kind="object"))
    for snare in plot.snares.values():
        trap, side = plot.traps[snare.kind], traps.owner(battle, snare.kind)
        if _sees(battle, viewer, side):
            found.append(
                Area(trap.name, snare.cell, (1, 1), side, trap.radius, kind="trap", note="hidden")
            )
    return found
