"""Standings and matches as rows, for a spreadsheet or a script."""

from collections.abc import Callable

from msgspec import json

from warlog_engine.text import spreadsheets
from warlog_engine.tournament.view import BY_HAND, Match, TournamentView
from warlog_engine.vocabulary import Json

_STANDINGS = ("rank", "name", "club", "status", "points", "wins", "draws", "losses", "byes")
_MATCHES = (
    *("match", "round", "table", "first", "second", "winner", "first_score", "second_score"),
    *("played", "source", "by_hand", "reason", "through", "battle", "hash"),
)
_SERIES = ("game", "match_winner", "first_games", "second_games", "ended_by")


def standings(view: TournamentView) -> list[Json]:
    rows, has_sit_outs = [], any(one.sit_outs for one in view.entrants.values())
    for one in view.standings:
        entrant = view.entrants[str(one.entrant)]
        values = (one.rank, entrant.name, entrant.club, entrant.status, one.points)
        record = (one.wins, one.draws, one.losses, one.byes)
        rest: Json = {"mu": one.mu, "sigma": one.sigma, "army": entrant.army}
        if has_sit_outs:
            rest["sits_out"] = "; ".join(
                f"round {leave.round}" + " as a draw" * leave.as_draw for leave in entrant.sit_outs
            )
        rows.append(
            {
                **dict(zip(_STANDINGS, values + record, strict=True)),
                **dict[str, float](one.tiebreaks.items()),
                **rest,
            }
        )
    return rows


def _series(game: Match) -> Json:
    """Its last game has the result of a best-of-three."""
    overall = game.overall
    told = (overall.winner, *overall.games, overall.ended_by) if overall else (None,) * 4
    return dict(zip(_SERIES, (game.game, *told), strict=True))


def matches(view: TournamentView) -> list[Json]:
    rows, has_series = [], any(round.best_of > 1 for round in view.rounds.values())
    ties = {round.number: view.ties_of(round) for round in view.rounds.values()}
    for match in sorted(view.matches.values(), key=lambda one: (one.round, one.table, one.number)):
        if match.is_void:
            continue
        told: tuple[object, ...] = (None,) * 8
        if (result := match.result) is not None:
            how = (result.is_played, result.source, result.source in BY_HAND, result.reason)
            told = (result.winner, *result.scores, *how, view.name(match.through))
        who = (view.name(match.first), view.name(match.second))
        values = (match.number, match.round, match.table, *who, *told, match.battle, match.hash)
        row: Json = dict(zip(_MATCHES, values, strict=True))
        if view.bracket:
            tie = ties[match.round].get(match.table)
            row |= {"bracket": tie and tie.side, "stage": tie and tie.name}
        rows.append(row | _series(match) if has_series else row)
    return rows


def whole(view: TournamentView) -> Json:
    return {
        "title": view.title,
        "ruleset": view.ruleset,
        "status": view.status,
        "winner": view.name(view.outcome.winner if view.outcome else None) or None,
        "standings": standings(view),
        "matches": matches(view),
    }


def _as_csv(rows: list[Json], header: tuple[str, ...]) -> bytes:
    return spreadsheets.as_csv(rows[0] if rows else header, (row.values() for row in rows))


EXPORTS: dict[str, Callable[[TournamentView], bytes]] = {
    "standings.csv": lambda view: _as_csv(standings(view), _STANDINGS),
    "matches.csv": lambda view: _as_csv(matches(view), _MATCHES),
    "results.json": lambda view: json.format(json.encode(whole(view))) + b"\n",
}
