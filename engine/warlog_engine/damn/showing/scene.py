"""The battle as a view. It hides secret objectives, and where traps and some units are."""

from warlog_engine import packs
from warlog_engine.damn.model.abilities import LASTING
from warlog_engine.damn.model.profiles import STATS, Profile
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.model.terrain import GROUNDS
from warlog_engine.damn.rules import bonuses
from warlog_engine.damn.rules.rounds import ROUNDS_TO_HOLD
from warlog_engine.damn.showing import facts, mission, pack_faces
from warlog_engine.view import (
    OMNISCIENT,
    SIDE_NAMES,
    Absence,
    Area,
    Board,
    CardFace,
    Panel,
    Phrase,
    Piece,
    Scene,
    Terrain,
    Viewer,
    with_commas,
)
from warlog_engine.vocabulary import Json

_ICONS = (
    ("building", ("structure",)),
    ("civilian", ("civilian",)),
    ("fort", ("hq",)),
    ("beast", ("beast",)),
    ("leader", ("leader",)),
    ("cavalry", ("cavalry", "people")),
    ("soldier", ("people",)),
    ("aircraft", ("air",)),
    ("ship", ("sea",)),
    ("tank", ("tank",)),
    ("cannon", ("gun",)),
    ("truck", ("vehicle",)),
)
"""The first whose tags a unit has."""


def scene(battle: Battle, viewer: Viewer) -> Scene:
    pieces = {unit.id: piece(battle, unit, viewer) for unit in battle.units.values()}
    panels = {"round": round_panel(battle), "losses": losses_panel(battle)}
    if battle.setup.map.objective is not None:
        panels["objective"] = objective_panel(battle)
    panels |= mission.object_panels(battle)
    setup = battle.setup
    if notes := [
        *(Phrase(rule, f"option-{rule}") for rule in setup.rules),
        *(Phrase(w, w) for w in (setup.light, setup.weather) if w in ("night", "storm")),
    ]:
        panels["rules"] = Panel.of("Rules", "", *with_commas(notes))
    if setup.pack:
        panels["pack"] = packs.panel(setup.pack)
    for seat in range(len(battle.players)):
        if panel := army_panel(battle, seat):
            panels[f"army-{seat}"] = panel
    board = Board("square", battle.rows, legend(battle), areas(battle, viewer))
    about = (
        mission.of(battle, viewer),
        facts.of(battle),
        packs.as_data(setup.pack),
    )
    return Scene(board, pieces, {}, panels, cards(battle), {}, *about)


def cards(battle: Battle) -> dict[str, CardFace]:
    """What the abilities in a piece's tags do, and all that the battle's pack has."""
    shown = {rule: one for rule, one in battle.abilities.items() if one.kind != "rule"}
    faces = {rule: CardFace(one.name, one.description) for rule, one in shown.items()}
    pack = battle.setup.pack
    return faces | packs.with_contents(pack, pack_faces.faces(pack)) if pack else faces


def areas(battle: Battle, viewer: Viewer) -> tuple[Area, ...]:
    table = battle.setup.map
    found = [
        Area(f"{SIDE_NAMES[side]} deploys", zone[:2], zone[2:], side, is_for_setup=True)
        for side, zone in enumerate(table.zones)
    ]
    if table.objective is not None:
        found.append(Area("Objective", table.objective[:2], table.objective[2:]))
    for zone in battle.zones.values():
        name = bonuses.rule_name(battle, zone.rule)
        found.append(Area(name, zone.rect[:2], zone.rect[2:], zone.side, zone.radius))
    return (*found, *mission.areas(battle, viewer))


def legend(battle: Battle) -> dict[str, Terrain]:
    # A flattened wall becomes rough ground.
    symbols = "".join(battle.setup.map.rows).replace("#", "#:") + battle.symbols
    return {
        symbol: Terrain(ground.name, ground.text, ground.colour, ground.id)
        for symbol, ground in GROUNDS.items()
        if symbol in symbols
    }


def piece(battle: Battle, unit: Unit, viewer: Viewer) -> Piece:
    profile = unit.profile
    rect = battle.places.rects.get(unit.id)
    if unit.hidden and (viewer == OMNISCIENT or viewer in battle.team(unit.side)):
        rect = battle.rect(unit)
    facing, carried = unit.facing if rect else "north", battle.scenario.kind_carried_by(unit.id)
    return Piece(
        name=unit.name,
        symbol=unit.id,
        side=unit.side,
        seat=unit.seat,
        cell=rect[:2] if rect else None,
        size=profile.footprint(facing),
        facing=facing,
        health=unit.health,
        max_health=unit.max_health,
        stats={stat: getattr(profile, stat) for stat in (*STATS, "range", "cost")},
        **status(battle, unit),
        icon=icon(unit.profile),
        spent=unit.spent,
        rule=f"unit-{profile.id}",
        cards=tuple(rule for rule, one in unit.kit.abilities.items() if one.kind != "rule"),
        absence=_absence(battle, unit),
        carries=battle.scenario.object_name(carried) if carried else "",
    )


def _absence(battle: Battle, unit: Unit) -> Absence:
    if unit.is_removed or (unit.health and battle.forces[unit.owner].withdrawn):
        return "removed"
    return "reserve" if unit.health and not battle.is_in_play(unit) else ""


def icon(profile: Profile) -> str:
    tags = {*profile.tags, profile.domain}
    for name, needed in _ICONS:
        if tags.issuperset(needed):
            return name
    return "soldier"


def status(battle: Battle, unit: Unit) -> Json:
    """A piece's `tags`, their rules, and its `conditions`."""
    profile = unit.profile
    tags: list[tuple[str, str]] = []
    if profile.domain != "land":
        domain = "landed" if profile.domain != unit.domain else unit.domain
        tags.append((domain, domain))
    if profile.area:
        tags.append((f"{profile.area}×{profile.area} area", "area"))
    if unit.aboard:
        tags.append((f"aboard {unit.aboard}", "aboard"))
    if unit.is_inert:
        tags.append(("takes no turns", "inert"))
    if unit.is_removed:
        tags.append(("removed", "removed"))
    if unit.ammo is not None:
        tags.append((f"ammo {unit.ammo}", "ammo"))
    for rule, ability in unit.kit.abilities.items():
        if ability.kind not in ("rule", "trait"):
            is_used = 0 < ability.uses <= unit.used.get(rule, 0)
            tags.append((ability.name + " (used)" * is_used, rule))
    marks = {
        f"under {bonuses.rule_name(battle, mark.rule)}": mark.rule.partition("/")[0]
        for mark in unit.marks.values()
    }
    states = {"hidden": unit.hidden, "controlled": unit.seat != unit.owner, "shaken": unit.stress}
    conditions = {state: state for state, holds in states.items() if holds}
    if kind := battle.scenario.kind_carried_by(unit.id):
        conditions[f"carrying {battle.scenario.object_name(kind)}"] = "carrying"
    for name, turns in unit.conditions.items():
        conditions[name if name in LASTING else f"{name} {turns}"] = name
    tags += [*marks.items(), *conditions.items()]
    return {
        "tags": [text for text, _ in tags],
        "tag_rules": tuple([rule for _, rule in tags]),
        "conditions": tuple(conditions),
    }


def round_panel(battle: Battle) -> Panel:
    if battle.round == 0:
        stage = Phrase("Setting up", "deployment")
        return Panel.of("Round", "round", stage, f" on {battle.setup.map.name}")
    band = Phrase(f"Notoriety {battle.band}", "notoriety")
    reached = f"{battle.round} of {battle.setup.rounds}, at "
    return Panel.of("Round", "round", reached, band, ". The highest go first")


def losses_panel(battle: Battle) -> Panel:
    """What decides a battle at its round limit."""
    scores = (f"{SIDE_NAMES[side]} {score}" for side, score in enumerate(battle.scores))
    return Panel("Build Points destroyed by", ", ".join(scores), "cost")


def objective_panel(battle: Battle) -> Panel:
    held = battle.objective
    if held.side is None:
        return Panel(
            "Objective", f"Hold it for {ROUNDS_TO_HOLD} rounds in a row to win", "objective"
        )
    so_far = f"{held.rounds} of the {ROUNDS_TO_HOLD} rounds that win"
    return Panel("Objective", f"{SIDE_NAMES[held.side]} has held it for {so_far}", "objective")


def player(battle: Battle, seat: int) -> str:
    side = battle.forces[seat].side
    team = battle.team(side)
    return SIDE_NAMES[side] + f" {team.index(seat) + 1}" * (len(team) > 1)


def army_panel(battle: Battle, seat: int) -> Panel | None:
    force, rules = battle.forces[seat], battle.setup.rules
    notes = [
        *(Phrase(f"{one} theme", f"theme-{one.lower().replace(' ', '-')}") for one in force.themes),
        *[Phrase(f"cohesion {force.cohesion}", "cohesion")] * ("cohesion" in rules),
        *[Phrase(f"supplies {force.supplies}", "supplies")] * ("supplies" in rules),
    ]
    return (
        Panel.of(player(battle, seat), "", *with_commas(notes)) if notes and force.leader else None
    )
