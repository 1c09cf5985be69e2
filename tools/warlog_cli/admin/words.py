"""What the operator is shown, as lines."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from warlog_protocol.admin import Act, GuestInfo, OpenReport, TypedText

_VERBS = {
    "link": "Replaced the link",
    "close": "Closed report",
    "mute": "Muted",
    "ban": "Banned",
    "redact": "Redacted",
    "hide": "Hid",
    "delete": "Deleted",
    "erase": "Erased",
}
_UNDONE = {"mute": "Unmuted", "ban": "Unbanned", "hide": "Stopped hiding"}


def _when(time: int) -> str:
    return f"{datetime.fromtimestamp(time / 1000, UTC):%Y-%m-%d %H:%M} UTC"


def _term(until: int | None, covers_address: bool) -> str:
    return (
        f"until {_when(until)}" if until else "for good"
    ) + ", with the address" * covers_address


def _who(guest: str, names: Mapping[str, str]) -> str:
    return f"{names[guest]} ({guest})" if guest in names else guest


def text(one: "TypedText") -> str:
    by = f" by {one.name} ({one.guest})" if one.name else f" by {one.guest}" * bool(one.guest)
    return f"{one.log} {one.record:>4}  {one.kind}{by}: {one.text}"


def report(one: "OpenReport", names: Mapping[str, str]) -> Iterator[str]:
    what = _who(one.guest, names) if one.record is None else f"record {one.record}"
    where = f" in {one.log}" * bool(one.log)
    by = _who(one.reporter, names)
    yield f"{one.id}  {_when(one.time)}  {by} reports {what}{where}: {one.reason}"
    for line in one.context:
        yield f"  {'>' if (line.log, line.record) == (one.log, one.record) else ' '} {text(line)}"


def guest(one: "GuestInfo") -> Iterator[str]:
    seen = f", seen {_when(one.seen)}" * bool(one.seen)
    yield f"{one.id}  {one.name} ({'claimed' if one.is_claimed else 'unclaimed'}{seen})"
    for what, held in (("Muted", one.mute), ("Banned", one.ban)):
        if held is not None:
            yield f"    {what} {_term(held.until, held.covers_address)}: {held.reason}"


def act(one: "Act", names: Mapping[str, str]) -> Iterator[str]:

    record = f"record {one.record} of " * (one.record is not None)
    what = one.report or (record + one.log if one.log else _who(one.guest, names))
    is_sanction = one.kind in ("mute", "ban") and not one.undo
    parts = [
        (_UNDONE if one.undo else _VERBS)[one.kind],
        what,
        _term(one.until, one.address) * is_sanction,
        "(cut short)" * (not one.is_done),
    ]
    yield f"{one.id}  {_when(one.time)}  {' '.join(filter(None, parts))}: {one.reason}"
    yield from (f"    {note}" for note in (one.cleaned.notes if one.cleaned else one.notes))
