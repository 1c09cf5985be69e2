"""A scenario in the view: its mission, and its zones, objects and traps on the board."""

from warlog_engine.damn.model.scenario_state import FOR_GOOD
from warlog_engine.damn.model.state import Battle
from warlog_engine.damn.rules import traps
from warlog_engine.text.strings import listed
from warlog_engine.view import NEUTRAL, OMNISCIENT, Area, Mission, Panel, Role, SpecialRule, Viewer

_STANDARD_OBJECTIVE = "Hold the objective, or destroy the enemy."


def _sees(battle: Battle, viewer: Viewer, side: int | None) -> bool:
    return viewer == OMNISCIENT or (side is not None and viewer in battle.team(side))


def of(battle: Battle, viewer: Viewer) -> Mission | None:
    script = battle.setup.script
    if script is None:
        return None
    rules = tuple(
        SpecialRule(one.name, one.text, one.house, one.key)
        for one in (*(rule for rule in script.rules if not rule.secret), *script.traps)
        if one.text
    )
    news = tuple(battle.scenario.news)
    return Mission(script.name, script.text, rules, roles(battle, viewer), shared(battle), news)


def shared(battle: Battle) -> tuple[tuple[str, int], ...]:
    scenario = battle.scenario
    counters = (one for one in scenario.counters.values() if one.shared)
    return tuple((one.name, scenario.count(one.id, NEUTRAL)) for one in counters)


def roles(battle: Battle, viewer: Viewer) -> tuple[Role, ...]:
    return tuple(_role(battle, side, viewer) for side in range(len(battle.scores)))


def _role(battle: Battle, side: int, viewer: Viewer) -> Role:
    scenario = battle.scenario
    counters = tuple(
        (counter.name, scenario.count(counter.id, side))
        for counter in scenario.counters.values()
        if not counter.shared and scenario.is_for(counter.roles, side)
    )
    notes = [f"Allied with {scenario.role_name(ally)}" for ally in scenario.allies(side)]
    secret, is_met = scenario.disclosed.get(side, ("", False))
    if secret:
        notes.append(f"Secret objective {'achieved' if is_met else 'missed'}")
    elif scenario.secrets_for(side):
        notes.append("Has a secret objective")
        secret = scenario.secrets.get(side, "") if _sees(battle, viewer, side) else ""
    shown = f"{scenario.by_key[secret].name}. {scenario.by_key[secret].text}" if secret else ""
    standard = _STANDARD_OBJECTIVE if battle.setup.map.objective else "Destroy the enemy."
    objective = scenario.script.roles[side].objective if scenario.script.roles else standard
    return Role(scenario.role_name(side), objective, counters, shown, tuple(notes))


def object_panels(battle: Battle) -> dict[str, Panel]:
    """Who carries each kind of object, and where the rest lie."""
    things = battle.scenario.script.objects
    return {f"object-{one.id}": Panel(one.name, _whereabouts(battle, one.id)) for one in things}


def _whereabouts(battle: Battle, kind: str) -> str:
    items = [item for item in battle.scenario.items.values() if item.kind == kind]
    carriers = [battle.units[item.carrier].name for item in items if item.carrier]
    parts = [f"carried by {listed(carriers)}"] * bool(carriers)
    if loose := [item.cell for item in items if item.carrier is None]:
        parts.append(f"{len(loose)} on the ground" if loose[1:] else f"on the ground at {loose[0]}")
    return "; ".join(parts) or "gone"


def areas(battle: Battle, viewer: Viewer) -> list[Area]:
    scenario, found = battle.scenario, []
    for owning, role in enumerate(scenario.script.roles):
        if role.home:
            home = battle.setup.map.zones[owning]
            found.append(Area(role.home, home[:2], home[2:], owning, kind="zone"))
    for zone in scenario.zones.values():
        until, owner = scenario.closed.get(zone.id), scenario.owners.get(zone.id)
        note = "" if until is None else "spent" if until == FOR_GOOD else f"closed to round {until}"
        found += [Area(zone.name, a[:2], a[2:], owner, kind="zone", note=note) for a in zone.area]
    for item in scenario.items.values():
        if item.carrier is None:
            found.append(Area(scenario.object_name(item.kind), item.cell, (1, 1), kind="object"))
    for laid in scenario.laid_traps.values():
        trap, side = scenario.traps[laid.kind], traps.owner(battle, laid.kind)
        if _sees(battle, viewer, side):
            found.append(
                Area(trap.name, laid.cell, (1, 1), side, trap.radius, kind="trap", note="hidden")
            )
    return found
