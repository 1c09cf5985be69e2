"""The context in which one command is decided, and the commands that both kinds decide alike."""

from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from warlog_engine.hosting.commands import Claim, GiveEntropy, Reissue
from warlog_engine.hosting.roles import OFFICIALS, ORGANISER
from warlog_engine.hosting.state import Claimed, HostState, Reissued
from warlog_engine.play import Play
from warlog_engine.table.players import check_entropy
from warlog_engine.vocabulary import EntropyGiven, Event, Refused, accepted

S = TypeVar("S", bound=HostState[Any, Any, Any])


class HostContext(Struct, Generic[S]):
    quota: ClassVar[int]
    """For each personal link, so that no one entrant can fill the log."""
    refusals: ClassVar[dict[str, str]]
    """Its own words for `change_quota`, `incomplete` and `wrong_phase` here."""

    state: S
    play: Play
    seat: int
    reason: str
    cause: Event | None
    """Who acted, and why. It is logged before the first thing that it causes."""

    @property
    def is_official(self) -> bool:
        return self.seat in OFFICIALS

    def log_cause(self) -> None:
        if self.cause is not None:
            self.play.emit(self.cause)
            self.cause = None

    def emit(self, event: Event) -> None:
        self.log_cause()
        self.play.emit(event)

    def begin(self) -> None:
        """Fix the dice, with the entropy given until now, unless they are fixed already."""
        if self.state.summary.status == "open":
            self.log_cause()
            seats = range(len(self.state.entrants) + 1)
            self.play.fix_dice([self.state.entropy.get(seat, "") for seat in seats])

    def entrant(self, number: int | None) -> int:
        """Whom the command is for. An entrant may name only themselves, and need not."""
        if self.seat in self.state.entrants:
            if number not in (None, self.seat):
                raise Refused("not_allowed", "Only the organiser acts for another entrant.")
            return self.seat
        if number is None:
            raise Refused("incomplete", self.refusals["incomplete"])
        return self.known(number)

    def known(self, entrant: int) -> int:
        if entrant not in self.state.entrants:
            raise Refused("unknown_entrant", f"There is no entrant {entrant}.")
        return entrant

    def known_match(self, match: int) -> int:
        if match not in self.state.matches:
            raise Refused("unknown_match", f"There is no match {match}.")
        return match

    def check_quota(self, entrant: int) -> None:
        if self.state.quota_used[entrant] >= self.quota:
            raise Refused("change_quota", self.refusals["change_quota"])

    def give_entropy(self, command: GiveEntropy) -> None:
        if self.state.summary.status != "open" or self.seat in self.state.entropy:
            raise Refused("wrong_phase", self.refusals["wrong_phase"])
        accepted(check_entropy(command.value))
        self.play.emit(EntropyGiven(self.seat, command.value.lower()))

    def claim(self, command: Claim) -> None:
        self.check_quota(self.known(command.entrant))
        # One guest in both seats of a battle could play neither.
        for other in [*self.state.entrants.values()] if command.guest else ():
            if other.guest == command.guest:
                self.emit(Claimed(other.number, ""))
        self.emit(Claimed(command.entrant, command.guest))

    def reissue(self, command: Reissue) -> None:
        link = command.link
        entrant = self.known(link) if isinstance(link, int) and link != ORGANISER else None
        self.emit(Reissued(link))
        if entrant is not None and self.state.entrants[entrant].guest:
            self.emit(Claimed(entrant, ""))
