"""What anyone may see of a tournament. Its state is made of the same pieces."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.hosting import view as hosting
from warlog_engine.terms import Clocks, Dispute, Shown
from warlog_engine.tournament.settings import KNOCKOUTS, Format, Settings
from warlog_engine.tournament.tiebreaks import TieBreak

Presence = Literal["entered", "ready", "absent", "withdrawn", "disqualified"]
Winner = Literal["first", "second", "draw", "neither"]
Source = Literal["battle", "bye", "withdrawal", "sit_out", "entered", "awarded", "corrected"]
Breaker = Literal["seed", "scores", "dice"]
Step = Literal["pair", "begin", "finish"]
Side = Literal["winners", "losers", "final"]
Ending = Literal["games", "time", "forfeit", "hand"]
Miss = Literal["too_few", "too_late"]

BY_HAND: tuple[Source, ...] = ("entered", "awarded", "corrected")
OUT: tuple[Presence, ...] = ("withdrawn", "disqualified")
THROUGH_BY: dict[Breaker, str] = {
    "seed": "as the better seed",
    "scores": "with the higher score",
    "dice": "by a toss",
}
MISSES: dict[Miss, str] = {
    "too_few": "The set start has passed, with fewer than two entrants checked in.",
    "too_late": "The set start was missed by over an hour, in an outage or a pause.",
}


class Leave(Struct, frozen=True):
    """A round that an entrant sits out."""

    round: int
    as_draw: bool
    """It earns a draw's points."""
    asks_draw: bool = False
    """The entrant has asked for those, and the organiser has not answered."""

    @property
    def terms(self) -> str:
        if self.asks_draw:
            return "for no points unless the organiser grants a draw's"
        return "for a draw's points" if self.as_draw else "for no points"


class Entrant(hosting.Entrant, frozen=True, kw_only=True):
    club: str
    status: Presence
    """Only those who are `ready` get paired."""
    seed: int | None = None
    has_list: bool = False
    army: str = ""
    """The list's name, once lists are locked."""
    adjustment: float = 0
    sit_outs: tuple[Leave, ...] = ()

    def sit_out(self, round: int) -> Leave | None:
        return next((one for one in self.sit_outs if one.round == round), None)


class Result(Shown, frozen=True):
    winner: Winner
    source: Source
    is_played: bool
    scores: tuple[int, int]
    reason: str
    through: int | None = None
    """In a knockout, the entrant who goes on."""

    @property
    def is_against_scores(self) -> bool:
        """The winner has the lower score."""
        first, second = self.scores
        return {"first": first < second, "second": second < first}.get(self.winner, False)

    @property
    def is_overturned(self) -> bool:
        return self.source == "awarded" and self.is_against_scores


class Overall(Result, frozen=True, kw_only=True):
    """The result of a best-of-three match, by the seats of its last game. Scores are totals."""

    games: tuple[int, int]
    """How many each has won."""
    ended_by: Ending

    @property
    def is_overturned(self) -> bool:
        """The scores of an overturned game are already left out."""
        return False

    @property
    def tally(self) -> str:
        how = {"time": ", with no time for another game", "forfeit": ", by forfeit"}
        return f"{max(self.games)}-{min(self.games)}{how.get(self.ended_by, '')}"


class Match(Struct, frozen=True):
    """In a best-of-three, each game is one of these, at the same table."""

    number: int
    round: int
    table: int
    first: int
    second: int | None = None
    """None for a bye."""
    battle: str = ""
    arrived: tuple[int, ...] = ()
    """The entrants who have come to the battle."""
    result: Result | None = None
    hash: str = ""
    """The battle's final hash."""
    is_void: bool = False
    """Another pairing has taken its place."""
    is_lost: bool = False
    """It had a battle, which is damaged or could not be opened."""
    is_paired_by_hand: bool = False
    through_by: Breaker | None = None
    """What sent one of them through, if it is a drawn knockout game."""
    game: int | None = None
    """Its number in a best-of-three."""
    follows: int | None = None
    """The match that is the game before it."""
    is_replay: bool = False
    """It is an extra game, for a drawn best-of-three in a knockout."""
    games_entered: tuple[int, int] | None = None
    """Its result was entered for the whole best-of-three, with these games won."""
    overall: Overall | None = None
    """Only the last game has it, once the best-of-three is decided."""

    @property
    def whole_result(self) -> Result | None:
        return self.overall or self.result

    @property
    def through(self) -> int | None:
        return self.whole_result.through if self.whole_result else None

    @property
    def place(self) -> str:
        return f"round {self.round}, table {self.table}" + f", game {self.game}" * bool(self.game)

    @property
    def players(self) -> tuple[int, ...]:
        return (self.first,) if self.second is None else (self.first, self.second)

    @property
    def is_under_way(self) -> bool:
        """Its battle is not yet sealed."""
        return bool(self.battle) and not self.hash

    def entrant_for(self, winner: Winner) -> int | None:
        return {"first": self.first, "second": self.second}.get(winner)

    def opponent(self, entrant: int) -> int | None:
        return self.second if entrant == self.first else self.first


class Round(Struct, frozen=True):
    number: int
    format: Format
    phase: Literal["pairing", "draft", "playing"]
    field: tuple[int | None, ...]
    """Swiss: in the order of their lots. Otherwise: by place in the circle or the bracket."""
    tables: tuple[int | None, ...] = ()
    """The match that now stands at each table. A bracket may have empty ones."""
    best_of: int = 1
    step: int = 0
    """In double elimination, which of the bracket's ties it holds."""

    @property
    def is_knockout(self) -> bool:
        return self.format in KNOCKOUTS


class Feed(Struct, frozen=True):
    """Whoever wins, or loses, an earlier tie."""

    step: int
    table: int
    takes: Literal["winner", "loser"]


class Tie(Struct, frozen=True):
    """A place for a match in a double-elimination bracket. Those of one step make a round."""

    step: int
    table: int
    side: Side
    name: str
    feeds: tuple[Feed, ...]
    """Where its two players come from. The first ties have none."""


class Case(Struct, frozen=True):
    match: int
    dispute: Dispute
    """Its `seat` is that in the battle: 0 for the match's `first`."""
    winner: Winner | None = None
    """The result that its ruling awarded."""
    points: float = 0
    """What its ruling gave to whoever raised it."""


class Standing(Struct, frozen=True):
    rank: int | None
    """None for whoever is disqualified, or has been in no round."""
    entrant: int
    points: float
    wins: int
    draws: int
    losses: int
    byes: int
    tiebreaks: dict[TieBreak, float]
    mu: float
    sigma: float
    side: Side | Literal["out"] | None = None
    """Where they are in a double-elimination bracket."""


class TournamentView(hosting.HostView, frozen=True, kw_only=True, tag="tournament"):
    settings: Settings
    planned_rounds: int
    """Before any cut. It is 0 until the start, and in a knockout."""
    entrants: dict[str, Entrant]
    rounds: dict[str, Round]
    matches: dict[str, Match]
    cases: dict[str, Case]
    standings: list[Standing]
    is_paused: bool
    next: Step | None = None
    """The organiser's next command, once nothing stands in its way."""
    timer: Clocks | None = None
    leader: int | None = None
    """Who wins if the standings become final as they are."""
    is_closing: bool = False
    """It finishes by itself when the timer runs out."""
    bracket: tuple[Tie, ...] = ()
    """Of double elimination, once it is seeded."""
    starts_at: int | None = None
    missed_start: Miss | None = None
    """Why it did not start at the time that was set."""

    @property
    def round(self) -> Round | None:
        return self.rounds.get(str(len(self.rounds)))

    def without_history(self) -> "TournamentView":
        """With only the matches of the last two rounds, of a bracket, and of a dispute."""
        disputed = {case.match for case in self.cases.values()}
        kept = {
            key: match
            for key, match in self.matches.items()
            if match.round >= len(self.rounds) - 1
            or self.rounds[str(match.round)].is_knockout
            or match.number in disputed
        }
        return replace(self, matches=kept)

    def matches_of(self, round: Round | None) -> list[Match]:
        return [self.matches[str(number)] for number in (round.tables if round else ()) if number]

    def match_of(self, entrant: int) -> Match | None:
        """In the latest round."""
        return next((one for one in self.matches_of(self.round) if entrant in one.players), None)

    def games_to(self, match: Match) -> list[Match]:
        """The games of its best-of-three, as far as this one."""
        earlier = self.games_to(self.matches[str(match.follows)]) if match.follows else []
        return [*earlier, match]

    def ties_of(self, round: Round) -> dict[int, Tie]:
        """By table."""
        return {tie.table: tie for tie in self.bracket if tie.step == round.step}
