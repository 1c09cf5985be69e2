"""The campaign's days: one action each, rest, supplies, and what happens overnight."""

from collections.abc import Sequence
from typing import TypeVar

from warlog_engine.campaign.ledger import Ledger
from warlog_engine.campaign.model import Sheet
from warlog_engine.damn.campaign import commands, region, sheets
from warlog_engine.damn.campaign.sheets import ArmySheet, Book, IslandSheet, UnitSheet
from warlog_engine.damn.model.events import SUCCESS
from warlog_engine.damn.rules.predicates import LOW_COHESION
from warlog_engine.text.strings import counted
from warlog_engine.vocabulary import Refused

T = TypeVar("T")

BEAST_DICE = 7
PURPOSES = {
    "casualty": "a casualty's fate (3 or more: only wounded)",
    "rally": "rallying (each 4 or more: 1 cohesion)",
    "sabotage": "sabotage (each 4 or more: an island's day of supplies)",
    "event": "the night's event (1 a beast, 2 a shift, 3 mutiny)",
    "lot": "picking one, in the order of the sheets",
    "beast": "a beast's attack",
    "armor": "armor against a beast",
    "mutiny": "the leader's check against mutiny (any 4 or more holds)",
}


def check_action(army: ArmySheet) -> None:
    if army.has_acted:
        raise Refused("used_up", f"{army.name} has taken its action for today.")


def use_action(ledger: Ledger, army: ArmySheet, challenge: int = 0) -> ArmySheet:
    check_action(army)
    return ledger.change(army, "", has_acted=True, challenge=challenge)


def _at_peace(ledger: Ledger, entrant: int | None) -> ArmySheet:
    army = region.army(ledger, ledger.entrant(entrant))
    if any(
        m.status == "fighting" and army.owner in m.players for m in ledger.state.matches.values()
    ):
        raise Refused("engaged", f"{army.name} is in a battle.")
    return army


def rest(ledger: Ledger, command: commands.Rest) -> None:
    army = use_action(ledger, _at_peace(ledger, command.entrant))
    units = sheets.roster(ledger.state, army.owner)
    supplies = army.supplies + sheets.rations(units)
    text = f"Rests and resupplies: full cohesion, and {supplies} supplies."
    ledger.change(army, text, cohesion_lost=0, may_rally=False, supplies=supplies)
    for unit in (one for one in units if one.is_wounded):
        ledger.change(unit, "Recovers with rest.", is_wounded=False)


def rally(ledger: Ledger, command: commands.Rally) -> None:
    army = _at_peace(ledger, command.entrant)
    if not (army.may_rally and army.cohesion_lost):
        raise Refused("not_now", "An army that has lost cohesion may rally once after a battle.")
    dice = sheets.leaders_dice(army, sheets.roster(ledger.state, army.owner))
    gained = min(
        army.cohesion_lost, ledger.roll([("Notoriety", dice)], "rally", army, need=SUCCESS).result
    )
    text = f"Rallies, and regains {gained} cohesion."
    ledger.change(army, text, cohesion_lost=army.cohesion_lost - gained, may_rally=False)


def is_day_done(ledger: Ledger) -> bool:
    armies = region.armies(ledger)
    is_quiet = not any(match.is_under_way for match in ledger.state.matches.values())
    return len(armies) > 1 and is_quiet and all(army.has_acted for army in armies)


def end_day(ledger: Ledger) -> None:
    book: Book = ledger.state.book
    today = sheets.region(ledger.state)
    for army in region.armies(ledger):
        _feed(ledger, book, army)
    if book.rules.events and (armies := region.armies(ledger)):
        face = ledger.roll([("event", 1)], "event", today).result
        if face <= len(_EVENTS):
            _EVENTS[face - 1](ledger, _lot(ledger, armies, today))
    ledger.change(today, f"Day {today.day + 1} begins.", day=today.day + 1)


def _feed(ledger: Ledger, book: Book, army: ArmySheet) -> None:
    islands = len(ledger.all(IslandSheet, army.owner))
    grown, eaten = (
        islands * book.rules.harvest,
        sheets.rations(sheets.roster(ledger.state, army.owner)),
    )
    left, income = army.supplies + grown - eaten, (islands + sheets.HQ_EARNS_AS) * book.rules.income
    held, supplies = counted(islands, "island"), counted(grown, "supply", "supplies")
    text = f"With {held} it gains {income} BP and {supplies}, and "
    if left >= 0:
        text += f"eats {eaten}: {left} left." + " It is fed again." * bool(army.hunger)
    else:
        text += f"needs {eaten}. It goes hungry: half Movement, and −{army.hunger + 1} Notoriety."
    hunger = 0 if left >= 0 else army.hunger + 1
    ledger.change(
        army,
        text,
        supplies=max(0, left),
        hunger=hunger,
        points=army.points + income,
        has_acted=False,
    )


def _lot(ledger: Ledger, among: Sequence[T], sheet: Sheet) -> T:
    if len(among) == 1:
        return among[0]
    return among[ledger.roll([("lot", 1)], "lot", sheet, sides=len(among)).result - 1]


def _in_camp(ledger: Ledger, army: ArmySheet) -> list[UnitSheet]:
    units = sheets.roster(ledger.state, army.owner)
    return [unit for unit in units if not (unit.is_hq or unit.id in ledger.state.engaged)]


def _beast(ledger: Ledger, army: ArmySheet) -> None:
    if units := [unit for unit in _in_camp(ledger, army) if not unit.is_wounded]:
        unit = _lot(ledger, units, army)
        hits = ledger.roll([("Large Beast", BEAST_DICE)], "beast", unit, need=SUCCESS).result
        blocks = (
            unit.armor and ledger.roll([("Armor", unit.armor)], "armor", unit, need=SUCCESS).result
        )
        outcome = "it is wounded" if hits > blocks else "it drives the beast off"
        ledger.change(unit, f"Sudden Beast Attack: {outcome}.", is_wounded=hits > blocks)


def _shift(ledger: Ledger, army: ArmySheet) -> None:
    book: Book = ledger.state.book
    held = ledger.all(IslandSheet, army.owner)
    if islands := [one for one in held if one.id not in ledger.state.engaged]:
        island = _lot(ledger, islands, army)
        ground = _lot(ledger, [id for id in book.battles if id != island.map], island)
        ledger.change(
            island, f"Island Shift: its ground is now {book.battles[ground].map.name}.", map=ground
        )


def _mutiny(ledger: Ledger, army: ArmySheet) -> None:
    roster = sheets.roster(ledger.state, army.owner)
    units = [unit for unit in _in_camp(ledger, army) if not unit.has("leader")]
    if not units or not (army.hunger or sheets.cohesion_of(army, roster) < LOW_COHESION):
        ledger.change(army, "Mutiny is whispered, and finds no support.")
    elif ledger.roll(
        [("Notoriety", sheets.leaders_dice(army, roster))], "mutiny", army, need=SUCCESS
    ).result:
        ledger.change(army, "Mutiny: its leader faces it down.")
    else:
        ledger.change(_lot(ledger, units, army), "Mutiny: it deserts.", is_lost=True)


_EVENTS = (_beast, _shift, _mutiny)
