"""Each query by its name."""

from warlog_engine.damn.lists import armies, drafts
from warlog_engine.damn.queries import listing, scenario_report, supposed_attack
from warlog_engine.damn.setup import battle_options
from warlog_engine.queries import Queries
from warlog_engine.vocabulary import Data, Json, Refusal, accepted, parse


class ArmyQuery(Data, frozen=True):
    text: str | Json


class ExampleQuery(Data, frozen=True):
    name: str


def ready_lists(_: Json) -> Json:
    return {"lists": [[id, f"{one.name}, {one.cost} BP"] for id, one in armies.examples().items()]}


def _army(arguments: Json) -> Json:
    asked = accepted(parse(arguments, ArmyQuery, "army query"))
    return armies.report(accepted(armies.checked(asked.text)))


def _draft(arguments: Json) -> Json | Refusal:
    return drafts.draft(accepted(parse(arguments, ArmyQuery, "draft query")).text)


def _example(arguments: Json) -> Json:
    asked = accepted(parse(arguments, ExampleQuery, "example query"))
    return {"text": accepted(armies.example_text(asked.name))}


QUERIES: Queries = {
    "catalog": lambda _: listing.listing(),
    "odds": supposed_attack.pool_odds,
    "attack_odds": supposed_attack.odds,
    "lists": ready_lists,
    "army": _army,
    "draft": _draft,
    "example": _example,
    "scenario": scenario_report.report,
    "scenario_example": scenario_report.example,
    "form": lambda _: battle_options.options_form(),
}
