"""The table's setup, commands, events and state."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct, field

from warlog_engine.practice import Past
from warlog_engine.terms import Clocks, Dispute, Hold, Offer, Ruling, Seconds, Terms, Verdict
from warlog_engine.text.marks import holds, typed
from warlog_engine.view import Summary
from warlog_engine.vocabulary import (
    Command,
    Credited,
    Data,
    Event,
    Json,
    Official,
    Reason,
    Resumed,
    TypedName,
    Unprompted,
)

MAX_TITLE = 80
MAX_CHAT = 500
CHAT_QUOTA = 500
MAX_ENTROPY_BYTES = 32
DISPUTES_A_SEAT = 10
MAX_NARRATION = 1000
MOST_DICE, MOST_SIDES = 60, 100
CANCELLED = "cancelled"
"""The reason for which a battle ends that its maker called off."""


class SeatPlan(Data, frozen=True):
    side: Annotated[int, Meta(ge=0, le=3)]
    bot: str = ""
    role: str = ""


class Request(Data, frozen=True):
    title: str = ""
    bots: list[str | None] = field(default_factory=list)
    """By seat: the house bot that takes it, if any."""
    options: Json = field(default_factory=dict)
    chats: int = CHAT_QUOTA
    chat_length: int = MAX_CHAT
    terms: Terms = Terms()
    game: Json | None = None
    """That of an earlier battle's setup, in place of `options`."""


class Setup(Data, frozen=True):
    title: Annotated[str, typed("title")]
    seats: list[SeatPlan]
    game: Annotated[Json, holds("setup_type")]
    chats: int = CHAT_QUOTA
    """How many chat messages each seat may send."""
    chat_length: int = MAX_CHAT
    terms: Terms = Terms()
    position: list[Past] | None = None
    """In a practice battle, all that had happened in the game, unless it had yet to start."""


class Sit(Unprompted, frozen=True, tag="sit"):
    guest: Annotated[str, Meta(min_length=1, max_length=64)]
    name: TypedName


class GiveEntropy(Command, frozen=True, tag="entropy"):
    value: str


class Chat(Unprompted, frozen=True, tag="chat"):
    text: Annotated[str, typed("message")]


class Concede(Unprompted, frozen=True, tag="concede"):
    ending: ClassVar[bool] = True


class Propose(Unprompted, frozen=True, tag="offer"):
    """Make an offer, or agree to the one that stands."""

    what: Literal["draw", "pause"]


class Accept(Unprompted, frozen=True, tag="accept"):
    """Agree to the offer that stands. If that has gone, it makes no new one."""

    what: Literal["draw", "pause"]


class Decline(Unprompted, frozen=True, tag="decline"):
    pass


class Resume(Unprompted, frozen=True, tag="resume"):
    pass


class RaiseDispute(Unprompted, frozen=True, tag="dispute"):
    reason: Reason
    record: Annotated[int, Meta(ge=0)] | None = None
    roll: Annotated[int, Meta(ge=1)] | None = None


class Abandon(Unprompted, frozen=True, tag="abandon"):
    """Nobody has answered a prompt for the server's set time. This and the next few are its own."""

    ending: ClassVar[bool] = True
    seconds: Annotated[int, Meta(ge=0)]
    is_full: bool = False
    """The log has no room for an answer, so nobody is to blame."""


class Forfeit(Unprompted, frozen=True, tag="forfeit"):
    """The seat's guest is banned or erased, and cannot come back."""

    ending: ClassVar[bool] = True
    seat: Annotated[int, Meta(ge=0)]


class Timeout(Unprompted, frozen=True, tag="timeout"):
    seat: int
    prompt: str
    answer: Json
    """The prompt's default, with whatever it names in the catalogue written out."""


class Flag(Unprompted, frozen=True, tag="flag"):
    """A seat's bank is spent, or it has not come to the table in time."""

    seat: int
    prompt: str


class CallTime(Unprompted, frozen=True, tag="call_time"):
    pass


class ReplaceReferees(Unprompted, frozen=True, tag="replace_referees"):
    ending: ClassVar[bool] = True


class Reseat(Unprompted, frozen=True, tag="reseat"):
    ending: ClassVar[bool] = True
    seat: Annotated[int, Meta(ge=0)]
    guest: Annotated[str, Meta(min_length=1, max_length=64)]


class SeatBot(Unprompted, frozen=True, tag="seat_bot"):
    """The server takes it from whoever made the battle."""

    bot: str
    seat: Annotated[int, Meta(ge=0)] | None = None
    """With none, every seat that is still free."""


class Cancel(Unprompted, frozen=True, tag="cancel"):
    """The server takes it from whoever made the battle, until play begins."""

    ending: ClassVar[bool] = True


class Narrate(Official, frozen=True, tag="narrate"):
    reason: Reason = "Narration"
    text: Annotated[str, typed("narration", MAX_NARRATION)] = ""


class RollPool(Official, frozen=True, tag="roll_pool"):
    dice: Annotated[int, Meta(ge=1, le=MOST_DICE)]
    sides: Annotated[int, Meta(ge=2, le=MOST_SIDES)] = 6
    need: Annotated[int, Meta(ge=0, le=MOST_SIDES)] = 0
    """The lowest face that succeeds, or 0 to add them up."""


class SetHold(Official, frozen=True, tag="hold"):
    on: bool = True


class HoldAll(SetHold, frozen=True, tag="hold_all"):
    """A tournament's own, which no referee can give or lift."""

    official: ClassVar[bool] = False


class GiveTime(Official, frozen=True, tag="give_time"):
    seconds: Seconds
    seat: Annotated[int, Meta(ge=0)] | None = None
    """With none, every clock gets it."""


Winner = Annotated[int, Meta(ge=0)] | Literal["draw", "nobody"]


class Rule(Official, frozen=True, tag="rule"):
    verdict: Verdict
    piece: str = ""
    health: Annotated[int, Meta(ge=-1000, le=1000)] = 0
    seat: Annotated[int, Meta(ge=0)] | None = None
    seconds: Seconds = 0
    winner: Winner | None = None


class Award(Official, frozen=True, tag="award"):
    ending: ClassVar[bool] = True
    winner: Winner


class Seated(Event, frozen=True, tag="seated"):
    seat: int
    guest: str
    name: str


class BotSeated(Event, frozen=True, tag="bot_seated"):
    seat: int
    bot: str


class PositionTaken(Event, frozen=True, tag="position_taken"):
    """A practice battle begins, and the secrets of its position come into play."""


class Narrated(Event, frozen=True, tag="narrated"):
    text: str


class Said(Event, frozen=True, tag="said"):
    seat: int
    text: str


class Conceded(Event, frozen=True, tag="conceded"):
    seat: int


class Forfeited(Event, frozen=True, tag="forfeited"):
    seat: int


class Lapsed(Event, frozen=True, tag="lapsed"):
    seconds: Annotated[int, Meta(ge=0)]
    seats: list[int]
    """Those that owed a decision."""


class Reseated(Event, frozen=True, tag="reseated"):
    seat: int
    guest: str


class RefereesReplaced(Event, frozen=True, tag="referees_replaced"):
    pass


class Clocked(Event, frozen=True, tag="clocked"):
    clocks: Clocks


class TimedOut(Event, frozen=True, tag="timed_out"):
    seat: int


class Flagged(Event, frozen=True, tag="flagged"):
    seats: list[int]


class Missed(Event, frozen=True, tag="no_show"):
    seats: list[int]


class TimeCalled(Event, frozen=True, tag="time_called"):
    pass


class TimeGiven(Event, frozen=True, tag="time_given"):
    seconds: int
    seat: int | None = None


class Offered(Event, frozen=True, tag="offered"):
    seat: int
    offer: Offer


class OfferClosed(Event, frozen=True, tag="offer_closed"):
    declined_by: int | None = None


class Held(Event, frozen=True, tag="held"):
    cause: Hold
    on: bool


class Disputed(Event, frozen=True, tag="disputed"):
    dispute: Dispute


class Judged(Event, frozen=True, tag="judged"):
    ruling: Ruling


class Intervened(Event, frozen=True, tag="intervened"):
    """The events after it in this record are a referee's doing."""

    by: str
    reason: str


class Debriefed(Event, frozen=True, tag="reported"):
    """What a campaign's battle has to tell it, in the record with this number."""

    record: int
    facts: Json | None
    """None if it ended before it began."""


class Ended(Event, frozen=True, tag="ended"):
    reason: str
    winner: int | None = None


SERVERS_OWN = (
    *(Sit, Abandon, Forfeit, Timeout, Flag, CallTime),
    *(Resumed, Reseat, ReplaceReferees, HoldAll),
)
CREATORS_OWN = (SeatBot, Cancel)
COMMANDS = (
    *(GiveEntropy, Chat, Concede, Propose, Accept, Decline, Resume, RaiseDispute),
    *(SetHold, GiveTime, Rule, Award, Narrate, RollPool, *CREATORS_OWN),
    *SERVERS_OWN,
)
EVENTS = (
    *(Seated, BotSeated, Reseated, Said, Narrated, Conceded, Lapsed, Debriefed, Ended),
    *(Clocked, Credited, TimedOut, Flagged, Missed, Forfeited, TimeCalled, TimeGiven),
    *(Offered, OfferClosed, Held, Disputed, Judged, Intervened, RefereesReplaced, PositionTaken),
)


class TableState(Struct):
    summary: Summary
    entropy: list[str | None]
    chats: list[int]
    chat_quota: int
    chat_length: int
    game: Any
    is_timed: bool
    clocks: Clocks | None = None
    holds: tuple[Hold, ...] = ()
    offer: Offer | None = None
    disputes: tuple[Dispute, ...] = ()
    debrief: Debriefed | None = None
    practice: Setup | None = None
    """Until its position is taken."""

    @property
    def has_own_referee(self) -> bool:
        """A tournament's referees only rule, since they may have a stake in it."""
        return bool(self.summary.terms.referee and not self.summary.terms.host)

    @property
    def sides(self) -> int:
        return len({seat.side for seat in self.summary.seats})
