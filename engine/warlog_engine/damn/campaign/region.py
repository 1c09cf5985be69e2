"""The islands: where they lie, who holds them, and who has won."""

from warlog_engine.campaign import corrections
from warlog_engine.campaign.context import Context
from warlog_engine.damn.campaign import commands, sheets
from warlog_engine.damn.campaign.sheets import ArmySheet, Book, IslandSheet, UnitSheet
from warlog_engine.grids import hexes
from warlog_engine.grids.squares import squares
from warlog_engine.vocabulary import Refused

MAX_GOAL = 200
_NAMES = (
    *("Hearthstone", "Gull Rock", "Saltmarsh", "Tern Island", "Kettle", "Longreach", "Ember Key"),
    *("Northwatch", "Drowned Bell", "Fathom", "Two Sisters", "Brine", "Southmark", "Anvil"),
    *("Cinder", "Farhaven", "Wrack", "Thistle", "Last Light"),
)
_MIDDLE = (2, 2)


def islands(book: Book) -> list[IslandSheet]:
    """Rings of hexes round one. Of the outer ring, those that touch two inner ones come first."""
    cells = [cell for cell in squares((0, 0, 5, 5)) if hexes.distance(cell, _MIDDLE) <= 2]
    inner = [cell for cell in cells if hexes.distance(cell, _MIDDLE) == 1]

    def order(cell: tuple[int, int]) -> tuple[int, int]:
        return hexes.distance(cell, _MIDDLE), -sum(hexes.distance(cell, one) == 1 for one in inner)

    maps = list(book.battles)
    return [
        IslandSheet(name=_NAMES[number], place=cell, map=maps[number % len(maps)])
        for number, cell in enumerate(sorted(cells, key=order)[: book.rules.islands])
    ]


def are_neighbours(one: IslandSheet, other: IslandSheet) -> bool:
    return hexes.distance(one.place, other.place) == 1


def army(context: Context, entrant: int) -> ArmySheet:
    """One that is still in the campaign."""
    name = context.state.entrants[context.known(entrant)].name
    if (found := sheets.army_of(context.state, entrant)) is None:
        raise Refused("no_army", f"{name} has yet to muster an army.")
    if found.is_out:
        raise Refused("absent", f"{name} is out of the campaign.")
    return found


def armies(context: Context) -> list[ArmySheet]:
    return [one for one in context.all(ArmySheet) if not one.is_out]


def new_home(context: Context) -> IslandSheet:
    """The free island farthest from those that are held."""
    every = context.all(IslandSheet)
    held = [one.place for one in every if one.owner] or [_MIDDLE]
    free = [one for one in every if not (one.owner or one.id in context.state.engaged)]
    if not free:
        raise Refused("full", "No island is free to be this army's home.")
    return max(free, key=lambda one: (min(hexes.distance(one.place, p) for p in held), one.id))


def hand_over(context: Context, island: IslandSheet, to: int, how: str) -> None:
    context.change(island, f"{how} {context.state.entrants[to].name}.", owner=to)


def carry_on(context: Context) -> None:
    """An HQ that has lost its island moves to another, or with none is lost too."""
    for one in armies(context):
        held = context.all(IslandSheet, one.owner)
        hq = next(unit for unit in context.all(UnitSheet, one.owner) if unit.is_hq)
        if hq.is_lost or not held:
            _put_out(context, one, "Its HQ is destroyed" if hq.is_lost else "Its HQ is overrun")
        elif all(island.id != one.home for island in held):
            context.change(one, f"Moves its HQ to {held[0].name}.", home=held[0].id)
    left, every = armies(context), context.all(IslandSheet)
    if len(left) < 2 <= len(context.all(ArmySheet)):
        context.win(left[0].owner if left else None, "hq", ", with the last HQ" * len(left))
    for one in left:
        if 2 * (count := len(context.all(IslandSheet, one.owner))) > len(every):
            context.win(one.owner, "islands", f", holding {count} of the {len(every)} islands")


def _put_out(context: Context, loser: ArmySheet, why: str) -> None:
    context.change(loser, f"{why}, and it is out of the campaign.", is_out=True)
    for island in context.all(IslandSheet, loser.owner):
        context.change(island, f"Left free by the fall of {loser.name}.", owner=0)


def set_goal(context: Context, command: commands.SetGoal) -> None:
    text = corrections.line("goal", command.text, MAX_GOAL)
    island = None if command.island is None else context.get(IslandSheet, command.island)
    where = f" Win a battle on {island.name} outright, not on points." if island else ""
    region = sheets.region(context.state)
    context.change(region, f"The goal: {text}{where}", goal=text, goal_island=command.island or 0)


def goal_met(context: Context, entrant: int) -> None:
    if not (goal := sheets.region(context.state).goal):
        raise Refused("wrong_phase", "This campaign has no goal yet.")
    context.win(army(context, entrant).owner, "goal", f", by its goal: {goal.rstrip('.')}")
