"""The table's own events, as patches and sentences."""

from collections.abc import Sequence

from warlog_engine.table import model
from warlog_engine.table.model import TableState
from warlog_engine.text.strings import counted, duration, listed
from warlog_engine.view import REFEREE, SIDE_NAMES, Line, Presentation, Seat
from warlog_engine.vocabulary import Credited, DiceFixed, EntropyGiven, Event, Rolled

VERDICTS = {"stands": "it stands", "adjusted": "an adjustment", "awarded": "the result is awarded"}
_PAUSED = {
    "agreement": "by agreement",
    "dispute": "until the referee rules",
    "referee": "by the referee",
    "tournament": "with the whole tournament",
}


def player(seat: Seat) -> str:
    return f"{seat.name} ({SIDE_NAMES[seat.side]})"


def bot_name(bot: str) -> str:
    return f"House bot ({bot})" if bot else ""


def ending(seats: Sequence[Seat], reason: str, winner: int | None) -> str:
    if reason in ("abandoned", "closed"):
        return f"The battle was {reason}, with no winner."
    cause = reason.replace("_", " ")
    if winner is None:
        return f"The battle is a draw ({cause})."
    winners = listed(player(seat) for seat in seats if seat.side == winner)
    return f"Victory for {winners} ({cause})."


def downtime(event: Credited) -> str:
    length = duration(round(event.milliseconds / 1000))
    return f"The server was down for {length}, which no clock is charged for."


def present(state: TableState, event: Event, out: Presentation) -> None:
    # Every line opens with our words, so that a chosen name cannot pass for a roll or a result.
    summary, seats = state.summary, state.summary.seats
    match event:
        case model.Clocked():
            out.patch["clocks"] = state.clocks
        case model.Reseated(seat):
            out.patch["seats"] = seats
            out.lines.append(f"The seat of {player(seats[seat])} follows their personal link.")
        case model.Seated(seat) | model.BotSeated(seat):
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
        case model.Narrated(text):
            out.lines.append(f"The referee narrates: {text}")
        case model.Conceded(seat):
            out.lines.append(f"{SIDE_NAMES[seats[seat].side]} concedes.")
        case model.Lapsed(seconds, owing):
            awaited = listed(_owner(seats, seat) for seat in owing) or "a player"
            out.lines.append(f"The server has waited {duration(seconds)} for {awaited}.")
        case model.Ended(reason, winner):
            out.patch |= {"status": summary.status, "outcome": summary.outcome}
            out.patch |= {"clocks": None, "holds": (), "offer": None}
            out.lines.append(ending(seats, reason, winner))
        case model.Offered() | model.OfferClosed():
            out.patch["offer"] = state.offer
            out.lines += _offer_lines(seats, event)
        case model.Held(cause, on):
            out.patch["holds"] = state.holds
            ended = "One pause is over, but not all." if state.holds else "Play resumes."
            out.lines.append(f"Play is paused {_PAUSED[cause]}." if on else ended)
        case model.Disputed(dispute):
            out.patch["disputes"] = state.disputes
            who = player(seats[dispute.seat])
            out.lines.append(f"Dispute of {dispute.subject} by {who}: {dispute.reason}")
        case model.Judged(ruling):
            out.patch["disputes"] = state.disputes
            out.lines.append(f"Ruling ({VERDICTS[ruling.verdict]}) by {ruling.by}: {ruling.reason}")
        case model.Debriefed():
            out.lines.append("The outcome goes to the campaign.")
        case model.RefereesReplaced():
            out.lines.append("The referees have a new link.")
        case model.Intervened(by, reason):
            out.lines.append(f"Referee's act, by {by}: {reason}")
        case _:
            out.lines.append(_time_line(seats, event))


def _owner(seats: Sequence[Seat], seat: int) -> str:
    return "the referee" if seat == REFEREE else player(seats[seat])


def pool_line(roll: Rolled) -> Line:
    result = counted(roll.result, "success", "successes") if roll.need else f"{roll.result} in all"
    need = f" for {roll.need} or more" * bool(roll.need)
    faces = " ".join(map(str, roll.faces))
    pool = f"{len(roll.faces)}d{roll.sides}{need}"
    text = f"Roll {roll.number}, the referee's {pool}: {faces} ({result})."
    return Line(text, "roll", roll=roll.number)


def _offer_lines(seats: Sequence[Seat], event: model.Offered | model.OfferClosed) -> list[str]:
    if isinstance(event, model.Offered):
        verb = "offers" if len(event.offer.sides) == 1 else "agrees to"
        return [f"{SIDE_NAMES[seats[event.seat].side]} {verb} a {event.offer.what}."]
    if event.declined_by is None:
        return []
    return [f"{SIDE_NAMES[seats[event.declined_by].side]} lets the offer go."]


def _time_line(seats: Sequence[Seat], event: Event) -> str:
    match event:
        case model.TimedOut(seat):
            return f"Time is up for {player(seats[seat])}, so the default answer is given."
        case model.Flagged(spent):
            return f"No time is left for {' and '.join(player(seats[seat]) for seat in spent)}."
        case model.Missed(absent):
            return f"No sign of {' or '.join(player(seats[seat]) for seat in absent)}."
        case model.TimeGiven(seconds, seat):
            whom = "every clock" if seat is None else player(seats[seat])
            return f"Time given to {whom}: {duration(seconds)}."
        case Credited():
            return downtime(event)
    return "Time is called."
