"""What the games' homebrew packs share: the file's outline, its ids and names, and its report."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct, json, to_builtins

from warlog_engine.files import located
from warlog_engine.files.parser import EnoughFaults, Parser, TooMuch, entry, layout
from warlog_engine.text.marks import label
from warlog_engine.text.names import Index, key, skeletons
from warlog_engine.text.strings import MAX_NAME, counted, listed, quoted
from warlog_engine.view import CardFace, Panel, Phrase
from warlog_engine.vocabulary import Data, Fault, Json, Refusal, Refused, accepted

T = TypeVar("T")

MAX_CHARACTERS = 30_000
SAMPLER = "Pack Sampler"
"""The list that is made for a pack that has none."""
_ID = re.compile(r"pack-\d+")

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME, extra={"is": "text"}), label()]
Text = Annotated[str, Meta(max_length=300, extra={"is": "text"}), label()]


class Head(Data, frozen=True, kw_only=True):
    """A game's pack adds its sections, each of them entries by id."""

    game: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
    name: Name
    text: Text = ""


def is_packs(id: str) -> bool:
    """Its ids are numbered, so that none is a built-in one, and none holds what someone typed."""
    return _ID.fullmatch(id) is not None


class Item(Struct, frozen=True):
    """One entry of a section, as it was typed."""

    id: str
    key: str
    name: str
    place: str
    fields: Json


class Outline:
    """A file's head, and its entries by section."""

    def __init__(self, parser: Parser, data: Json, most: Mapping[str, int]) -> None:
        """`most` has each section, and how many entries it may have."""
        self._parser, self._ids = parser, 0
        self.sections: dict[str, list[Item]] = {section: [] for section in most}
        names = Index("field", {name: (name,) for name in (*Head.__struct_fields__, *most)})
        head = {}
        parser.note("", data)
        for typed, value in data.items():
            if (name := names.get(typed)) is None:
                parser.fault("", names.complaint(typed), typed)
            elif name in most:
                parser.note(name, typed)
                self._add_section(name, value, most[name])
            else:
                head[typed] = value
        self.head: Json = parser.shape(head, layout(Head), "")
        self.head["game"] = game_of(data) or ""
        if not (parser.faults or any(self.sections.values())):
            parser.fault("", f"It adds nothing. A pack may have {listed(most)}.")

    def new_id(self) -> str:
        self._ids += 1
        return f"pack-{self._ids}"

    def _add_section(self, section: str, value: Any, most: int) -> None:
        pairs = list(value.items()) if isinstance(value, dict) else []
        pairs += [("", one) for one in value] if isinstance(value, list) else []
        if not (isinstance(value, dict | list) and all(isinstance(one, dict) for _, one in pairs)):
            self._parser.fault(
                section, f"Each entry is a table of its own, as [{section}.my-name]."
            )
            return
        if len(pairs) > (room := most - len(self.sections[section])):
            self._parser.fault(section, f"It has {len(pairs)} entries; it may have {most}.")
        for number, (typed, table) in enumerate(pairs[:room], 1):
            fields = {name: one for name, one in table.items() if key(name) != "id"}
            typed = str(typed or table.get("id", ""))
            titles = (str(one) for name, one in fields.items() if key(name) in ("name", "title"))
            if (name := next(titles, None)) is None and typed:
                name = fields["name"] = re.sub("[-_]", " ", typed).title()
            place = entry(section, number, {"name": name})
            self._parser.note(place, table)
            self.sections[section].append(Item(self.new_id(), typed, name or "", place, fields))

    def claim(self, items: Iterable[Item], built_in: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
        """Each one's names, by its id. None may be taken for a built-in name, or for another's."""
        taken, names = dict(_looks(built_in)), {}
        for item in items:
            own = names[item.id] = tuple(filter(None, (item.name, item.key)))
            looks = [look for name in own for look in _looks_of(name[: 2 * MAX_NAME])]
            if other := next((taken[look] for look in looks if look in taken), None):
                self._parser.fault(item.place, f"{other}, so give this another name.")
            elif item.name and re.search(r"[,;|+]", item.name):
                self._parser.fault(item.place, "Lists part names by , ; | and +, so it has none.")
            elif item.name and re.fullmatch(r"(none|custom|pack\d+)?", key(item.name)):
                self._parser.fault(item.place, "A list could not name it. Give it another name.")
            taken |= dict.fromkeys(looks, f"This pack has {quoted(item.name)} already")
        return {id: own for id, own in names.items() if own}


def _looks_of(name: str) -> list[str]:
    return list(filter(None, map(key, (name, *skeletons(name)))))


@lru_cache(maxsize=8)
def _looks(names: tuple[str, ...]) -> dict[str, str]:
    return {
        look: f"The game has {quoted(name)} already, and a pack replaces nothing"
        for name in reversed(names)
        for look in _looks_of(name)
    }


def game_of(data: Json) -> str | None:
    named = (value for name, value in data.items() if key(name) == "game")
    return next((str(value).strip(" !.").lower() for value in named), None)


def fields_of(given: str | Json) -> Json:
    """From a file's text, or from the `pack` of a battle's view."""
    if isinstance(given, str):
        return located.read(given, "pack", MAX_CHARACTERS)
    if len(encoded := json.encode(given)) > 4 * MAX_CHARACTERS:
        raise Refused("unreadable", "That pack is too large.")
    return json.decode(encoded, type=Json)


def read(
    given: str | Json, game: str, parser: Parser, build: Callable[[Json], T | None]
) -> T | list[Fault]:
    data = fields_of(given)
    if (meant := game_of(data)) is None:
        # Read as another game's, the rest would have faults that are none.
        parser.note("", data)
        parser.fault("", "It needs `game`, the id of the game that it is a pack for.")
        return parser.faults
    if meant != game:
        raise Refused("wrong_game", f"That pack is for the game {quoted(meant)}, not {game}.")
    try:
        pack = build(data)
    except EnoughFaults:
        pack = None
    except TooMuch as error:
        raise Refused("unreadable", f"That is not a pack that can be read: {error}.") from error
    return in_order(parser.faults) if pack is None or parser.faults else pack


def in_order(faults: list[Fault]) -> list[Fault]:
    """By their lines."""
    return sorted(faults, key=lambda one: int(re.findall(r"^line (\d+)|$", one.place)[0] or 0))


def playable(found: T | list[Fault]) -> T:
    if isinstance(found, list):
        return accepted(Refusal.listing("bad_pack", "That pack has faults.", found))
    return found


def unplayable(faults: list[Fault]) -> Json:
    lines = [*(one.sentence for one in faults), f"Not playable: {counted(len(faults), 'fault')}."]
    return {"playable": False, "faults": to_builtins(faults), "lines": lines}


def report(found: Head | list[Fault], faces: Mapping[str, CardFace]) -> Json:
    """The answer to the `pack` query. `lines` is the same in words."""
    if isinstance(found, list):
        return unplayable(found)
    entries = (f"  {face.name}. {face.text}" for face in faces.values())
    return {
        "playable": True,
        "faults": [],
        "game": found.game,
        "name": found.name,
        "text": found.text,
        "cards": to_builtins(with_contents(found, faces)),
        "lines": [f"{found.name}: a pack for {found.game}.", *entries, "Playable."],
    }


def with_contents(pack: Head, faces: Mapping[str, CardFace]) -> dict[str, CardFace]:
    """For a view's `cards`: each entry's text, and under `pack` all of them together."""
    parts = [pack.text, *(f"{face.name}. {face.text}" for face in faces.values())]
    return {"pack": CardFace(pack.name, "\n\n".join(filter(None, parts))), **faces}


def as_data(pack: Head | None) -> Json | None:
    """For a scene, and the same before and after it crosses the wire."""
    return None if pack is None else json.decode(json.encode(pack), type=Json)


def panel(pack: Head) -> Panel:
    return Panel.of("Homebrew pack", "packs", Phrase(pack.name, "pack"))
