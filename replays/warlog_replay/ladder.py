"""Which battles count on a ladder, and the ratings that follow."""

from bisect import insort
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.registry import BATTLE
from warlog_engine.table.endings import NO_RESULT
from warlog_replay.folding import read_opening
from warlog_replay.players import PlayerTally
from warlog_replay.pledges import Pledges, PledgeState
from warlog_replay.records import Entry, chained, convert

if TYPE_CHECKING:
    from openskill.models import PlackettLuce

_MU, _SIGMA, _BETA, _TAU = 25.0, 25 / 3, 25 / 6, 25 / 300
"""openskill's defaults, spelt out so that no later version of it changes a ladder."""
_FIRST_RATING, _POINTS = 1000, 40
_DISQUALIFYING = {
    "unsigned": "a seat had no key",
    "key_changed": "a seat's key was changed without its consent",
    "reseated": "a seat changed hands",
}


class _Seated(Struct, frozen=True):
    """These two take any other field, so that a later revision's events can be read."""

    seat: int
    guest: str


class _Ended(Struct, frozen=True):
    reason: str
    winner: int | None = None


class Result(Struct, frozen=True, order=True):
    """A battle that counts. Results sort in the order in which they are rated."""

    ended: int
    battle: str
    hash: str
    ruleset: str
    guests: tuple[str, str]
    winner: int | None
    """A seat, or None for a draw."""


class Standing(Struct, frozen=True):
    guest: str
    name: str = ""
    rank: int | None = None
    """None, with no name, for a player who is banned or erased."""
    rating: int = _FIRST_RATING
    change: int = 0
    """What their latest battle did to it."""
    mu: float = _MU
    sigma: float = _SIGMA
    won: int = 0
    drawn: int = 0
    lost: int = 0

    @property
    def battles(self) -> int:
        return self.won + self.drawn + self.lost


def rating_of(mu: float, sigma: float) -> float:
    """openskill's ordinal, which a player very likely deserves, on a scale of whole numbers."""
    return _FIRST_RATING + _POINTS * (mu - 3 * sigma)


def in_order(standings: Iterable[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda one: (-one.rating, -one.battles, one.guest))


def result_of(entries: Sequence[Entry]) -> Result | str:
    """That of a whole log, or why it does not count. It needs no ruleset."""
    records = chained(entries)
    _, record = next(records)
    opening, _ = read_opening(record)
    terms = opening.setup.get("terms") if opening.decider == BATTLE else None
    if not (isinstance(terms, dict) and terms.get("rated")):
        return "the queue did not pair it"
    if terms.get("witness") != "required":
        return "its rolls did not wait for their witnesses"
    pledges = Pledges(PledgeState(opening.log, opening.format), 0, entries[0].hash)
    tally, guests, ended = PlayerTally(lambda _: False), dict[int, str](), None
    for entry, record in records:
        tally.add(record, pledges.add(record, entry.hash))
        for event in record.events:
            if event.get("type") == "seated":
                seated = convert(event, _Seated, record.number)
                guests[seated.seat] = seated.guest
            elif event.get("type") == "ended":
                ended = convert(event, _Ended, record.number)
    if ended is None or ended.reason in NO_RESULT:
        return "it has no result"
    if guests.keys() != {0, 1}:
        return "it was not between two guests"
    for caveat in tally.caveats:
        if caveat.kind in _DISQUALIFYING:
            return f"{_DISQUALIFYING[caveat.kind]} at record {caveat.record}"
    about = (opening.log, entries[-1].hash.hex(), opening.ruleset)
    return Result(record.time, *about, (guests[0], guests[1]), ended.winner)


@cache
def _model() -> "PlackettLuce":
    from openskill.models import PlackettLuce  # slow to import, and seldom needed

    return PlackettLuce(_MU, _SIGMA, _BETA, tau=_TAU)


class Ladder:
    """One game's. Its ratings depend on its results, and not on the order in which they came."""

    def __init__(self) -> None:
        self.results: list[Result] = []
        self.standings: dict[str, Standing] = {}
        self._latest: dict[str, Result] = {}

    def add_all(self, results: Iterable[Result]) -> None:
        new = sorted(results)
        for result in new:
            insort(self.results, result)
        if any(self._latest.get(guest, one) > one for one in new for guest in one.guests):
            new, self.standings = self.results, {}
        for result in new:
            self._rate(result)

    def _rate(self, result: Result) -> None:
        before = [self.standings.get(guest) or Standing(guest) for guest in result.guests]
        teams = [[_model().rating(one.mu, one.sigma)] for one in before]
        lost = [result.winner not in (None, seat) for seat in (0, 1)]
        after = _model().rate(teams, ranks=[*map(float, lost)])
        for seat, (old, (new,)) in enumerate(zip(before, after, strict=True)):
            rating = round(rating_of(new.mu, new.sigma))
            self._latest[old.guest] = result
            self.standings[old.guest] = replace(
                old,
                rating=rating,
                change=rating - old.rating,
                mu=new.mu,
                sigma=new.sigma,
                won=old.won + (result.winner == seat),
                drawn=old.drawn + (result.winner is None),
                lost=old.lost + lost[seat],
            )
