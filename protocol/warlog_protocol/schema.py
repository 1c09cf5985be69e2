"""What `/schema.json` says: JSON Schemas of the messages, and of each kind of log."""

from functools import cache
from typing import Any

import msgspec

from warlog_engine.decider.contract import AnyDecider
from warlog_engine.registry import BATTLE, CAMPAIGN, POSTGAME, TOURNAMENT, find_decider
from warlog_engine.vocabulary import Json, Refusal, accepted
from warlog_protocol import unions


@cache
def json_schema(games: tuple[str, ...]) -> bytes:
    def of_each_game(kind: str) -> Json:
        found = {game: find_decider(kind, game) for game in games}
        return {game: _of_log(one) for game, one in found.items() if not isinstance(one, Refusal)}

    return msgspec.json.encode(
        {
            "client": msgspec.json.schema(unions.AnyRequest),
            "server": msgspec.json.schema(unions.AnyServerMessage),
            "rulesets": of_each_game(BATTLE),
            "tournament": _of_log(accepted(find_decider(TOURNAMENT, games[0]))),
            "campaigns": of_each_game(CAMPAIGN),
            "postgame": _of_log(accepted(find_decider(POSTGAME, games[0]))),
        }
    )


def _of_log(decider: AnyDecider) -> Json:
    found = {"commands": _any_of(decider.commands.types), "events": _any_of(decider.events.types)}
    facts = getattr(decider, "facts", None)
    return found | {"facts": msgspec.json.schema(facts)} if facts else found


def _any_of(types: dict[str, Any]) -> Json:
    schemas, definitions = msgspec.json.schema_components(
        types.values(), ref_template="#/$defs/{name}"
    )
    return {"anyOf": list(schemas), "$defs": definitions}
