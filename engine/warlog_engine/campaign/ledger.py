"""One command's hold on the sheets. A game changes them only through this."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec import Struct, json, to_builtins
from msgspec.structs import replace

from warlog_engine.campaign import model
from warlog_engine.campaign.model import MAX_SHEETS, Campaign, Sheet
from warlog_engine.hosting.core import ORGANISER
from warlog_engine.play import Play
from warlog_engine.vocabulary import Data, Event, Pool, Refused, Rolled, plain

S = TypeVar("S", bound=Sheet)


def sheets_of(state: Campaign, kind: type[S], owner: int | None = None) -> list[S]:
    return [
        sheet
        for sheet in state.sheets.values()
        if isinstance(sheet, kind) and owner in (None, sheet.owner)
    ]


class Ledger(Struct):
    state: Campaign
    play: Play
    seat: int
    cause: model.Caused | None
    """Until it has been logged, which is before the first thing that it causes."""

    def because(self, reason: str) -> None:
        """What follows is the campaign's own doing, such as the end of a day."""
        self._sign()
        self.cause = model.Caused(self.play.record, reason=reason)

    def _sign(self) -> None:
        if self.cause is not None:
            self.play.emit(self.cause)
            self.cause = None

    def emit(self, event: Event) -> None:
        self._sign()
        self.play.emit(event)

    def entrant(self, number: int | None) -> int:
        """Whose move it is. An entrant may name only themselves, and need not."""
        if self.seat == ORGANISER:
            if number is None:
                raise Refused("incomplete", "Say which `entrant` it is for.")
            return self.known(number)
        if number not in (None, self.seat):
            raise Refused("not_allowed", "Only the organiser acts for another entrant.")
        return self.seat

    def known(self, entrant: int) -> int:
        if entrant not in self.state.entrants:
            raise Refused("unknown_entrant", f"There is no entrant {entrant}.")
        return entrant

    def all(self, kind: type[S], owner: int | None = None) -> list[S]:
        return sheets_of(self.state, kind, owner)

    def get(self, kind: type[S], id: int) -> S:
        if not isinstance(sheet := self.state.sheets.get(id), kind):
            raise Refused(
                "unknown_sheet", f"There is no {kind.__struct_config__.tag or 'sheet'} {id}."
            )
        return sheet

    def free(self, kind: type[S], id: int, owner: int | None = None) -> S:
        """One that is in no challenge or battle."""
        sheet = self.get(kind, id)
        if owner not in (None, sheet.owner):
            raise Refused("not_allowed", f"{sheet.name} is not yours.")
        if id in self.state.engaged:
            raise Refused(
                "engaged", f"{sheet.name} is in match {self.state.engaged[id]} until that is over."
            )
        return sheet

    def check_room(self, more: int) -> None:
        if len(self.state.sheets) + more > MAX_SHEETS:
            raise Refused("full", f"A campaign keeps at most {MAX_SHEETS:,} sheets.")

    def enrol(self, sheet: S, text: str) -> S:
        sheet = replace(sheet, id=len(self.state.sheets) + 1)
        self.emit(model.Enrolled(plain(sheet), text))
        return sheet

    def change(self, sheet: S, text: str, **values: object) -> S:
        """Gives the sheet as it now is."""
        self.emit(model.Changed(sheet.id, to_builtins(values), text))
        return self.get(type(sheet), sheet.id)

    def note(self, pairs: Iterable[tuple[str, Data]]) -> None:
        for key, value in pairs:
            if json.decode(json.encode(value)) != self.state.notes.get(key):
                self.emit(model.Noted(key, plain(value)))

    def begin(self) -> None:
        """The dice are fixed by the first battle or roll, with the entropy given until then."""
        if self.state.summary.status == "open":
            self._sign()
            seats = range(len(self.state.entrants) + 1)
            self.play.fix_dice([self.state.entropy.get(seat, "") for seat in seats])

    def roll(
        self, pool: Pool, purpose: str, sheet: Sheet, *, need: int = 0, sides: int = 6
    ) -> Rolled:
        self.begin()
        self._sign()
        return self.play.roll(
            pool, purpose, sheet.owner, piece=str(sheet.id), need=need, sides=sides
        )

    def win(self, entrant: int | None, reason: str, how: str) -> None:
        if self.state.won is None:
            who = self.state.entrants[entrant].name if entrant else "Nobody"
            self.emit(model.Won(reason, f"{who} wins the campaign{how}.", entrant))
