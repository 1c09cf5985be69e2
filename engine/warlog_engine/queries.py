"""Questions that a ruleset answers without a battle."""

from collections.abc import Callable, Mapping

from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Json, Refusal

Queries = Mapping[str, Callable[[Json], Json | Refusal]]


def answer(queries: Queries, name: str, arguments: Json) -> Json | Refusal:
    if name not in queries:
        return Refusal(
            "unknown_query", f"There is no query {quoted(name)}; try {', '.join(queries)}."
        )
    return queries[name](arguments)
