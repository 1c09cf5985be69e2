"""One command at the organiser's desk."""

from msgspec import Struct

from warlog_engine.contract import AnyRuleset
from warlog_engine.hosting.core import ORGANISER, REFEREE
from warlog_engine.play import Play
from warlog_engine.tournament import events
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import Entrant, Match
from warlog_engine.vocabulary import Event, Refused

_LOT_SIDES = 1000


class Desk(Struct):
    ruleset: AnyRuleset
    state: Tournament
    play: Play
    seat: int
    reason: str
    is_signed: bool = False

    @property
    def is_official(self) -> bool:
        return self.seat in (ORGANISER, REFEREE)

    def sign(self) -> None:
        """An official's record opens by saying who acted, and why."""
        if self.is_official and not self.is_signed:
            self.is_signed = True
            self.play.emit(events.Acted(self.seat, self.reason))

    def emit(self, event: Event) -> None:
        self.sign()
        self.play.emit(event)

    def need_reason(self, what: str) -> None:
        if self.is_official and not self.reason:
            raise Refused("reason_required", f"Give a `reason` for {what}: it goes in the log.")

    def entrant(self, number: int | None) -> Entrant:
        """An entrant may name only themselves, and need not."""
        if not self.is_official and self.seat in self.state.entrants:
            if number not in (None, self.seat):
                raise Refused("not_allowed", "Only the organiser acts for another entrant.")
            number = self.seat
        if number is None:
            raise Refused("incomplete", "Say which entrant.")
        if number not in self.state.entrants:
            raise Refused("unknown_entrant", f"There is no entrant {number}.")
        return self.state.entrants[number]

    def match(self, number: int) -> Match:
        if number not in self.state.matches:
            raise Refused("unknown_match", f"There is no match {number}.")
        return self.state.matches[number]

    def draw_lots(self, entrants: list[int], purpose: str) -> list[int]:
        """Each gets a die of 1,000 sides, and another for ties. The lowest comes first."""
        self.sign()
        pool = [("lot", len(entrants))]
        rolls = [self.play.roll(pool, purpose, ORGANISER, sides=_LOT_SIDES).faces for _ in (1, 2)]
        return [entrant for *_, entrant in sorted(zip(*rolls, entrants, strict=True))]
