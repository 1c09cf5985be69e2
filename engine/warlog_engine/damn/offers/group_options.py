"""The steps of an order to many units: which of them, what, and perhaps where."""

from collections import Counter

from msgspec.structs import replace

from warlog_engine.choices import Choice, Option
from warlog_engine.contract import Prompt
from warlog_engine.damn.model.commands import EVERY_KIND, LARGEST_GROUP, CarryOn, Group, Standing
from warlog_engine.damn.model.events import OrderKind
from warlog_engine.damn.model.state import Battle, Unit
from warlog_engine.damn.offers.previews import confirm
from warlog_engine.damn.rules import groups, paths
from warlog_engine.text.strings import counted
from warlog_engine.vocabulary import plain

_SPACING = 4
_ORDERS: dict[OrderKind, str] = {
    "advance": "Advance on the objective, attacking what comes in range",
    "attack": "Close with the nearest enemy, and attack",
    "hold": "Stay, and attack what is in range",
}


def first_options(battle: Battle, seat: int) -> list[Option]:
    if not battle.setup.groups:
        return []
    options = []
    if waiting := groups.under_orders(battle, seat):
        label = f"Carry on: {counted(len(waiting), 'unit')} here with standing orders"
        options.append(Option(label, plain(CarryOn()), done=True))
    options.append(Option("Order a group…", plain(Group()), done=False))
    return [*options, Option("Give a standing order…", plain(Standing()), done=False)]


def _units(battle: Battle, seat: int, order: Group | Standing) -> list[Unit]:
    if isinstance(order, Group):
        return groups.grouped_units(battle, seat, order)
    return groups.standing_units(battle, seat, order)


def choice(battle: Battle, prompt: Prompt, order: Group | Standing) -> Choice:
    is_whole = order.order is not None
    units = _units(battle, prompt.seat, order if is_whole else replace(order, order="advance"))
    who = counted(len(units), "unit")
    if is_whole:
        label = f"{who}: {order.order}"
        return confirm(prompt, Option(label, plain(order), done=True))
    if not (order.units or order.kind):
        options = _kinds(battle, prompt.seat, order, units) + _more(battle, prompt.seat, order)
        return Choice(prompt.id, "list", "Which units?", options)
    if order.to is not None:
        options = _squares(battle, order)
        return Choice(prompt.id, "cell", f"Where to, for {who}?", options, snaps=True)
    options = [
        Option(text, plain(replace(order, order=kind)), True) for kind, text in _ORDERS.items()
    ]
    options.append(Option("Advance to a square…", plain(replace(order, to=(0, 0))), done=False))
    if isinstance(order, Standing):
        options.append(Option("Cancel standing orders", plain(replace(order, order="none")), True))
    elif not order.abilities:
        freed = plain(replace(order, abilities=True))
        options.append(Option("Let them use their abilities, and…", freed, done=False))
    options += _more(battle, prompt.seat, order) if order.units else []
    return Choice(prompt.id, "list", f"What order, for {who}?", options)


def _kinds(battle: Battle, seat: int, order: Group | Standing, units: list[Unit]) -> list[Option]:
    options = [Option(f"All {len(units)}", plain(replace(order, kind=EVERY_KIND)), done=False)]
    if isinstance(order, Group):
        units = [battle.units[id] for id in battle.forces[seat].ready]
    names = Counter(unit.profile.name for unit in units)
    for name, count in names.items() if len(names) > 1 else ():
        options.append(Option(f"{name} ({count})", plain(replace(order, kind=name)), done=False))
    return options


def _more(battle: Battle, seat: int, order: Group | Standing) -> list[Option]:
    """For picking units one by one. They act in the order picked."""
    force = battle.forces[seat]
    if isinstance(order, Group) and len(order.units) == LARGEST_GROUP:
        return []
    verb = "Add" if order.units else "Start with"
    return [
        Option(
            f"{verb} {unit.name}", plain(replace(order, units=(*order.units, id))), False, piece=id
        )
        for id in (force.ready if isinstance(order, Group) else force.units)
        if (unit := battle.units[id]).health and id not in order.units
    ]


def _squares(battle: Battle, order: Group | Standing) -> list[Option]:
    """Every few squares. A command may name any."""
    across, down = range(2, len(battle.rows[0]), _SPACING), range(2, len(battle.rows), _SPACING)
    cells = [(x, y) for y in down for x in across] or [(0, 0)]
    middle = (len(battle.rows[0]) // 2, len(battle.rows) // 2)
    cells.sort(key=lambda cell: paths.shortest(cell, middle))
    return [
        Option(f"Advance to {cell}", plain(replace(order, order="advance", to=cell)), True, cell)
        for cell in cells
    ]
