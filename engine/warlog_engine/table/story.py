"""The table's own events, as patches and sentences."""

from collections.abc import Sequence

from warlog_engine.table import model
from warlog_engine.table.model import TableState
from warlog_engine.text.strings import counted, duration, listed
from warlog_engine.view import REFEREE, SIDE_NAMES, Line, Presentation, Seat
from warlog_engine.vocabulary import Credited, DiceFixed, EntropyGiven, Event, Json, Rolled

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


def downtime(event: Credited) -> str:
    length = duration(round(event.milliseconds / 1000))
    return f"The server was down for {length}, which no clock is charged for."


def present(state: TableState, event: Event, out: Presentation) -> None:
    out.patch |= _patch(state, event)
    if text := _text(state, event):
        is_won = isinstance(event, model.Ended) and event.winner is not None
        kind = "victory" if is_won else str(event.__struct_config__.tag)
        about = event.dispute if isinstance(event, model.Disputed) else event
        out.tell(Line(text, kind, getattr(about, "seat", None)))


def _patch(state: TableState, event: Event) -> Json:
    summary = state.summary
    match event:
        case model.Clocked():
            return {"clocks": state.clocks}
        case model.Reseated() | model.Seated() | model.BotSeated():
            return {"seats": summary.seats}
        case DiceFixed():
            return {"status": summary.status}
        case model.Ended():
            cleared = {"clocks": None, "holds": (), "offer": None}
            return {"status": summary.status, "outcome": summary.outcome, **cleared}
        case model.Offered() | model.OfferClosed():
            return {"offer": state.offer}
        case model.Held():
            return {"holds": state.holds}
        case model.Disputed() | model.Judged():
            return {"disputes": state.disputes}
    return {}


def _text(state: TableState, event: Event) -> str | None:
    # Every line opens with our words, so that a chosen name cannot pass for a roll or a result.
    seats = state.summary.seats
    match event:
        case model.Clocked() | model.OfferClosed(declined_by=None) | EntropyGiven():
            return None
        case model.PositionTaken():
            return None
        case model.Reseated(seat):
            return (
                f"The seat of {player(seats[seat])} changes hands, to follow their personal link."
            )
        case model.Seated(seat) | model.BotSeated(seat):
            return f"{SIDE_NAMES[seats[seat].side]} is played by {seats[seat].name}."
        case DiceFixed() if practice := state.summary.terms.practice:
            return f"This is practice, from record {practice.record} of another battle."
        case DiceFixed():
            return "Everyone is here, and the battle begins."
        case model.Said(seat, text):
            return f"Chat from {player(seats[seat])}: {text}"
        case model.Narrated(text):
            return f"The referee narrates: {text}"
        case model.Conceded(seat):
            return f"{SIDE_NAMES[seats[seat].side]} concedes."
        case model.Forfeited(seat):
            return f"The server gives up the seat of {player(seats[seat])}, who is banned or gone."
        case model.Ended() if state.summary.outcome:
            return state.summary.outcome.text
        case model.Offered(seat=seat, offer=offer):
            verb = "offers" if len(offer.sides) == 1 else "agrees to"
            return f"{SIDE_NAMES[seats[seat].side]} {verb} a {offer.what}."
        case model.OfferClosed(declined_by=int(seat)):
            return f"{SIDE_NAMES[seats[seat].side]} lets the offer go."
        case model.Held(cause, True):
            return f"Play is paused {_PAUSED[cause]}."
        case model.Held():
            return "One pause is over, but not all." if state.holds else "Play resumes."
        case model.Disputed(dispute):
            who = player(seats[dispute.seat])
            return f"Dispute of {dispute.subject} by {who}: {dispute.reason}"
        case model.Judged(ruling):
            verdict = f"{state.disputes[-1].subject} ({VERDICTS[ruling.verdict]})"
            return f"Ruling on {verdict} by {ruling.by}: {ruling.reason}"
        case model.Debriefed():
            return "The outcome goes to the campaign."
        case model.RefereesReplaced():
            return "The referees have a new link."
        case model.Intervened(by, reason):
            return f"Referee's act, by {by}: {reason}"
    return _time_line(seats, event)


def _owner(seats: Sequence[Seat], seat: int) -> str:
    return "the referee" if seat == REFEREE else player(seats[seat])


def pool_line(roll: Rolled) -> Line:
    result = counted(roll.result, "success", "successes") if roll.need else f"{roll.result} in all"
    need = f" for {roll.need} or more" * bool(roll.need)
    faces = " ".join(map(str, roll.faces))
    pool = f"{len(roll.faces)}d{roll.sides}{need}"
    text = f"Roll {roll.number}, the referee's {pool}: {faces} ({result})."
    return Line(text, "roll", roll=roll.number)


def _time_line(seats: Sequence[Seat], event: Event) -> str:
    match event:
        case model.Lapsed(seconds, owing):
            awaited = listed(_owner(seats, seat) for seat in owing) or "a player"
            return f"Play has waited {duration(seconds)} for {awaited}."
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
