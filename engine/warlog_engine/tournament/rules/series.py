"""Best of three: whether a match's games have decided it, and how."""

from collections import Counter
from collections.abc import Sequence

from warlog_engine.tournament.settings import to_win
from warlog_engine.tournament.view import Ending, Match, Overall, Winner


def decision(
    games: Sequence[Match], best_of: int, *, may_go_on: bool
) -> tuple[Match, Overall] | None:
    """The first game after which the match is over, and its result then."""
    wins, scores = Counter[int | None](), Counter[int]()
    is_played = has_draw = False
    for count, game in enumerate(games, 1):
        if (result := game.result) is None:
            break
        winner = game.entrant_for(result.winner)
        wins[winner] += 1
        is_played, has_draw = is_played or result.is_played, has_draw or result.winner == "draw"
        if not result.is_overturned:
            scores.update(dict(zip(game.players, result.scores, strict=True)))
        if game.games_entered:
            wins = Counter(dict(zip(game.players, game.games_entered, strict=True)))
        elif not result.is_played:
            wins[winner] = to_win(best_of)
        first, second = wins[game.first], wins[game.second]
        is_last, is_replayed = count == len(games), any(g.is_replay for g in games[count:][:1])
        ending: Ending
        won: Winner = "first" if first > second else "second"
        if first == second:
            won = "draw" if first or has_draw else "neither"
        if game.games_entered or not result.is_played:
            ending, won = "hand" if game.games_entered else "forfeit", result.winner
        elif game.is_replay or count >= best_of or abs(first - second) > best_of - count:
            ending = "games"
        elif is_replayed or (is_last and not may_go_on):
            ending = "time"
        else:
            continue
        if not (won == "draw" and is_replayed):
            totals = (scores[game.first], scores[game.players[1]])
            told = (won, result.source, is_played, totals, result.reason)
            return game, Overall(*told, games=(first, second), ended_by=ending)
    return None
