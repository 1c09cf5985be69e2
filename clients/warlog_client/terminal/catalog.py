"""Any game's catalogue, searched and laid out as tables."""

from collections.abc import Iterator
from typing import Any

from rich.console import Console
from rich.table import Table

from warlog_engine.text import folded

Catalog = dict[str, list[dict[str, Any]]]

_SHORT = {"damage": "D", "armor": "A", "movement": "M", "notoriety": "N"}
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


def show(catalog: Catalog, *, in_full: bool) -> None:
    """With `in_full`, each entry is followed by the text of its parts, such as its abilities."""
    console = Console(markup=False, highlight=False)
    console.width = console.width if console.is_terminal else _PIPED_WIDTH
    for section, entries in catalog.items():
        if not entries:
            continue
        columns = [name for name, value in entries[0].items() if isinstance(value, str | int)]
        if console.width < _PIPED_WIDTH // 2 and "name" in columns and len(columns) > 2:
            columns.remove("id")
        table = Table(title=section.capitalize(), box=None, title_justify="left", pad_edge=False)
        for name in columns:
            table.add_column(_SHORT.get(name, name), overflow="fold")
        for entry in entries:
            table.add_row(*(str(entry[name]) for name in columns))
        console.print(table, "")
        for entry in entries if in_full else ():
            if parts := _parts(entry):
                console.print(entry["name"], style="bold")
                console.print(*(f"  {one['name']}: {one['text']}" for one in parts), "", sep="\n")


def _parts(entry: dict[str, Any]) -> list[dict[str, Any]]:
    lists = (value for value in entry.values() if isinstance(value, list))
    parts = (part for value in lists for part in value if isinstance(part, dict))
    return [{"text": p.get("objective"), **p} for p in parts if p.keys() & {"text", "objective"}]
