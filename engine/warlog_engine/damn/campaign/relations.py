"""Reputation between armies: diplomacy, sabotage, and what allies share."""

from warlog_engine.campaign.context import Context
from warlog_engine.damn.campaign import commands, days, region, roster, sheets
from warlog_engine.damn.campaign.sheets import (
    ALLIED_FROM,
    BEST_REPUTATION,
    FIRST_REPUTATION,
    ArmySheet,
    Book,
)
from warlog_engine.damn.model.events import SUCCESS
from warlog_engine.vocabulary import Refused

FOR_SABOTAGE = -2


def shift(context: Context, one: int, other: int, change: int, why: str) -> None:
    for own, theirs in ((one, other), (other, one)):
        if army := sheets.army_of(context.state, own):
            _shift(context, army, theirs, change, why)


def undo(context: Context, before: ArmySheet, after: ArmySheet, why: str) -> None:
    """Take back one change to an army's reputation. Any that came later still count."""
    for other in context.state.entrants:
        change = before.standing_with(other) - after.standing_with(other)
        _shift(context, context.get(ArmySheet, after.id), other, change, why)


def _shift(context: Context, army: ArmySheet, other: int, change: int, why: str) -> None:
    was = army.standing_with(other)
    if (now := max(0, min(BEST_REPUTATION, was + change))) != was:
        name, standings = context.state.entrants[other].name, army.reputation | {str(other): now}
        text = f"Reputation with {name} {was} → {now}, {sheets.attitude(now)}: {why}."
        changed = {id: value for id, value in standings.items() if value != FIRST_REPUTATION}
        context.change(army, text, reputation=changed)


def _pair(context: Context, entrant: int | None, other: int) -> tuple[ArmySheet, ArmySheet]:
    own, theirs = region.army(context, context.entrant(entrant)), region.army(context, other)
    if own.owner == other:
        raise Refused("bad_target", "Name another player.")
    return own, theirs


def _allies(context: Context, entrant: int | None, other: int) -> tuple[ArmySheet, ArmySheet]:
    own, theirs = _pair(context, entrant, other)
    if (standing := own.standing_with(other)) < ALLIED_FROM:
        raise Refused(
            "not_allied", f"Allies have a reputation of {ALLIED_FROM} or more; yours is {standing}."
        )
    return own, theirs


def diplomacy(context: Context, command: commands.Diplomacy) -> None:
    book: Book = context.state.book
    own, theirs = _pair(context, command.entrant, command.other)
    if own.standing_with(theirs.owner) == BEST_REPUTATION:
        raise Refused("out_of_range", "That reputation can be no better.")
    if not command.pay:
        days.use_action(context, own)
    elif own.points < (price := book.rules.gift):
        raise Refused("over_budget", f"A gift costs {price} BP, and {own.name} has {own.points}.")
    else:
        context.change(own, f"Spends {price} BP on a gift.", points=own.points - price)
    shift(context, own.owner, theirs.owner, 1, f"diplomacy by {own.name}")


def sabotage(context: Context, command: commands.Sabotage) -> None:
    book: Book = context.state.book
    own, theirs = _pair(context, command.entrant, command.other)
    days.use_action(context, own)
    dice = sheets.leaders_dice(own, sheets.roster(context.state, own.owner))
    hits = context.roll([("Notoriety", dice)], "sabotage", own, need=SUCCESS).result
    lost = min(theirs.supplies, hits * book.rules.harvest)
    context.change(
        theirs, f"Sabotage by {own.name} destroys {lost} supplies.", supplies=theirs.supplies - lost
    )
    shift(context, own.owner, theirs.owner, FOR_SABOTAGE, f"sabotage by {own.name}")


def give(context: Context, command: commands.Give) -> None:
    own, theirs = _allies(context, command.entrant, command.other)
    supplies, points = command.supplies, command.points
    if not (supplies or points) or supplies > own.supplies or points > own.points:
        raise Refused(
            "out_of_range" if supplies or points else "incomplete",
            f"Give some of your {own.supplies} supplies or {own.points} Build Points.",
        )
    gift = f"{supplies} supplies and {points} BP"
    for army, sign, text in (
        (own, -1, f"Gives {gift} to {theirs.name}."),
        (theirs, 1, f"Gets {gift} from {own.name}."),
    ):
        context.change(
            army, text, supplies=army.supplies + sign * supplies, points=army.points + sign * points
        )


def lend(context: Context, command: commands.Lend) -> None:
    unit = roster.own_unit(context, command.entrant, command.unit)
    if not (unit.is_hq or unit.lent_to or command.other):
        raise Refused("incomplete", "A loan needs an ally to lend to.")
    if unit.is_hq or unit.lent_to == (command.other or 0):
        raise Refused("not_allowed", f"{unit.name} stays where it is.")
    if command.other is None:
        context.change(unit, "Recalled.", lent_to=0)
    else:
        _, theirs = _allies(context, command.entrant, command.other)
        context.change(unit, f"Lent to {theirs.name}.", lent_to=theirs.owner)
