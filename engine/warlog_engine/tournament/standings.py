"""Points and ranks (docs/organisers/standings.md). Each tie-break is in `tiebreaks.py`."""

from collections.abc import Callable
from itertools import groupby

from msgspec.structs import replace

from warlog_engine.tournament import brackets, ratings
from warlog_engine.tournament.settings import to_win
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.tiebreaks import TIEBREAKS, Cards, Game, ScoreCard, TieBreak
from warlog_engine.tournament.view import Leave, Match, Overall, Result, Round, Standing

LIVE_ENTRANTS = 128
"""With more, standings wait for a round's last result: each change goes whole to every follower."""


def _sat_out(state: Tournament, leave: Leave, opponent: int | None = None) -> Game:
    earned = state.settings.points.draw * leave.as_draw
    return Game(opponent, 0.5 * leave.as_draw, earned, 0, "sit_out")


def _game(state: Tournament, match: Match, result: Result, entrant: int) -> Game:
    points, is_original = state.settings.points, state.setup.ranking == 1
    # A bye is worth the games that it takes to win a match.
    needed = to_win(state.rounds[match.round - 1].best_of)
    if result.source == "bye":
        earned = points.for_bye
        share = 1 if earned >= points.win else 0.5 if earned > points.loss else 0
        return Game(None, share, earned, 0, "bye", needed * (share == 1))
    all_meet = state.settings.format == "round_robin" and not is_original
    opponent = match.opponent(entrant) if result.is_played or all_meet else None
    if result.source == "sit_out" and (leave := state.entrants[entrant].sit_out(match.round)):
        return _sat_out(state, leave, opponent)
    if result.winner == "draw":
        share, earned = 0.5, points.draw
    elif match.entrant_for(result.winner) == entrant:
        share, earned = 1, points.win
    else:
        share, earned = 0, points.loss if result.is_played else 0
    sign = 1 if entrant == match.first else -1
    margin = 0 if result.is_overturned and not is_original else result.scores[0] - result.scores[1]
    won = (int(result.winner == "first"), int(result.winner == "second"))
    first, second = result.games if isinstance(result, Overall) else won
    return Game(opponent, share, earned, sign * margin, lead=sign * (first - second))


def _whole_rounds(state: Tournament) -> int:
    return len(state.rounds) - any(one.result is None for one in state.matches_of(state.round))


def counted_rounds(state: Tournament) -> list[Round]:
    is_live = len(state.entrants) <= LIVE_ENTRANTS
    return state.begun if is_live else state.begun[: _whole_rounds(state)]


def _scoring_rounds(state: Tournament) -> int:
    """A cut's rounds give no points."""
    return sum(one.format == state.settings.format for one in counted_rounds(state))


def score_cards(state: Tournament) -> Cards:
    cards, rounds = {number: ScoreCard() for number in state.entrants}, _scoring_rounds(state)
    last_round = dict.fromkeys(cards, 0)
    for match in state.matches.values():
        if match.round > rounds or match.is_void or state.games_of(match)[-1] is not match:
            continue
        for entrant in match.players:
            cards[entrant].rounds += 1
            last_round[entrant] = match.round
            if (result := match.whole_result) is not None:
                cards[entrant].games.append(_game(state, match, result, entrant))
    for number, card in cards.items():
        # Each round since their last counts as a draw, or their opponents would suffer for it.
        card.strength = card.points + state.settings.points.draw * (rounds - last_round[number])
        # In a round robin, whoever sits out has a match all the same.
        for leave in state.entrants[number].sit_outs if state.settings.format == "swiss" else ():
            if leave.round <= rounds:
                card.rounds += 1
                card.games.append(game := _sat_out(state, leave))
                card.strength += game.points * (leave.round <= last_round[number])
        card.missed = rounds - card.rounds
    return cards


class Ranking:
    """The order that points and tie-breaks give, before any knockout."""

    def __init__(self, state: Tournament) -> None:
        settings = state.settings
        self.cards = cards = score_cards(state)
        self.points = {n: card.points + state.entrants[n].adjustment for n, card in cards.items()}
        self.tiebreaks: dict[int, dict[TieBreak, float]] = {number: {} for number in cards}
        self.groups = [list(cards)]
        """Best first. Those in one group are tied."""
        self.is_vacant = False
        """A knockout has ended with nobody left to be first."""
        self.progress: dict[int, brackets.Progress] = {}
        """In double elimination."""
        took_part = state.took_part(counted_rounds(state))
        self._ranked = {
            number
            for number, one in state.entrants.items()
            if one.status != "disqualified" and (number in took_part or state.setup.ranking == 1)
        }
        self._split(self._ranked.__contains__)
        self._split(lambda number: cards[number].rounds > 0)
        if not settings.is_knockout:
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
        for group in self.groups:
            for number, value in zip(group, TIEBREAKS[name].values(self.cards, group), strict=True):
                self.tiebreaks[number][name] = value
        self._split(lambda number: self.tiebreaks[number][name])

    def _single_reach(self, state: Tournament, rounds: list[Round]) -> dict[int, float]:
        """To win and then leave is to go half a round on."""
        reach = dict[int, float]()
        for round in rounds:
            for match in state.matches_of(round):
                for entrant in match.players:
                    onward = 1 if state.entrants[entrant].status == "ready" else 0.5
                    reach[entrant] = round.number + onward * (match.through == entrant)
        if reach and state.setup.ranking > 1:
            last, best = rounds[-1], max(reach.values())
            is_whole = all(match.result for match in state.matches_of(last))
            is_won = best > last.number and [*reach.values()].count(best) == 1
            self.is_vacant = is_whole and not is_won and best < last.number + 1
        return reach

    def _double_reach(self, state: Tournament, rounds: list[Round]) -> dict[int, float]:
        """Whoever can still win comes first, and of two such who are level, the unbeaten one."""
        self.progress = progress = brackets.progress(state, rounds)
        left = [number for number, one in progress.items() if one.side != "out"]
        staying = [n for n in left if state.entrants[n].status == "ready" or len(left) == 1]
        self.is_vacant = not staying
        reach = {number: float(one.reach) for number, one in progress.items()}
        lead = max(reach.values())
        return reach | {n: lead + reach[n] + progress[n].is_unbeaten / 2 for n in staying}

    def by_knockout(self, state: Tournament) -> None:
        """Whoever went further comes first."""
        rounds = [one for one in counted_rounds(state) if one.is_knockout]
        measure = self._double_reach if rounds and rounds[0].step else self._single_reach
        reach = dict.fromkeys(self.cards, 0.0) | measure(state, rounds)
        places = {number: place for place, group in enumerate(self.groups) for number in group}
        if self.is_vacant:
            best = max(reach.values())
            places |= {number: 0 for number in reach if reach[number] == best}
        self.groups = [list(self.cards)]
        self._split(self._ranked.__contains__)
        self._split(reach.__getitem__)
        self._split(lambda number: -places[number])

    @property
    def ranks(self) -> dict[int, int]:
        """Of those who have one."""
        ranks, rank = dict[int, int](), int(self.is_vacant)
        for group in self.groups:
            rank = max(rank, len(ranks)) + 1
            ranks |= {number: rank for number in group if number in self._ranked}
        return ranks


def ranked(state: Tournament) -> Ranking:
    table = Ranking(state)
    table.by_knockout(state)
    return table


def firsts(state: Tournament) -> list[int]:
    """Those who are ranked first. Only one who is alone there wins."""
    return [n for n, rank in ranked(state).ranks.items() if rank == 1] if state.begun else []


def leader(state: Tournament) -> int | None:
    return found[0] if len(found := firsts(state)) == 1 else None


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
    ranks = table.ranks
    for number in (number for group in table.groups for number in group):
        games = table.cards[number].games
        shares = [game.share for game in games if game.kind == "game"]
        byes = sum(game.kind == "bye" for game in games)
        record = (table.points[number], shares.count(1), shares.count(0.5), shares.count(0), byes)
        tiebreaks, rating = table.tiebreaks[number], rated[number - 1]
        row = Standing(ranks.get(number), number, *record, tiebreaks, *rating)
        if table.progress:
            own = table.progress.get(number)
            row = replace(row, side=own.side if own else "out")
        rows.append(row)
    return rows
