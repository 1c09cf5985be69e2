"""Admitting entrants' names. It turns on the Unicode tables, so `decide` may not use it."""

from typing import TypeVar

from msgspec.structs import replace

from warlog_engine.hosting.commands import SignUp
from warlog_engine.text.names import name_fault, same
from warlog_engine.text.placeholders import as_typed
from warlog_engine.text.strings import MAX_NAME, quoted
from warlog_engine.tournament import commands
from warlog_engine.tournament.roster.reader import Person
from warlog_engine.tournament.state import Tournament
from warlog_engine.vocabulary import Refused

Naming = SignUp | commands.Enter | commands.Amend
Named = TypeVar("Named", bound=SignUp | Person | commands.Amend)


def admit(state: Tournament, command: Naming) -> Naming:
    own = command.entrant if isinstance(command, commands.Amend) else None
    taken = {same(as_typed(one.name)) for one in state.entrants.values() if one.number != own}
    if isinstance(command, commands.Enter):
        return replace(command, people=_newcomers(command.people, taken))
    named = _trimmed(command)
    if named.name is not None and same(named.name) in taken:
        raise _name_taken(named.name)
    entrant = state.entrants.get(own or 0)
    if isinstance(named, commands.Amend) and entrant and named.club == as_typed(entrant.club):
        # A new placeholder would pass for another club, and have the round drawn again.
        return replace(named, club=None)
    return named


def _newcomers(people: list[Person], taken: set[str]) -> list[Person]:
    listed: dict[str, Person] = {}
    for person in map(_trimmed, people):
        if listed.setdefault(same(person.name), person) is not person:
            raise _name_taken(person.name)
    if newcomers := [person for name, person in listed.items() if name not in taken]:
        return newcomers
    if len(people) == 1:
        raise _name_taken(people[0].name)
    raise Refused("name_taken", "Everyone named is already entered.")


def _trimmed(named: Named) -> Named:
    name, club = named.name, named.club
    if name is not None and (fault := name_fault(f"name {quoted(name)}", name, MAX_NAME)):
        raise Refused("bad_text", fault)
    if club and (fault := name_fault(f"club {quoted(club)}", club, MAX_NAME)):
        raise Refused("bad_text", fault)
    return replace(named, name=name and name.strip(), club=club and club.strip())


def _name_taken(name: str) -> Refused:
    return Refused(
        "name_taken", f"Someone is already entered as {quoted(name)}; tell the two apart."
    )
