"""What organisers, referees, entrants and the server may ask of a tournament."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from warlog_engine.contract import Listed
from warlog_engine.decider.deliveries import ReportArrival, ReportDispute, ReportEnd, ReportLost
from warlog_engine.hosting.core import Act, Claim, GiveEntropy, Reissue, Role, SignUp
from warlog_engine.terms import Seconds, Verdict
from warlog_engine.tournament.layout import NO_LAYOUT, Layout
from warlog_engine.tournament.settings import MAX_ENTRANTS, Rounds
from warlog_engine.tournament.view import Winner
from warlog_engine.vocabulary import Data, Resumed

Seed = Annotated[int, Meta(ge=1, le=1_000_000)]
Score = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
Adjustment = Annotated[float, Meta(ge=-100, le=100, multiple_of=0.5)]


class Person(Data, frozen=True):
    name: str
    club: str = ""
    seed: Seed | None = None
    mu: Annotated[float, Meta(ge=-1000, le=1000)] | None = None
    sigma: Annotated[float, Meta(ge=0.01, le=1000)] | None = None
    """With `mu`, a rating brought from earlier tournaments."""


class Enter(Act, frozen=True, tag="enter"):
    """Anyone already entered is passed over, so a roster that has grown can be sent again."""

    is_routine = True
    people: Annotated[list[Person], Meta(min_length=1, max_length=MAX_ENTRANTS)]


class Roster(Act, frozen=True, tag="roster"):
    """It is logged as `enter`, so columns such as e-mail addresses are never stored."""

    text: str
    layout: Layout = NO_LAYOUT


class Amend(Act, frozen=True, tag="amend"):
    entrant: int
    name: str | None = None
    club: str | None = None
    seed: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    """0 takes it away."""


class CheckIn(Act, frozen=True, tag="check_in"):
    senders = ("organiser", "entrant")
    is_routine = True
    entrant: int | Literal["all"] | None = None


class BringList(Act, frozen=True, tag="list"):
    """It is logged as `enlist`."""

    text: str
    entrant: int | None = None


class Enlist(Act, frozen=True, tag="enlist"):
    senders = ("organiser", "entrant")
    is_routine = True
    secret: ClassVar[bool] = True
    list: Listed
    entrant: int | None = None

    @property
    def recruits(self) -> int:
        return self.list.units


class Withdraw(Act, frozen=True, tag="withdraw"):
    senders = ("organiser", "entrant")
    entrant: int | None = None


class Disqualify(Act, frozen=True, tag="disqualify"):
    ending: ClassVar[bool] = True
    entrant: int


class SitOut(Act, frozen=True, tag="sit_out"):
    senders = ("organiser", "entrant")
    entrant: int | None = None
    round: Annotated[int, Meta(ge=1)] | None = None
    """With none, the next to begin."""
    as_draw: bool = False


class CancelSitOut(Act, frozen=True, tag="cancel_sit_out"):
    senders = ("organiser", "entrant")
    entrant: int | None = None
    round: Annotated[int, Meta(ge=1)] | None = None


class Pair(Act, frozen=True, tag="pair"):
    """Start the tournament or close the round, and draw the next."""

    is_routine = True


class Matching(Act, frozen=True, tag="matching"):
    """A Swiss round's pairs, from the matching library."""

    senders = ("server",)
    draw: int
    pairs: list[tuple[int, int | None]]


class PairByHand(Act, frozen=True, tag="pair_by_hand"):
    first: int
    second: int | None = None


class Unpair(Act, frozen=True, tag="unpair"):
    pass


class Begin(Act, frozen=True, tag="begin"):
    is_routine = True


class SetRounds(Act, frozen=True, tag="rounds"):
    rounds: Rounds


class EnterResult(Act, frozen=True, tag="result"):
    senders: ClassVar[tuple[Role, ...]] = ("organiser", "referee")
    ending: ClassVar[bool] = True
    match: int
    winner: Winner
    scores: tuple[Score, Score] = (0, 0)
    no_show: bool = False
    """Whoever did not win did not come."""
    despite_scores: bool = False
    """The scores seem to say otherwise, and both are meant."""


class Correct(EnterResult, frozen=True, tag="correct"):
    ending: ClassVar[bool] = False
    senders = ("organiser",)


class Adjust(Act, frozen=True, tag="adjust"):
    entrant: int
    points: Adjustment


class Pause(Act, frozen=True, tag="pause"):
    pass


class Resume(Act, frozen=True, tag="resume"):
    is_routine = True


class GiveTime(Act, frozen=True, tag="give_time"):
    senders = ("organiser", "referee")
    seconds: Seconds
    match: int | None = None


class CallTime(Act, frozen=True, tag="call_time"):
    senders = ("server",)


class RaiseDispute(Act, frozen=True, tag="dispute"):
    """About a battle that is sealed. One that is running takes the dispute itself."""

    senders = ("entrant",)
    match: int
    record: Annotated[int, Meta(ge=0)] | None = None
    roll: Annotated[int, Meta(ge=1)] | None = None


class Rule(Act, frozen=True, tag="rule"):
    senders = ("organiser", "referee")
    ending: ClassVar[bool] = True
    case: int
    verdict: Verdict
    winner: Winner | None = None
    points: Adjustment = 0.0
    """For the entrant who raised it."""


class Finish(Act, frozen=True, tag="finish"):
    is_routine = True
    ending: ClassVar[bool] = True
    winner: int | None = None
    """Whom the organiser expects to win, or 0 for nobody. Any other outcome is refused."""


COMMANDS = (
    *(GiveEntropy, Enter, Roster, Amend, CheckIn, BringList, Enlist, Withdraw, Reissue),
    *(Disqualify, SitOut, CancelSitOut),
    *(Pair, PairByHand, Unpair, Begin, SetRounds, Finish),
    *(EnterResult, Correct, Adjust, RaiseDispute, Rule, Pause, Resume, GiveTime),
    *(SignUp, Claim, Matching, CallTime, Resumed),
    *(ReportArrival, ReportDispute, ReportEnd, ReportLost),
)
