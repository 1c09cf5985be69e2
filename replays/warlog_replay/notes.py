"""The lines of story that no decider tells: those about the log itself, and its keys."""

from collections.abc import Iterator, Sequence
from typing import Any

from warlog_engine.table.story import player
from warlog_engine.view import Line, Seat
from warlog_replay.pledges import Marks
from warlog_replay.records import Record


def lines(
    record: Record[Any], marks: Marks, seats: Sequence[Seat], unsigned: list[int]
) -> Iterator[Line]:
    if record.fault:
        text = "The rules failed on a command. It was refused, and the dice it drew are used up."
        yield Line(text, "fault")
    if record.restored:
        text = (
            "The log was restored to this point from a backup. Later moves may be lost, "
            "and its next dice may have been seen."
        )
        yield Line(text, "restored")
    if record.revision is not None:
        text = f"From here on the rules are those of warlog {record.revision.warlog}."
        yield Line(text, "revision")
    for kind, seat, text in _of_seats(record, marks, unsigned):
        yield Line(text.format(player(seats[seat])), kind, seat)


def _of_seats(
    record: Record[Any], marks: Marks, unsigned: list[int]
) -> Iterator[tuple[str, int, str]]:
    for seat in unsigned:
        yield "unsigned", seat, "{} has no key, so signs no moves and witnesses no rolls."
    for seat in marks.missing:
        yield "missed", seat, "That roll is not witnessed, since it lacks an answer from {}."
    if record.seat is None:
        return
    if marks.has_returned:
        yield "returned", record.seat, "{} is witnessing rolls again."
    if marks.is_key_replaced:
        what = "replaced" if record.pledge else "given up"
        yield "key_changed", record.seat, f"The key of {{}} was {what} without that key's consent."
    elif record.handover is not None:
        what = "moves to another key" if record.handover.key else "plays on without a key"
        yield "handover", record.seat, f"{{}} {what}."
    if record.pledge is not None and (other := record.pledge.other_history) is not None:
        text = (
            f"{{}} holds the server's signature over a record {other.number} that this log lacks."
        )
        yield "other_history", record.seat, text
