"""Each query by its name."""

from typing import TypeVar

from msgspec import to_builtins

from warlog_engine import packs, queries
from warlog_engine.damn.catalogue import with_pack
from warlog_engine.damn.lists import armies, drafts
from warlog_engine.damn.model.profiles import size_for
from warlog_engine.damn.packs import reading
from warlog_engine.damn.queries import listing, reference, scenario_report, supposed_attack
from warlog_engine.damn.scenarios import library
from warlog_engine.damn.setup import battle_options
from warlog_engine.damn.showing import pack_faces
from warlog_engine.files.datafiles import load
from warlog_engine.queries import Queries
from warlog_engine.view import CardFace
from warlog_engine.vocabulary import Data, Json, Refusal, accepted, parse

T = TypeVar("T", bound=Data)


class ArmyQuery(Data, frozen=True):
    text: str | Json
    pack: str | Json | None = None


class PackQuery(Data, frozen=True):
    pack: str | Json | None = None


class NameQuery(Data, frozen=True):
    name: str


class ScenarioQuery(Data, frozen=True):
    text: str


def answer(name: str, arguments: Json) -> Json | Refusal:
    def asked(kind: type[T]) -> T:
        return accepted(parse(arguments, kind, f"{name} query"))

    def report(asked: ArmyQuery) -> Json:
        return armies.report(accepted(armies.checked(asked.text, reading.book(asked.pack))))

    def draft(asked: ArmyQuery) -> Json:
        return drafts.draft(asked.text, reading.book(asked.pack))

    answers: Queries = {
        "catalog": lambda _: listing.listing(reading.book(asked(PackQuery).pack)),
        "reference": lambda _: to_builtins(reference.reference()),
        "odds": supposed_attack.pool_odds,
        "attack_odds": supposed_attack.odds,
        "lists": _ready_lists,
        "army": lambda _: report(asked(ArmyQuery)),
        "draft": lambda _: draft(asked(ArmyQuery)),
        "pack": lambda _: _pack_report(asked(PackQuery).pack or ""),
        "example": lambda _: {"text": armies.example_text(asked(NameQuery).name)},
        "scenario": lambda _: scenario_report.report(asked(ScenarioQuery).text),
        "scenario_example": lambda _: {"text": library.text_of(asked(NameQuery).name)},
        "guides": lambda _: load("warlog_engine.damn", "guides"),
        "form": lambda _: battle_options.options_form(),
    }
    return queries.answer(answers, name, arguments)


def _pack_report(given: str | Json) -> Json:
    found = reading.read(given)
    if isinstance(found, list):
        return packs.report(found, {})
    faces = pack_faces.faces(found)
    for id, army in armies.of_pack(with_pack(found)).items():
        offer = f" At {army.cost} BP, it is offered in battles of the size {size_for(army.cost)}."
        faces[id] = CardFace(faces[id].name, faces[id].text + offer)
    return packs.report(found, faces)


def _ready_lists(_: Json) -> Json:
    return {"lists": [[id, f"{one.name}, {one.cost} BP"] for id, one in armies.examples().items()]}
