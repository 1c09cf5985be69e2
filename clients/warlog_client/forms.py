"""Filling in a campaign's forms from what people call things."""

import re
from collections.abc import Mapping
from pathlib import Path

from warlog_client.files import read_text
from warlog_client.lookup import entrant
from warlog_engine.campaign.view import CampaignView, Card
from warlog_engine.forms import Field, Form
from warlog_engine.text.names import Index, key, same
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Json, Refused

_FOR_ALL = (Field("reason", "Reason", "text"), Field("entrant", "For", "entrant"))


def sheet(view: CampaignView, typed: object, owner: int | None, kind: str = "") -> Card:
    cards = [card for card in view.sheets.values() if kind in ("", card.kind)]
    text = str(typed).strip()
    if (card := view.sheets.get(text.removeprefix("#"))) is not None:
        return card
    for spelling in (same, key):
        named = [card for card in cards if spelling(card.name) == spelling(text)]
        own = [card for card in named if owner in (card.owner, card.lent_to)] or named
        if len(found := [card for card in own if not card.is_gone] or own) == 1:
            return found[0]
        if found:
            which = ", ".join(
                f"#{one.id} ({view.name(one.owner) or one.kind})" for one in found[:8]
            )
            raise Refused(
                "unknown_sheet", f"Several are called {quoted(text)}. Give one of: {which}."
            )
    index = Index(kind or "sheet", {card.id: (card.name,) for card in cards}, "campaign")
    raise Refused("unknown_sheet", index.complaint(text))


def deed(view: CampaignView, typed: str) -> Form:
    index = Index(
        "deed", {n: (one.type, one.label) for n, one in enumerate(view.deeds)}, "campaign"
    )
    if (number := index.get(typed)) is None:
        raise Refused("unknown_command", index.complaint(typed))
    return view.deeds[number]


def filled(view: CampaignView, typed: str, fields: Mapping[str, object], own: int | None) -> Json:
    wanted = deed(view, typed)
    known = {field.name: field for field in (*_FOR_ALL, *wanted.blanks)}
    index, given = Index("field", {name: (name,) for name in known}, "manual"), {}
    for name, value in fields.items():
        if (found := name if name in known else index.get(name)) is None:
            raise Refused("malformed", index.complaint(name))
        if value is not None:
            given[found] = value
    own = entrant(view, given["entrant"]) if "entrant" in given else own
    command = {name: _read(view, known[name], value, own) for name, value in given.items()}
    if "match" in known and "match" not in command:
        command["match"] = _only_match(view, wanted, own)
    return {"type": wanted.type, **command}


def lacking(view: CampaignView, command: Json) -> str | None:
    """Which of its form's fields a command has left empty, in words."""
    wanted = deed(view, command["type"])
    empty = [
        f"`{field.name}`"
        for field in wanted.blanks
        if not (field.name in command or field.is_optional or field.kind == "sheets")
    ]
    return f"To {wanted.type}, give {', '.join(empty)} too." if empty else None


def left_out(view: CampaignView, command: Json) -> str:
    """Refusals speak of a form's labels. These are the names by which a program gives the rest."""
    blanks = deed(view, command["type"]).blanks
    return ", ".join(f"`{one.name}` ({one.label})" for one in blanks if one.name not in command)


def _only_match(view: CampaignView, wanted: Form, own: int | None) -> int:
    found = [
        match.number
        for match in view.matches.values()
        if (
            match.is_under_way
            if wanted.who == "organiser"
            else match.status == "offered" and (not own or own in match.players)
        )
    ]
    if not found:
        raise Refused("unknown_match", f"There is no match to {wanted.type}.")
    if len(found) > 1:
        raise Refused("unknown_match", f"Say which `match`: {', '.join(map(str, found))}.")
    return found[0]


def _read(view: CampaignView, field: Field, value: object, own: int | None) -> object:
    match field.kind:
        case "entrant":
            return entrant(view, value)
        case "sheet":
            return sheet(view, value, own, field.of).id
        case "sheets":
            parts = value if isinstance(value, list | tuple) else str(value).split(",")
            return [sheet(view, part, own, field.of).id for part in parts if str(part).strip()]
        case "number" | "match":
            if not re.fullmatch(r"(?a)\s*\d{1,9}\s*", str(value)):
                raise Refused(
                    "malformed", f"`{field.name}` is a whole number, not {quoted(value)}."
                )
            return int(str(value))
        case "choice" if not isinstance(value, dict):
            return _chosen(field, value)
        case "file" if isinstance(value, Path):
            # The line break marks it as a file's text, however short.
            return read_text(value) + "\n"
    return value


def _chosen(field: Field, value: object) -> object:
    """The server knows more spellings of some things, and so has the last word."""
    yes_or_no = {True: ("yes",), False: ("no",)}
    names = {
        number: (label, str(choice), *(yes_or_no[choice] if isinstance(choice, bool) else ()))
        for number, (choice, label) in enumerate(field.choices)
    }
    number = Index(field.name, names).get(str(value))
    return value if number is None else field.choices[number][0]
