"""Questions that a ruleset answers without a battle."""

from collections.abc import Callable, Mapping

from warlog_engine.files.datafiles import find
from warlog_engine.vocabulary import Json, Refusal, accepted, refusing

Queries = Mapping[str, Callable[[Json], Json | Refusal]]


@refusing
def answer(queries: Queries, name: str, arguments: Json) -> Json | Refusal:
    """A query may return its refusal, or raise it."""
    return accepted(find("query", name, queries))(arguments)
