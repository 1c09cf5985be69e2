"""A tournament's state. Only `evolve` changes it."""

from collections import Counter

from msgspec import field

from warlog_engine.contract import Listed
from warlog_engine.decider.deliveries import ReportEnd
from warlog_engine.hosting import state as hosting
from warlog_engine.hosting.roles import ORGANISER
from warlog_engine.terms import Clocks
from warlog_engine.tournament.events import Acted
from warlog_engine.tournament.roster.reader import Person
from warlog_engine.tournament.settings import Settings, Setup
from warlog_engine.tournament.view import Case, Entrant, Match, Miss, Round


class Fixture(hosting.Fixture, kw_only=True):
    lists: tuple[Listed | None, ...]
    """As they were when it was opened."""
    cases: list[int] = field(default_factory=list)
    """For each dispute raised in the battle itself."""
    ending: ReportEnd | None = None
    limit: int = 0
    """Its seconds, if it does not have the round's whole limit."""


class Tournament(hosting.HostState[Entrant, Match, Fixture], kw_only=True):
    setup: Setup
    people: dict[int, Person] = field(default_factory=dict)
    lists: dict[int, Listed] = field(default_factory=dict)
    planned_rounds: int = 0
    is_plan_by_hand: bool = False
    rounds: list[Round] = field(default_factory=list)
    draws: int = 0
    """How many times a round has been drawn, those taken back included."""
    seeds: tuple[int, ...] = ()
    broken_draws: dict[int, int] = field(default_factory=dict)
    """Who went through, by knockout match or its first game. A toss is never made again."""
    cases: dict[int, Case] = field(default_factory=dict)
    judged: int = 0
    """The case that the latest act has ruled on, if any."""
    excused: dict[int, int] = field(default_factory=dict)
    """By entrant: the first round that they sat out while checked in."""
    timer: Clocks | None = None
    is_closing: bool = False
    time_given: Counter[int] = field(default_factory=Counter)
    """Seconds, by the one match that they were given to."""
    missed_start: Miss | None = None
    is_starting: bool = False
    """The set start has come, and the first round is yet to begin."""
    last_act: Acted = Acted(ORGANISER, "")
    last_pause: Acted = Acted(ORGANISER, "")

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    @property
    def round(self) -> Round | None:
        return self.rounds[-1] if self.rounds else None

    @property
    def draft(self) -> Round | None:
        """The latest round, if it has not begun."""
        return self.round if self.round and self.round.phase != "playing" else None

    @property
    def begun(self) -> list[Round]:
        return self.rounds[:-1] if self.draft else self.rounds

    def took_part(self, rounds: list[Round]) -> set[int]:
        """In any of these, which are the first so many."""
        paired = {n for one in rounds for match in self.matches_of(one) for n in match.players}
        return paired | {number for number, at in self.excused.items() if at <= len(rounds)}

    @property
    def ready(self) -> list[int]:
        return [number for number, one in self.entrants.items() if one.status == "ready"]

    def matches_of(self, round: Round | None) -> list[Match]:
        return [self.matches[number] for number in (round.tables if round else ()) if number]

    def games_of(self, match: Match) -> list[Match]:
        """All the games of its best-of-three, in order; or else that match alone."""
        number = self.rounds[match.round - 1].tables[match.table - 1] if match.game else None
        games = [self.matches[number] if number else match]
        while earlier := games[0].follows:
            games.insert(0, self.matches[earlier])
        return games

    @property
    def takes_sign_ups(self) -> bool:
        return self.summary.status == "open"

    def past(self, round: int | None, sheets: frozenset[int] | None) -> dict[int, Match]:
        return {number: one for number, one in self.matches.items() if round in (None, one.round)}

    def seated_in(self, entrant: int) -> list[int]:
        return [match.number] if (match := self.match_of(entrant)) else []

    def match_of(self, entrant: int | None) -> Match | None:
        """In the latest round."""
        return next((one for one in self.matches_of(self.round) if entrant in one.players), None)

    def name(self, entrant: int) -> str:
        return self.entrants[entrant].name
