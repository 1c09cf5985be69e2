"""Finding entrants, and a tournament's matches and winners, by what people call them."""

from typing import get_args

from warlog_engine.hosting.view import HostView
from warlog_engine.text.names import Index, same
from warlog_engine.text.strings import folded
from warlog_engine.tournament.view import Case, Match, Round, TournamentView, Winner
from warlog_engine.vocabulary import Refused


def entrant(view: HostView, typed: object) -> int:
    """By name, whatever its case or accents, or else by number."""
    names = {one.number: one.name for one in view.entrants.values()}
    wanted = " ".join(str(typed).split())
    for spelling in () if isinstance(typed, int) else (same, folded):
        found = [number for number, name in names.items() if spelling(name) == spelling(wanted)]
        if len(found) == 1:
            return found[0]
    if wanted in view.entrants:
        return int(wanted)
    index = Index("entrant", {number: (name,) for number, name in names.items()}, "overview")
    raise Refused("unknown_entrant", index.complaint(wanted))


def round(view: TournamentView, number: int | None) -> Round:
    """With no number, the latest."""
    found = view.round if number is None else view.rounds.get(str(number))
    if found is None:
        told = f"The latest round is {len(view.rounds)}." if view.rounds else "No round is drawn."
        raise Refused("unknown_round", told)
    return found


def match(
    view: TournamentView, table: int, round_number: int | None, game: int | None = None
) -> Match:
    """Of a best-of-three, the latest game unless another is named."""
    chosen = round(view, round_number)
    for one in view.matches_of(chosen):
        if one.table == table:
            games = view.games_to(one)
            if game is not None and not 1 <= game <= len(games):
                raise Refused("unknown_match", f"Table {table} has had no game {game}.")
            return games[game - 1] if game else one
    raise Refused("unknown_match", f"Round {chosen.number} has no table {table}.")


def winner(view: TournamentView, of: Match, typed: str) -> Winner:
    """A player's name, or one of the words for a result."""
    words: tuple[Winner, ...] = get_args(Winner)
    for word in words:
        if typed.strip().lower() == word:
            return word
    names = [folded(view.name(one)) for one in of.players]
    if names.count(wanted := folded(" ".join(typed.split()))) != 1:
        choices = ", ".join([*map(view.name, of.players), *words])
        raise Refused("unknown_entrant", f"The winner at table {of.table} is one of: {choices}.")
    return words[names.index(wanted)]


def case(view: TournamentView, number: int) -> Case:
    if (found := view.cases.get(str(number))) is None:
        raise Refused("unknown_case", f"There is no dispute {number}, of {len(view.cases)} so far.")
    return found
