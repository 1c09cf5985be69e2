"""A game's rules for people to read: the answer to a ruleset's `reference` query."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct, convert
from msgspec.structs import replace

from warlog_engine.files.datafiles import load
from warlog_engine.vocabulary import Json


class Stat(Struct, frozen=True, omit_defaults=True):
    label: str
    value: str
    rule: str = ""


class Entry(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Its texts are plain, with a blank line between paragraphs."""

    id: str
    """The rule id by which views, odds and rolls name it. A refusal's is `refusal-CODE`."""
    name: str
    text: str = ""
    house: str = ""
    """What is not from the game's own book."""
    stats: tuple[Stat, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()
    """The first row has the headings."""
    includes: tuple[str, ...] = ()
    """Entries that are shown as part of it, such as a unit's abilities."""
    see: tuple[str, ...] = ()
    covers: tuple[str, ...] = ()
    """Other rule ids that it explains. One that ends in `*` is every id that begins so."""


class Section(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    name: str
    entries: tuple[Entry, ...]
    text: str = ""


class Reference(Struct, frozen=True):
    name: str
    credit: str
    sections: tuple[Section, ...]

    def entries(self) -> Iterator[Entry]:
        return (entry for section in self.sections for entry in section.entries)


def read(package: str, made: Mapping[str, Sequence[Entry]]) -> Reference:
    """From `data/reference.toml`, whose tables are sections, and theirs entries.

    `made` has more entries, by section. The file's `notes` go before their texts.
    """
    data = load(package, "reference")
    name, credit, notes = data.pop("name"), _unwrapped(data.pop("credit")), data.pop("notes")

    def section(id: str, fields: Json) -> Section:
        name, text = fields.pop("name"), _unwrapped(fields.pop("text", ""))
        written = [convert({"id": key, **one}, Entry) for key, one in fields.items()]
        entries = (
            replace(
                one,
                text=_unwrapped(f"{notes.get(one.id, '')}\n\n{one.text}"),
                house=_unwrapped(one.house),
            )
            for one in (*written, *made.get(id, ()))
        )
        return Section(id, name, tuple(entries), text)

    return Reference(name, credit, tuple(section(id, fields) for id, fields in data.items()))


def _unwrapped(text: str) -> str:
    return "\n\n".join(" ".join(part.split()) for part in text.split("\n\n") if part.strip())
