"""Changing one stat in a setup. It knows no game: a stat is a field of anything with a name."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert, to_builtins
from msgspec.structs import asdict, replace

from warlog_engine.registry import rulesets
from warlog_engine.text.names import Index, key
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Json, Refused

Place = tuple[str | int, ...]


def _parts(node: object) -> dict[Any, Any]:
    if isinstance(node, Struct):
        return asdict(node)
    if isinstance(node, list | tuple):
        return dict(enumerate(node))
    return node if isinstance(node, dict) else {}


def _named(node: object, place: Place = ()) -> Iterator[tuple[Place, list[str], object]]:
    """Everything that has fields, with its name, its id, and what it is filed under."""
    for field, part in _parts(node).items():
        if isinstance(part, Struct | dict):
            names = (*map(_parts(part).get, ("name", "id")), field)
            yield (*place, field), [name for name in names if isinstance(name, str)], part
        yield from _named(part, (*place, field))


def _below(node: object, path: list[str]) -> Place | None:
    if not path:
        return ()
    for field, part in _parts(node).items():
        if key(str(field)) == key(path[0]) and (rest := _below(part, path[1:])) is not None:
            return (field, *rest)
    return None


def _numbers(node: object) -> Iterator[str]:
    for field, part in _parts(node).items():
        if isinstance(part, int):
            yield str(field)
        else:
            yield from (f"{field}.{rest}" for rest in _numbers(part))


def _put(node: Any, place: Place, value: object) -> object:
    if not place:
        return value
    changed = {place[0]: _put(_parts(node)[place[0]], place[1:], value)}
    if isinstance(node, Struct):
        return replace(node, **{str(field): part for field, part in changed.items()})
    return node | changed if isinstance(node, dict) else list((_parts(node) | changed).values())


def _typed(ruleset: str, setup: Json) -> object:
    """So that it has the fields that are left out of JSON while they have their defaults."""
    return convert(setup, getattr(rulesets()[ruleset], "setup_type", Json))


def _readings(stat: str) -> Iterator[tuple[str, list[str]]]:
    """A name may have dots of its own."""
    words = stat.split(".")
    return ((".".join(words[:cut]), words[cut:]) for cut in range(1, len(words)))


def with_stat(ruleset: str, setup: Json, stat: str, value: object) -> Json | None:
    """With THING.FIELD set in every such thing. None if it has none."""
    typed, readings = _typed(ruleset, setup), list(_readings(stat))
    places = [
        (*place, *below)
        for place, names, node in _named(typed)
        for thing, path in readings
        if key(thing) in map(key, names) and (below := _below(node, path)) is not None
    ]
    for place in places:
        typed = _put(typed, place, value)
    changed: Json = to_builtins(typed)
    return changed if places else None


def unknown_stat(ruleset: str, setups: list[Json], stat: str) -> Refused:
    things = [one for setup in setups for one in _named(_typed(ruleset, setup)) if one[1]]
    for thing, path in _readings(stat):
        if nodes := [node for _, names, node in things if key(thing) in map(key, names)]:
            known = [*dict.fromkeys(name for node in nodes for name in _numbers(node))][:16]
            hint = f"; try {', '.join(known)}" if known else ""
            return Refused("bad_setup", f"{thing} has no stat {quoted('.'.join(path))}{hint}.")
    thing = stat.partition(".")[0]
    near = Index("", {names[0]: names for _, names, _ in things}).nearest(thing, 0.75)
    hint = f"Did you mean {near}?" if near else "Name an army that has it."
    return Refused("bad_setup", f"Nothing in this battle is called {quoted(thing)}. {hint}")
