"""The terms that a battle is fought on, and what comes of them: clocks, offers and disputes."""

from typing import Annotated, Literal

from msgspec import Meta

from warlog_engine.text.marks import typed
from warlog_engine.text.strings import MAX_NAME, duration
from warlog_engine.vocabulary import Data

Seconds = Annotated[int, Meta(ge=0, le=366 * 86_400)]
Hold = Literal["agreement", "dispute", "referee", "tournament"]
GuideName = Literal["quick", "tutorial"]
Witnessing = Literal["present", "required"]
"""Whether a roll goes on without a player who does not answer for it, or waits on their clock."""
Verdict = Literal["stands", "adjusted", "awarded"]

_REACTIONS_IN_A_BANK = 10
_LEAST_OVERTIME, _OVERTIMES_IN_A_LIMIT = 60, 30


class TimeControl(Data, frozen=True):
    """In seconds, where 0 is none."""

    bank: Seconds = 0
    """Each seat's, for the whole battle. A seat that spends it forfeits."""
    increment: Seconds = 0
    decision: Seconds = 0
    """For one decision, after which the default answer is given."""
    limit: Seconds = 0
    """For the whole battle, after which the game round under way is the last."""

    @property
    def reaction(self) -> int:
        """For a question out of turn, which must not hold up the battle for a whole bank."""
        return self.decision or max(self.increment, -(-self.bank // _REACTIONS_IN_A_BANK))

    @property
    def overtime(self) -> int:
        """For a decision once time is called, if no other clock would see the last round end."""
        return max(_LEAST_OVERTIME, self.limit // _OVERTIMES_IN_A_LIMIT)

    @property
    def words(self) -> str:
        parts = (
            (self.bank, "{} each"),
            (self.increment, "plus {} a decision"),
            (self.decision, "at most {} a decision"),
            (self.limit, "time is called after {}"),
        )
        return ", ".join(text.format(duration(seconds)) for seconds, text in parts if seconds)


class Practice(Data, frozen=True):
    """The record of a finished battle that a practice battle begins from."""

    log: str
    record: int
    hash: str


class Terms(Data, frozen=True):
    clock: TimeControl = TimeControl()
    delay: Seconds = 0
    """How far behind spectators are held."""
    referee: Annotated[str, typed("referee's name", MAX_NAME, unless="the organiser")] = ""
    tournament: str = ""
    """The id of the log that opened this battle."""
    match: int = 0
    no_show: Seconds = 0
    """How long a player has to come to a tournament's table, or to a rated one."""
    campaign: str = ""
    """In place of `tournament`."""
    stamp: str = ""
    """A campaign that is restored from a backup uses its matches' numbers again, but not this."""
    witness: Witnessing = "present"
    guide: GuideName | None = None
    practice: Practice | None = None
    rated: bool = False
    """The queue paired it, for its game's ladder. No client can ask for this."""

    @property
    def host(self) -> str:
        return self.tournament or self.campaign


class Shown(Data, frozen=True, omit_defaults=False):
    """Logged, and part of a view too, where a patch must spell out a null to remove a value."""


class Owing(Shown, frozen=True):
    seat: int
    prompt: str
    left: int | None = None
    """Until the default answer."""


class Clocks(Shown, frozen=True):
    """Milliseconds left, as they stood at the time `at`."""

    at: int
    is_running: bool
    banks: tuple[int, ...]
    """By seat. Only those of the seats that are `owing` run."""
    owing: tuple[Owing, ...]
    limit: int | None = None


class Offer(Data, frozen=True):
    what: Literal["draw", "pause"]
    sides: tuple[int, ...]
    """Those that have agreed so far."""


class Ruling(Data, frozen=True):
    verdict: Verdict
    reason: str
    by: str


class Dispute(Shown, frozen=True):
    seat: int
    reason: str
    record: int | None = None
    roll: int | None = None
    ruling: Ruling | None = None

    @property
    def subject(self) -> str:
        return f"record {self.record}" if self.roll is None else f"roll {self.roll}"
