"""Finding a tournament's entrants, matches and winners by what people call them."""

from difflib import get_close_matches
from typing import get_args

from warlog_client.errors import Refused
from warlog_engine.text import folded, quoted
from warlog_engine.tournament.view import Case, Match, Round, TournamentView, Winner


def entrant(view: TournamentView, typed: str) -> int:
    """By name, whatever its case or accents, or else by number."""
    everyone, wanted = view.entrants.values(), " ".join(typed.split())
    for spelling in (str.casefold, folded):
        found = [one for one in everyone if spelling(one.name) == spelling(wanted)]
        if len(found) == 1:
            return found[0].number
    if wanted in view.entrants:
        return int(wanted)
    near = get_close_matches(wanted, [one.name for one in everyone], 1)
    hint = f" Did you mean {near[0]}?" if near else ""
    raise Refused("unknown_entrant", f"There is no entrant {quoted(typed)}.{hint}")


def round(view: TournamentView, number: int | None) -> Round:
    """With no number, the latest."""
    found = view.round if number is None else view.rounds.get(str(number))
    if found is None:
        told = f"The latest round is {len(view.rounds)}." if view.rounds else "No round is drawn."
        raise Refused("unknown_round", told)
    return found


def match(view: TournamentView, table: int, round_number: int | None) -> Match:
    chosen = round(view, round_number)
    for one in view.matches_of(chosen):
        if one.table == table:
            return one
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
