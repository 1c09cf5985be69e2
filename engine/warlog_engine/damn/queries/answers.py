"""Each query by its name."""

from typing import Annotated

from msgspec import Meta

from warlog_engine.chance.odds import ratio
from warlog_engine.damn.lists import armies, drafts
from warlog_engine.damn.queries import listing, scenario_report, supposed_attack
from warlog_engine.damn.rules.damage import damage_odds
from warlog_engine.damn.setup import battle_options
from warlog_engine.queries import Queries
from warlog_engine.vocabulary import Data, Json, Refusal, parse


class OddsQuery(Data, frozen=True):
    damage: Annotated[int, Meta(ge=0, le=100)]
    armor: Annotated[int, Meta(ge=0, le=100)]


class ArmyQuery(Data, frozen=True):
    text: str | Json


class ExampleQuery(Data, frozen=True):
    name: str


def ready_lists(_: Json) -> Json:
    return {"lists": [[id, f"{one.name}, {one.cost} BP"] for id, one in armies.examples().items()]}


def _odds(arguments: Json) -> Json | Refusal:
    asked = parse(arguments, OddsQuery, "odds query")
    if isinstance(asked, Refusal):
        return asked
    odds = damage_odds(asked.damage, asked.armor)
    return {"damage": {str(damage): ratio(chance) for damage, chance in odds.items()}}


def _army(arguments: Json) -> Json | Refusal:
    asked = parse(arguments, ArmyQuery, "army query")
    result = asked if isinstance(asked, Refusal) else armies.checked(asked.text)
    return result if isinstance(result, Refusal) else armies.report(result)


def _draft(arguments: Json) -> Json | Refusal:
    asked = parse(arguments, ArmyQuery, "draft query")
    return asked if isinstance(asked, Refusal) else drafts.draft(asked.text)


def _example(arguments: Json) -> Json | Refusal:
    asked = parse(arguments, ExampleQuery, "example query")
    text = asked if isinstance(asked, Refusal) else armies.example_text(asked.name)
    return text if isinstance(text, Refusal) else {"text": text}


QUERIES: Queries = {
    "catalog": lambda _: listing.listing(),
    "odds": _odds,
    "attack_odds": supposed_attack.odds,
    "lists": ready_lists,
    "army": _army,
    "draft": _draft,
    "example": _example,
    "scenario": scenario_report.report,
    "scenario_example": scenario_report.example,
    "form": lambda _: battle_options.options_form(),
}
