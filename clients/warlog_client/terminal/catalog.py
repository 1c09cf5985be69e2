"""Any game's catalogue, searched and laid out as tables."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from rich.console import Console
from rich.table import Table

from warlog_engine.text.strings import folded

Catalog = dict[str, list[dict[str, Any]]]

_SHORT = {"damage": "D", "armor": "A", "movement": "M", "notoriety": "N"}
_ZERO = {"range": "melee", "area": "-"}
_PIPED_WIDTH = 200


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
    elif isinstance(value, str):
        yield value


def search(catalog: Catalog, words: list[str]) -> Catalog:
    """A word that names a section picks it, if it has a match. Every other must be in an entry."""
    wanted = [folded(word) for word in words]
    if section := next((word for word in wanted if word in catalog), None):
        wanted.remove(section)
        if (found := search({"": catalog[section]}, wanted)[""]) or not wanted:
            return {section: found}

    def matches(entry: dict[str, Any]) -> bool:
        text = folded(" ".join(_texts(entry)))
        return all(word in text for word in wanted)

    return {section: [*filter(matches, entries)] for section, entries in catalog.items()}


def nothing_for(catalog: Catalog, words: list[str]) -> str:
    """Says so, with the nearest search that finds something."""
    known = set(re.findall(r"[^\W_]+", folded(" ".join(_texts(catalog)))))

    def nearest(word: str) -> str:
        sections = get_close_matches(word, catalog, 1, 0.8)
        return (sections or get_close_matches(word, known, 1, 0.7) or [word])[0]

    near = [nearest(folded(word)) for word in words]
    told = f"Nothing in the catalogue has{' all of' * (len(words) > 1)}: {' '.join(words)}."
    if any(search(catalog, near).values()):
        return f"{told} Did you mean {' '.join(near)}?"
    return f"{told} Its sections are {', '.join(catalog)}."


def _cell(name: str, value: object) -> str:
    return _ZERO.get(name, "0") if value == 0 else str(value)


def tables(catalog: Catalog, *, in_full: bool) -> list[str]:
    """With `in_full`, each entry is followed by the text of its parts, such as its abilities."""
    console = Console(markup=False, highlight=False, color_system=None)
    console.width = console.width if console.is_terminal else _PIPED_WIDTH
    with console.capture() as printed:
        for section, entries in catalog.items():
            if entries:
                console.print(_table(section, entries, console.width), "")
            for entry in entries if in_full else ():
                if parts := [f"  {one['name']}: {one['text']}" for one in _parts(entry)]:
                    console.print(entry["name"], *parts, "", sep="\n")
    return [line.rstrip() for line in printed.get().splitlines()]


def _table(section: str, entries: list[dict[str, Any]], width: int) -> Table:
    columns = [name for name, value in entries[0].items() if isinstance(value, str | int)]
    is_cramped = width < _PIPED_WIDTH // 2 and "name" in columns and len(columns) > 2
    columns = [name for name in columns if name != "icon" and not (is_cramped and name == "id")]
    table = Table(title=section.capitalize(), box=None, title_justify="left", pad_edge=False)
    for name in columns:
        table.add_column(_SHORT.get(name, name), overflow="fold")
    for entry in entries:
        table.add_row(*(_cell(name, entry[name]) for name in columns))
    return table


def _parts(entry: dict[str, Any]) -> list[dict[str, Any]]:
    lists = (value for value in entry.values() if isinstance(value, list))
    parts = (part for value in lists for part in value if isinstance(part, dict))
    return [{"text": p.get("objective"), **p} for p in parts if p.keys() & {"text", "objective"}]
