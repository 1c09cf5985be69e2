"""Points, tie-breaks and ranks (docs/tournaments.md)."""

from collections.abc import Callable
from itertools import groupby

from msgspec import Struct, field

from warlog_engine.tournament import ratings
from warlog_engine.tournament.settings import Points, TieBreak
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import Match, Result, Round, Standing

LIVE_ENTRANTS = 128
"""With more, standings wait for a round's last result: each change goes whole to every follower."""


class Game(Struct, frozen=True):
    """One result, from one side."""

    opponent: int | None
    """None unless it was played."""
    share: float
    """1 for a win, a half for a draw."""
    points: float
    margin: int
    is_bye: bool


class Card(Struct):
    games: list[Game] = field(default_factory=list)
    rounds: int = 0
    """How many they were paired in, with a result or not."""
    last_round: int = 0

    @property
    def points(self) -> float:
        return sum(game.points for game in self.games)


def _game(match: Match, result: Result, entrant: int, points: Points) -> Game:
    is_first = entrant == match.first
    if result.source == "bye":
        earned = points.for_bye
        share = 1 if earned >= points.win else 0.5 if earned > points.loss else 0
        return Game(None, share, earned, 0, True)
    if result.winner == "draw":
        share, earned = 0.5, points.draw
    elif result.winner == ("first" if is_first else "second"):
        share, earned = 1, points.win
    else:
        share, earned = 0, points.loss if result.is_played else 0
    margin = (result.scores[0] - result.scores[1]) * (1 if is_first else -1)
    return Game(match.opponent(entrant) if result.is_played else None, share, earned, margin, False)


def _whole_rounds(state: Tournament) -> int:
    return len(state.rounds) - any(one.result is None for one in state.matches_of(state.round))


def counted_rounds(state: Tournament) -> list[Round]:
    is_live = len(state.entrants) <= LIVE_ENTRANTS
    return state.rounds if is_live else state.rounds[: _whole_rounds(state)]


def _scoring_rounds(state: Tournament) -> int:
    """Those that have begun. A cut's rounds give no points."""
    format = state.settings.format
    return sum(one.phase == "playing" and one.format == format for one in counted_rounds(state))


def score_cards(state: Tournament) -> dict[int, Card]:
    cards, rounds = {number: Card() for number in state.entrants}, _scoring_rounds(state)
    for match in state.matches.values():
        for entrant in match.players if match.round <= rounds and not match.is_void else ():
            card = cards[entrant]
            card.rounds += 1
            card.last_round = match.round
            if match.result is not None:
                card.games.append(_game(match, match.result, entrant, state.settings.points))
    return cards


class Table:
    """The order that points and tie-breaks give, before any knockout."""

    def __init__(self, state: Tournament) -> None:
        settings, self._rounds = state.settings, _scoring_rounds(state)
        self.cards = cards = score_cards(state)
        self.points = {n: card.points + state.entrants[n].adjustment for n, card in cards.items()}
        # Or whoever had met a player that then left would suffer for it.
        self._strength = {
            number: card.points + settings.points.draw * (self._rounds - card.last_round)
            for number, card in cards.items()
        }
        self.tiebreaks: dict[int, dict[TieBreak, float]] = {number: {} for number in cards}
        self.groups = [list(cards)]
        """Best first. Those in one group are tied."""
        self._split(lambda number: cards[number].rounds > 0)
        if settings.format != "knockout":
            self._split(self.points.__getitem__)
            for name in settings.tiebreaks:
                self._break_ties(name)

    def _split(self, value: Callable[[int], float]) -> None:
        self.groups = [
            list(tied)
            for group in self.groups
            for _, tied in groupby(sorted(group, key=value, reverse=True), value)
        ]

    def _break_ties(self, name: TieBreak) -> None:
        values: dict[int, float] = {}
        for group in self.groups:
            if name == "head_to_head":
                values |= self._head_to_head(group)
            else:
                values |= {number: self._value(name, self.cards[number]) for number in group}
        for number, value in values.items():
            self.tiebreaks[number][name] = value
        self._split(values.__getitem__)

    def _value(self, name: TieBreak, card: Card) -> float:
        if name == "margin":
            return sum(game.margin for game in card.games)
        # A round that was not played counts as one against someone with the player's own points.
        own = card.points
        faced = [self._strength[game.opponent] if game.opponent else own for game in card.games]
        if name == "buchholz":
            return sum(faced) + own * (self._rounds - card.rounds)
        return sum(game.share * one for game, one in zip(card.games, faced, strict=True))

    def _head_to_head(self, group: list[int]) -> dict[int, float]:
        """It counts only if all of those still tied have played one another."""
        tied = set(group)
        games = {n: [game for game in self.cards[n].games if game.opponent in tied] for n in group}
        have_met = all(len({game.opponent for game in games[n]}) == len(group) - 1 for n in group)
        return {n: sum(game.points for game in games[n]) if have_met else 0 for n in group}

    def by_knockout(self, state: Tournament) -> None:
        """Whoever went further comes first. To win and then leave is to go half a round on."""
        reach = dict.fromkeys(self.cards, 0.0)
        for round in counted_rounds(state):
            for match in state.matches_of(round) if round.format == "knockout" else ():
                for entrant in match.players:
                    is_through = match.result is not None and match.result.through == entrant
                    is_staying = state.entrants[entrant].status == "ready"
                    reach[entrant] = round.number + is_through * (1 if is_staying else 0.5)
        places = {number: place for place, group in enumerate(self.groups) for number in group}
        self.groups = [list(self.cards)]
        self._split(reach.__getitem__)
        self._split(lambda number: -places[number])


def ranked(state: Tournament) -> Table:
    table = Table(state)
    table.by_knockout(state)
    return table


def _rated_games(state: Tournament) -> tuple[tuple[ratings.Game, ...], ...]:
    """By whole rounds, so that ratings are worked out once a round."""
    rounds: list[list[ratings.Game]] = [[] for _ in range(_whole_rounds(state))]
    for match in state.matches.values():
        result = match.result
        if result is None or not result.is_played or result.winner == "neither":
            continue
        if match.second is not None and match.round <= len(rounds):
            one, other = match.players[:: -1 if result.winner == "second" else 1]
            rounds[match.round - 1].append((one, other, result.winner == "draw"))
    return tuple(tuple(games) for games in rounds if games)


def standings(state: Tournament) -> list[Standing]:
    if len(state.entrants) > LIVE_ENTRANTS and state.summary.status == "open":
        return []
    table, rows = ranked(state), list[Standing]()
    brought = tuple((person.mu, person.sigma) for person in state.people.values())
    rated = ratings.ratings(brought, _rated_games(state)) if brought else []
    for group in table.groups:
        rank = len(rows) + 1
        for number in group:
            games = table.cards[number].games
            shares = [game.share for game in games if not game.is_bye]
            record = (shares.count(1), shares.count(0.5), shares.count(0), len(games) - len(shares))
            points, tiebreaks = table.points[number], table.tiebreaks[number]
            rows.append(Standing(rank, number, points, *record, tiebreaks, *rated[number - 1]))
    return rows
