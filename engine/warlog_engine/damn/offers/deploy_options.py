"""The steps of deploying a unit, and of laying a trap."""

from typing import get_args

from msgspec.structs import replace

from warlog_engine.choices import Choice, Option
from warlog_engine.contract import Prompt
from warlog_engine.damn.model import commands
from warlog_engine.damn.model.state import Battle, Force
from warlog_engine.damn.offers.previews import confirm
from warlog_engine.damn.rules import deployment, mustering, traps
from warlog_engine.grids.squares import Facing
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Refused, plain

_DEPLOY_REST = {"type": "deploy_rest"}


def prompt_for(seat: int, force: Force) -> Prompt:
    tasks = ["deploy your units"] * bool(force.reserve) + ["lay your traps"] * bool(force.traps)
    id = f"deploy-{seat}-{len(force.reserve or ()) + len(force.traps)}"
    return Prompt(id, seat, "deploy", " and ".join(tasks).capitalize(), _DEPLOY_REST)


def _deployable(battle: Battle, seat: int, facing: Facing | None) -> list[Option]:
    options = []
    fits: dict[tuple[Cell, str], bool] = {}
    for unit_id in battle.forces[seat].reserve or ():
        unit = battle.units[unit_id]
        shape = (unit.profile.size, unit.domain)
        if shape not in fits:
            fits[shape] = any(deployment.free_places(battle, unit, facing))
        if fits[shape]:
            command = plain(commands.Deploy(unit.id, facing=facing))
            options.append(Option(unit.name, command, done=False, piece=unit.id))
    return options


def _facings(battle: Battle, seat: int) -> list[Option]:
    """Where it makes a difference: to flanking, or to the squares that a unit covers."""
    force = battle.forces[seat]
    sizes = (battle.units[id].profile.size for id in force.reserve or ())
    if "flanking" not in battle.setup.rules and all(wide == deep for wide, deep in sizes):
        return []
    return [
        Option(f"Facing {way}", plain(commands.Deploy("", facing=way)), done=False, facing=way)
        for way in get_args(Facing)
        if way != mustering.forward(battle.setup.map, force.side) and _deployable(battle, seat, way)
    ]


def first_choice(battle: Battle, prompt: Prompt) -> Choice:
    seat = prompt.seat
    options = [Option("Deploy the rest for me", _DEPLOY_REST, done=True)]
    options += _deployable(battle, seat, None)
    if _facings(battle, seat):
        options.append(
            Option("Deploy a unit facing another way…", plain(commands.Deploy("")), done=False)
        )
    for kind in dict.fromkeys(battle.forces[seat].traps):
        trap = battle.scenario.traps[kind]
        if traps.squares_for(battle, trap):
            label = f"Lay a trap: {trap.name} ({battle.forces[seat].traps.count(kind)} left)…"
            options.append(Option(label, plain(commands.LayTrap(kind)), done=False, note=trap.text))
    return Choice(prompt.id, "piece", prompt.label, options)


def trap_choice(battle: Battle, prompt: Prompt, order: commands.LayTrap) -> Choice:
    trap = traps.require_legal(battle, prompt.seat, order)
    options = [
        Option(f"At {cell}", plain(commands.LayTrap(trap.id, cell)), True, cell)
        for cell in ([order.to] if order.to else traps.squares_for(battle, trap))
    ]
    return Choice(prompt.id, "confirm" if order.to else "cell", f"{trap.name}: where?", options)


def choice(battle: Battle, prompt: Prompt, order: commands.Deploy) -> Choice:
    if order.unit == "" and order.to is None and prompt.kind == "deploy":
        if order.facing is None and (options := _facings(battle, prompt.seat)):
            return Choice(prompt.id, "list", "Which way does it face?", options)
        if options := _deployable(battle, prompt.seat, order.facing):
            return Choice(prompt.id, "piece", "Which unit?", options)
    unit = deployment.require_reserve(battle, prompt.seat, order.unit)
    if order.to is not None:
        deployment.require_place(battle, unit, order)
        label = f"Deploy {unit.name} at {order.to}"
        return confirm(prompt, Option(label, plain(order), done=True))
    begun = plain(replace(order, facing=None))
    facing = {"facing": order.facing} if order.facing else {}
    options = [
        Option(f"At ({x}, {y})", {**begun, "to": (x, y), **facing}, True, (x, y), (width, height))
        for x, y, width, height in deployment.every_free_place(battle, unit, order.facing)
    ]
    if not options:
        raise Refused("no_room", f"There is no room left for {unit.name}.")
    return Choice(prompt.id, "cell", f"Where does {unit.name} deploy?", options)
