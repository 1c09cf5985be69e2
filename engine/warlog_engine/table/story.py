"""The table's own events, as patches and sentences."""

from collections.abc import Sequence

from warlog_engine.table import model
from warlog_engine.text import counted, duration
from warlog_engine.view import SIDE_NAMES, Presentation, Seat, Summary
from warlog_engine.vocabulary import DiceFixed, EntropyGiven, Event


def player(seat: Seat) -> str:
    return f"{seat.name} ({SIDE_NAMES[seat.side]})"


def ending(seats: Sequence[Seat], reason: str, winner: int | None) -> str:
    if reason == "abandoned":
        return "The battle was abandoned, with no winner."
    cause = reason.replace("_", " ")
    if winner is None:
        return f"The battle is a draw ({cause})."
    winners = " and ".join(player(seat) for seat in seats if seat.side == winner)
    return f"Victory for {winners} ({cause})."


def present(summary: Summary, event: Event, out: Presentation) -> None:
    # Every line opens with our words, so that a chosen name cannot pass for a roll or a result.
    seats = summary.seats
    match event:
        case model.Seated(seat):
            out.patch["seats"] = seats
            out.lines.append(f"{SIDE_NAMES[seats[seat].side]} is played by {seats[seat].name}.")
        case EntropyGiven(seat, value):
            amount = counted(len(value) // 2, "byte")
            out.lines.append(f"{SIDE_NAMES[seats[seat].side]} adds {amount} of entropy.")
        case DiceFixed():
            out.patch["status"] = summary.status
            out.lines.append("The dice are fixed.")
        case model.Said(seat, text):
            out.lines.append(f"Chat from {player(seats[seat])}: {text}")
        case model.Conceded(seat):
            out.lines.append(f"{SIDE_NAMES[seats[seat].side]} concedes.")
        case model.Lapsed(seconds, owing):
            awaited = " and ".join(player(seats[seat]) for seat in owing) or "a player"
            out.lines.append(f"The server has waited {duration(seconds)} for {awaited}.")
        case model.Ended(reason, winner):
            out.patch["status"] = summary.status
            out.patch["outcome"] = summary.outcome
            out.lines.append(ending(seats, reason, winner))
