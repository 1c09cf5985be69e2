"""Armies from a player's list, or from the examples that ship with the game."""

from functools import cache
from importlib.resources import files

from msgspec import json, to_builtins

from warlog_engine.damn.catalogue import Catalogue
from warlog_engine.damn.lists import checking, reading
from warlog_engine.damn.lists.checking import Checked
from warlog_engine.damn.model.commands import BringList, PickSquad
from warlog_engine.damn.model.pack import PackList
from warlog_engine.damn.model.profiles import SIZES, Army, size_for
from warlog_engine.files.datafiles import find
from warlog_engine.packs import is_packs
from warlog_engine.text.names import Index
from warlog_engine.text.strings import counted
from warlog_engine.vocabulary import Json, Refusal, Refused, accepted, refusing

_LONGEST_NAME = 60


def checked(given: str | Json, book: Catalogue | None = None) -> Checked | Refusal:
    sheet = reading.read(given)
    return sheet if isinstance(sheet, Refusal) else checking.check(sheet, book)


def army(given: str | Json, book: Catalogue | None = None) -> Army | Refusal:
    if isinstance(result := checked(given, book), Refusal):
        return result
    return result.army or Refusal.listing("illegal_list", "That list is not legal.", result.faults)


@cache
def example_files() -> dict[str, str]:
    """By file name."""
    folder = files("warlog_engine.damn") / "data" / "lists"
    return {file.name: file.read_text("utf-8") for file in sorted(folder.iterdir(), key=str)}


@cache
def examples() -> dict[str, Army]:
    texts = {
        name.removesuffix(".toml"): t for name, t in example_files().items() if ".toml" in name
    }
    built = {id: army(text) for id, text in texts.items()}
    legal = {id: one for id, one in built.items() if isinstance(one, Army)}
    return dict(sorted(legal.items(), key=lambda pair: size_of(pair[1].cost)))


def example_text(name: str) -> str:
    titles = {f"{id}.toml": [one.name] for id, one in examples().items()}
    names = {f: [f.removesuffix(".toml"), f, *titles.get(f, ())] for f in example_files()}
    index = Index("example", names)
    if (file := index.get(name)) is None:
        raise Refused("unknown_squad", index.complaint(name))
    return example_files()[file]


def fields_of(listed: PackList) -> Json:
    return json.decode(json.encode(listed), type=Json)


def of_pack(book: Catalogue) -> dict[str, Army]:
    """Its ready-made lists. One that a later catalogue has made illegal is left out."""
    built = {id: army(fields_of(one), book) for id, one in book.lists.items()}
    return {id: one for id, one in built.items() if isinstance(one, Army)}


def _in_pack(name: str, book: Catalogue | None) -> Army | None:
    lists = book.lists if book else {}
    id = Index("list", {id: (one.name, id) for id, one in lists.items()}).get(name)
    return None if id is None else accepted(army(fields_of(lists[id]), book))


def example(id: str, book: Catalogue | None = None) -> Army:
    return _in_pack(id, book) or accepted(find("squad", id, examples()))


def is_from_pack(order: BringList | PickSquad) -> bool:
    return is_packs(order.squad) if isinstance(order, PickSquad) else order.from_pack


def brought(order: BringList | PickSquad, book: Catalogue | None = None) -> Army:
    book = book if is_from_pack(order) else None
    if isinstance(order, PickSquad):
        return example(order.squad, book)
    given = order.list if order.text is None else order.text
    if given is None or (order.text is not None and order.list is not None):
        raise Refused("incomplete", "Give the list as `text`, or as `list`, but not both.")
    return accepted(army(given, book))


def size_of(cost: int) -> int:
    return SIZES[size_for(cost)]


def describe(army: Army) -> str:
    counts: dict[str, int] = {}
    for line in army.lines:
        name = line.profile.name + " (sea)" * (
            "land-or-sea" in line.profile.tags and line.profile.domain == "sea"
        )
        counts[name] = counts.get(name, 0) + line.count
    return ", ".join(name if count == 1 else f"{count} × {name}" for name, count in counts.items())


def report(result: Checked) -> Json:
    """For `warlog army check`. `lines` is the same in words."""
    budget, units = SIZES[result.size], sum(line.count for line in result.lines)
    facts = [result.faction, " and ".join(result.themes), f"cohesion {result.cohesion}"]
    lines = [
        f"{result.name}: {result.cost} of {budget} BP ({result.size.capitalize()}), "
        f"{counted(units, 'unit')}; {'; '.join(filter(None, facts))}.",
        *(f"{one.count:>5} × {one.profile.name}, {one.profile.cost} BP" for one in result.lines),
        *(f"The column {name!r} is not used." for name in result.ignored),
        *(fault.sentence for fault in result.faults),
        f"Not legal: {counted(len(result.faults), 'fault')}." if result.faults else "Legal.",
    ]
    return {
        "legal": not result.faults,
        "name": result.name,
        "cost": result.cost,
        "size": result.size,
        "budget": budget,
        "options": {"size": result.size},
        "faction": result.faction,
        "themes": result.themes,
        "cohesion": result.cohesion,
        "units": [
            {
                "unit": one.profile.id,
                "name": one.profile.name,
                "count": one.count,
                "cost": one.profile.cost,
                "abilities": list(one.profile.abilities),
            }
            for one in result.lines
        ],
        "faults": to_builtins(result.faults),
        "lines": lines,
    }


def is_a_name(given: str) -> bool:
    return len(given.strip()) <= _LONGEST_NAME and not set(given) & set("\n\r=")


def read_list(text: str, book: Catalogue | None = None) -> Army:
    """From a file's text, or the name of a ready-made list."""
    if is_a_name(text.strip()) and (found := _in_pack(text, book)):
        return found
    given = refusing(example_text)(text.strip()) if is_a_name(text.strip()) else text
    return accepted(
        army(text if isinstance(given, Refusal) and "\n" in text else accepted(given), book)
    )
