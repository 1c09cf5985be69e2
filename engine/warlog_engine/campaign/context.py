"""The context in which one command is decided. A game changes the sheets only through this."""

from collections.abc import Iterable
from typing import ClassVar, TypeVar

from msgspec import json, to_builtins
from msgspec.structs import replace

from warlog_engine.campaign import model
from warlog_engine.campaign.model import MAX_SHEETS, Campaign, Sheet
from warlog_engine.hosting.context import HostContext
from warlog_engine.text.names import lookalike_fault
from warlog_engine.text.placeholders import as_typed
from warlog_engine.vocabulary import Data, Pool, Refused, Rolled, plain

S = TypeVar("S", bound=Sheet)


def sheets_of(state: Campaign, kind: type[S], owner: int | None = None) -> list[S]:
    return [
        sheet
        for sheet in state.sheets.values()
        if isinstance(sheet, kind) and owner in (None, sheet.owner)
    ]


def check_lookalikes(state: Campaign, names: Iterable[str]) -> None:
    if fault := lookalike_fault(names, (as_typed(sheet.name) for sheet in state.sheets.values())):
        raise Refused("name_taken", fault)


class Context(HostContext[Campaign]):
    quota = 3000
    refusals: ClassVar = {
        "change_quota": "This link has done all that one may: ask for a new link.",
        "incomplete": "Say which entrant it is for.",
        "wrong_phase": "Each adds to the dice once, before the first battle or roll.",
    }

    def because(self, reason: str) -> None:
        """What follows is the campaign's own doing, such as the end of a day."""
        self.log_cause()
        self.cause = model.Caused(self.play.record, reason=reason)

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

    def roll(
        self, pool: Pool, purpose: str, sheet: Sheet, *, need: int = 0, sides: int = 6
    ) -> Rolled:
        self.begin()
        self.log_cause()
        return self.play.roll(
            pool, purpose, sheet.owner, piece=str(sheet.id), need=need, sides=sides
        )

    def win(self, entrant: int | None, reason: str, how: str) -> None:
        if self.state.won is None:
            who = self.state.entrants[entrant].name if entrant else "Nobody"
            self.emit(model.Won(reason, f"{who} wins the campaign{how}.", entrant))
