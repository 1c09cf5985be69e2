"""Players' names with their marks: a tick for a profile, and "unclaimed" for another's name."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from warlog_client import Client, Refused
from warlog_engine.view import Line, Seat, View
from warlog_protocol.messages import Listing
from warlog_protocol.profiles import NameStatus

_FRESH_SECONDS = 60
_NO_TICKS = dict.fromkeys(map(ord, "✓✔√☑✅🗸"))
"""So that nobody can type the mark."""


class Names:
    def __init__(self, client: Client) -> None:
        self._client, self._since = client, time.monotonic()
        self._known: dict[tuple[str, str], NameStatus] = {}

    async def learn(self, seats: Iterable[Seat]) -> None:
        is_stale = time.monotonic() - self._since > _FRESH_SECONDS
        shown = {(seat.guest, seat.name) for seat in seats if seat.guest}
        if asked := [one for one in shown if is_stale or one not in self._known]:
            with suppress(Refused):
                found = dict(zip(asked, await self._client.names(asked), strict=True))
                self._known = found if is_stale else self._known | found
                self._since = time.monotonic() if is_stale else self._since

    def _status(self, seat: Seat) -> NameStatus:
        return self._known.get((seat.guest, seat.name), NameStatus())

    def _marked(self, seat: Seat) -> Seat:
        status, name = self._status(seat), seat.name.translate(_NO_TICKS) or seat.name
        name += " (unclaimed)" * status.is_unclaimed
        if status.profile is not None:
            name += " ✓" if status.profile == seat.name else f" (now {status.profile} ✓)"
        return replace(seat, name=name)

    def view(self, view: View) -> View:
        return replace(view, seats=tuple(map(self._marked, view.seats)))

    def line(self, line: Line, seats: Sequence[Seat]) -> Line:
        speakers = [seat for number, seat in enumerate(seats) if number == line.seat]
        if line.kind in ("said", "seated") and any(self._status(s).is_unclaimed for s in speakers):
            return replace(line, text=f"(unclaimed) {line.text}")
        return line

    async def listings(self, battles: Sequence[Listing]) -> list[Listing]:
        await self.learn(seat for one in battles for seat in one.summary.seats)
        return [
            replace(
                one, summary=replace(one.summary, seats=(*map(self._marked, one.summary.seats),))
            )
            for one in battles
        ]
