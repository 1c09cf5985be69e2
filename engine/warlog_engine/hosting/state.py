"""The state that a tournament and a campaign both keep, and the events that change it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Generic, Protocol, TypeVar

from msgspec import Struct, field, json
from msgspec.structs import replace

from warlog_engine.decider.deliveries import ReportLost, SendCommand
from warlog_engine.hosting.roles import ORGANISER, Link
from warlog_engine.hosting.view import Entrant
from warlog_engine.table import model as table
from warlog_engine.view import Summary
from warlog_engine.vocabulary import Command, DiceFixed, EntropyGiven, Event


class Claimed(Event, frozen=True, tag="claimed"):
    entrant: int
    guest: str


class Reissued(Event, frozen=True, tag="reissued"):
    link: Link


class AnyMatch(Protocol):
    @property
    def battle(self) -> str: ...
    @property
    def hash(self) -> str: ...
    @property
    def players(self) -> tuple[int, ...]: ...


class Fixture(Struct, kw_only=True):
    """A match's battle."""

    entrants: tuple[Entrant, ...]
    """By seat, as they were when it was opened."""
    orders: list[SendCommand] = field(default_factory=list)


E = TypeVar("E", bound=Entrant)
M = TypeVar("M", bound=AnyMatch)
F = TypeVar("F", bound=Fixture)


class HostState(Struct, Generic[E, M, F], kw_only=True):
    """Entrants and matches are numbered from 1, in the order of their maps."""

    log: str
    summary: Summary
    entrants: dict[int, E] = field(default_factory=dict)
    entropy: dict[int, str] = field(default_factory=dict)
    reissues: dict[Link, int] = field(default_factory=dict)
    quota_used: Counter[Link] = field(default_factory=Counter)
    """By each entrant, since their link was issued."""
    matches: dict[int, M] = field(default_factory=dict)
    fixtures: dict[int, F] = field(default_factory=dict)
    unsealed: list[int] = field(default_factory=list)
    """The matches whose battles are yet to report their end."""
    is_closed: bool = False
    """It takes only its battles' reports, and ends once all are in."""

    @property
    def takes_sign_ups(self) -> bool:
        raise NotImplementedError

    def seated_in(self, entrant: int) -> list[int]:
        """The matches in whose battles the entrant may now have a seat."""
        raise NotImplementedError

    def past(self, round: int | None, sheets: frozenset[int] | None) -> Mapping[int, object]:
        """The part of the view that only grows, in order: of one round, or of some sheets."""
        raise NotImplementedError

    def evolve(self, event: Event) -> bool:
        """False if it is not one of the events that both kinds have."""
        match event:
            case Claimed(number, guest):
                entrant = self.entrants[number] = replace(self.entrants[number], guest=guest)
                self.quota_used[number] += bool(guest)
                for match in self.seated_in(number):
                    seat = self.matches[match].players.index(number)
                    self.order([match], table.Reseat(seat, entrant.occupant))
            case Reissued(link):
                self.reissues[link] = self.reissues.get(link, 0) + 1
                del self.quota_used[link]
                if link in ("referee", ORGANISER):
                    self.order(self.unsealed, table.ReplaceReferees())
            case EntropyGiven(seat, value):
                self.entropy[seat] = value
            case DiceFixed():
                self.summary = replace(self.summary, status="running")
            case _:
                return False
        return True

    def add_entrant(self, entrant: E) -> None:
        self.entrants[entrant.number] = entrant
        self.summary = replace(self.summary, entrants=len(self.entrants))

    def add_fixture(self, match: int, fixture: F) -> None:
        self.fixtures[match] = fixture
        self.unsealed.append(match)

    def order(self, matches: Iterable[int], command: Command) -> None:
        """Owe a command to the battles of those that are unsealed."""
        for match in filter(self.unsealed.__contains__, matches):
            # After a restore, a battle may hold another order in the place that this one takes.
            orders, digest = self.fixtures[match].orders, sha256(json.encode(command)).hexdigest()
            battle, id = self.matches[match].battle, f"order-{len(orders)}-{digest[:8]}"
            orders.append(SendCommand(battle, id, command, if_lost(self.log, match)))


def if_lost(host: str, match: int) -> SendCommand:
    return SendCommand(host, f"{match}/lost", ReportLost(match))


Host = HostState[Entrant, AnyMatch, Fixture]
"""The state of either kind."""
