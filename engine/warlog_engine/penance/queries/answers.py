"""Each query by its name."""

from typing import TypeVar

from msgspec import to_builtins

from warlog_engine import queries
from warlog_engine.packs import report as pack_report
from warlog_engine.penance import maps, packs, setups
from warlog_engine.penance.model.profiles import Pack
from warlog_engine.penance.queries import deck_report, guides, listing, reference, supposed_attack
from warlog_engine.queries import Queries
from warlog_engine.vocabulary import Data, Json, Refusal, accepted, parse

T = TypeVar("T", bound=Data)


class PackQuery(Data, frozen=True):
    pack: str | Json | None = None


class DeckQuery(PackQuery, frozen=True, kw_only=True):
    text: str | Json


class NameQuery(PackQuery, frozen=True, kw_only=True):
    name: str


class MapQuery(Data, frozen=True):
    text: str


def answer(name: str, arguments: Json) -> Json | Refusal:
    def asked(kind: type[T]) -> T:
        return accepted(parse(arguments, kind, f"{name} query"))

    def pack(kind: type[PackQuery]) -> Pack | None:
        return packs.pack(asked(kind).pack)

    answers: Queries = {
        "catalog": lambda _: listing.catalog(pack(PackQuery)),
        "reference": lambda _: to_builtins(reference.reference()),
        "odds": supposed_attack.pool_odds,
        "attack_odds": supposed_attack.attack_odds,
        "lists": lambda _: listing.ready_lists(),
        "army": lambda _: deck_report.report(asked(DeckQuery).text, pack(DeckQuery)),
        "draft": lambda _: deck_report.draft(asked(DeckQuery).text, pack(DeckQuery)),
        "example": lambda _: deck_report.example(asked(NameQuery).name, pack(NameQuery)),
        "pack": lambda _: _pack_report(asked(PackQuery).pack or ""),
        "scenario": lambda _: maps.report(asked(MapQuery).text),
        "guides": lambda _: guides.guides(),
        "form": lambda _: setups.options_form(),
    }
    return queries.answer(answers, name, arguments)


def _pack_report(given: str | Json) -> Json:
    found = packs.read(given)
    return pack_report(found, {} if isinstance(found, list) else packs.faces(found))
