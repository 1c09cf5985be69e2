"""What organisers, referees, entrants and the server may ask of a tournament."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from warlog_engine.contract import Listed
from warlog_engine.decider.deliveries import ReportArrival, ReportDispute, ReportEnd, ReportLost
from warlog_engine.hosting.commands import (
    Claim,
    Club,
    GiveEntropy,
    HostCommand,
    RaiseDispute,
    Reissue,
    SignUp,
)
from warlog_engine.hosting.roles import Role
from warlog_engine.terms import Seconds, Verdict
from warlog_engine.tournament.roster.layout import NO_LAYOUT, Layout
from warlog_engine.tournament.roster.reader import Person
from warlog_engine.tournament.settings import MAX_ENTRANTS, Moment, Rounds
from warlog_engine.tournament.view import Winner
from warlog_engine.vocabulary import Resumed, TypedName

Score = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
Adjustment = Annotated[float, Meta(ge=-100, le=100, multiple_of=0.5)]


class Enter(HostCommand, frozen=True, tag="enter"):
    """Anyone already entered is passed over, so a roster that has grown can be sent again."""

    is_routine = True
    people: Annotated[list[Person], Meta(min_length=1, max_length=MAX_ENTRANTS)]


class Roster(HostCommand, frozen=True, tag="roster"):
    """It is logged as `enter`, so columns such as e-mail addresses are never stored."""

    text: str
    layout: Layout = NO_LAYOUT


class Amend(HostCommand, frozen=True, tag="amend"):
    entrant: int
    name: TypedName | None = None
    club: Club | None = None
    seed: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    """0 takes it away."""


class CheckIn(HostCommand, frozen=True, tag="check_in"):
    senders = ("organiser", "entrant")
    is_routine = True
    entrant: int | Literal["all"] | None = None


class BringList(HostCommand, frozen=True, tag="list"):
    """It is logged as `enlist`."""

    text: str
    entrant: int | None = None


class Enlist(HostCommand, frozen=True, tag="enlist"):
    senders = ("organiser", "entrant")
    is_routine = True
    secret: ClassVar[bool] = True
    list: Listed
    entrant: int | None = None

    @property
    def recruits(self) -> int:
        return self.list.units


class Withdraw(HostCommand, frozen=True, tag="withdraw"):
    senders = ("organiser", "entrant")
    entrant: int | None = None


class Disqualify(HostCommand, frozen=True, tag="disqualify"):
    ending: ClassVar[bool] = True
    entrant: int


class SitOut(HostCommand, frozen=True, tag="sit_out"):
    senders = ("organiser", "entrant")
    entrant: int | None = None
    round: Annotated[int, Meta(ge=1)] | None = None
    """With none, the next to begin."""
    as_draw: bool = False


class CancelSitOut(HostCommand, frozen=True, tag="cancel_sit_out"):
    senders = ("organiser", "entrant")
    entrant: int | None = None
    round: Annotated[int, Meta(ge=1)] | None = None


class Pair(HostCommand, frozen=True, tag="pair"):
    """Start the tournament or close the round, and draw the next."""

    is_routine = True


class Schedule(HostCommand, frozen=True, tag="schedule"):
    """Set the start or move it, or with no time cancel it."""

    is_routine = True
    at: Moment | None = None


class Start(HostCommand, frozen=True, tag="start"):
    senders = ("server",)


class Matching(HostCommand, frozen=True, tag="matching"):
    """A Swiss round's pairs, from the matching library."""

    senders = ("server",)
    draw: int
    pairs: list[tuple[int, int | None]]


class PairByHand(HostCommand, frozen=True, tag="pair_by_hand"):
    first: int
    second: int | None = None


class Unpair(HostCommand, frozen=True, tag="unpair"):
    pass


class Begin(HostCommand, frozen=True, tag="begin"):
    is_routine = True


class SetRounds(HostCommand, frozen=True, tag="rounds"):
    rounds: Rounds


Wins = Annotated[int, Meta(ge=0)]


class EnterResult(HostCommand, frozen=True, tag="result"):
    senders: ClassVar[tuple[Role, ...]] = ("organiser", "referee")
    ending: ClassVar[bool] = True
    match: int
    winner: Winner
    scores: tuple[Score, Score] = (0, 0)
    no_show: bool = False
    """Whoever did not win did not come."""
    despite_scores: bool = False
    """The scores seem to say otherwise, and both are meant."""
    games: tuple[Wins, Wins] | None = None
    """It is the result of a whole best-of-three, in which each won so many."""


class Correct(EnterResult, frozen=True, tag="correct"):
    ending: ClassVar[bool] = False
    senders = ("organiser",)


class Adjust(HostCommand, frozen=True, tag="adjust"):
    entrant: int
    points: Adjustment


class Pause(HostCommand, frozen=True, tag="pause"):
    pass


class Resume(HostCommand, frozen=True, tag="resume"):
    is_routine = True


class GiveTime(HostCommand, frozen=True, tag="give_time"):
    senders = ("organiser", "referee")
    seconds: Seconds
    match: int | None = None


class CallTime(HostCommand, frozen=True, tag="call_time"):
    senders = ("server",)


class Rule(HostCommand, frozen=True, tag="rule"):
    senders = ("organiser", "referee")
    ending: ClassVar[bool] = True
    case: int
    verdict: Verdict
    winner: Winner | None = None
    points: Adjustment = 0.0
    """For the entrant who raised it."""


class Finish(HostCommand, frozen=True, tag="finish"):
    is_routine = True
    ending: ClassVar[bool] = True
    winner: int | None = None
    """Whom the organiser expects to win, or 0 for nobody. Any other outcome is refused."""


COMMANDS = (
    *(GiveEntropy, Enter, Roster, Amend, CheckIn, BringList, Enlist, Withdraw, Reissue),
    *(Disqualify, SitOut, CancelSitOut),
    *(Schedule, Pair, PairByHand, Unpair, Begin, SetRounds, Finish),
    *(EnterResult, Correct, Adjust, RaiseDispute, Rule, Pause, Resume, GiveTime),
    *(SignUp, Claim, Start, Matching, CallTime, Resumed),
    *(ReportArrival, ReportDispute, ReportEnd, ReportLost),
)
