"""Trying a roster before it is entered."""

from collections.abc import Callable
from functools import partial

from msgspec import to_builtins

from warlog_engine.queries import Queries
from warlog_engine.text.names import same
from warlog_engine.tournament.roster import reader
from warlog_engine.tournament.roster.layout import NO_LAYOUT, Layout
from warlog_engine.vocabulary import Data, Json, accepted, parse


class RosterQuery(Data, frozen=True):
    text: str
    layout: Layout = NO_LAYOUT
    entered: tuple[str, ...] = ()
    """The names that a tournament has already."""


def _roster(read: Callable[[str, Layout], object], arguments: Json) -> Json:
    asked = accepted(parse(arguments, RosterQuery, "roster query"))
    found = accepted(read(asked.text, asked.layout))
    if isinstance(found, reader.Preview) and found.read:
        taken = set(map(same, asked.entered))
        found.passed_over = [one.name for one in found.read.people if same(one.name) in taken]
    return dict(to_builtins(found))


QUERIES: Queries = {
    "roster": partial(_roster, reader.read),
    "roster_preview": partial(_roster, reader.preview),
}
