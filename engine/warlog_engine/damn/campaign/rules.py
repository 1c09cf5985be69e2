"""DAMN! behind the interface for campaigns."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, cycle, takewhile
from typing import Any

from msgspec.structs import replace

from warlog_engine import forms
from warlog_engine.campaign.context import Context
from warlog_engine.campaign.corrections import Editable
from warlog_engine.campaign.model import Sheet
from warlog_engine.campaign.rules import read_options
from warlog_engine.damn.campaign import (
    aftermath,
    bots,
    commands,
    days,
    fighting,
    region,
    relations,
    roster,
    showing,
)
from warlog_engine.damn.campaign.sheets import (
    ArmySheet,
    Book,
    IslandSheet,
    Perk,
    RegionSheet,
    Rules,
    UnitSheet,
)
from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.lists import expansion
from warlog_engine.damn.model.profiles import Army, Line
from warlog_engine.damn.setup import battle_options
from warlog_engine.hosting.commands import HostCommand
from warlog_engine.vocabulary import Command, Json, Refusal, accepted, parse, plain, refusing

_OURS_TO_SET = (
    "scenario",
    "map",
    "size",
    "budget",
    "sides",
    "team",
    "squads",
    "cohesion",
    "traits",
    "unit_cap",
    "named",
    "custom",
)
_GARRISON = ("large-beast", "beast", "beast", "medium-beast", "beast")
_HANDLERS: dict[type[HostCommand], Callable[[Context, Any], None]] = {
    commands.Muster: roster.muster,
    commands.Recruit: roster.recruit,
    commands.Veteran: roster.recruit,
    commands.Dismiss: roster.dismiss,
    commands.Level: roster.level,
    commands.Learn: roster.learn,
    commands.Adopt: roster.adopt,
    commands.Rally: days.rally,
    commands.Rest: days.rest,
    commands.Diplomacy: relations.diplomacy,
    commands.Sabotage: relations.sabotage,
    commands.Give: relations.give,
    commands.Lend: relations.lend,
    commands.EndDay: lambda context, _: days.end_day(context),
    commands.SetGoal: region.set_goal,
    commands.GoalMet: lambda context, command: region.goal_met(context, command.winner),
}


class DamnCampaign:
    kinds: Sequence[type[Sheet]] = (RegionSheet, IslandSheet, ArmySheet, UnitSheet)
    commands: Sequence[type[HostCommand]] = tuple(_HANDLERS)
    editables: Mapping[type[Sheet], Mapping[str, Editable]] = showing.EDITABLES
    purposes: Mapping[str, str] = days.PURPOSES
    deeds = staticmethod(showing.deeds)
    admit = staticmethod(roster.admit)
    cards = staticmethod(showing.cards)
    allow = staticmethod(fighting.allow)
    answer = staticmethod(fighting.answer)
    field = staticmethod(fighting.field)
    challenged = staticmethod(fighting.challenged)
    opened = staticmethod(fighting.opened)
    declined = staticmethod(fighting.declined)
    withdrawn = staticmethod(fighting.withdrawn)
    forfeited = staticmethod(aftermath.forfeited)
    settle = staticmethod(aftermath.settle)
    suggest = staticmethod(bots.suggest)

    def form(self) -> Json:
        blurb = "Armies gain experience and take losses as they fight for a region of islands."
        main = {
            "budget": "BP in a battle",
            "islands": "Islands",
            "events": "Events between battles",
        }
        return forms.form(Rules, blurb, main=main, more={}, names={}) | {"decides": _OURS_TO_SET}

    @refusing
    def prepare(self, rules: Json, options: Json) -> Json:
        own = accepted(parse(rules, Rules, "campaign rules"))
        asked = accepted(read_options(options, battle_options.Options, _OURS_TO_SET))
        book, asked = catalogue(), replace(asked, budget=own.budget, cohesion=True, traits=True)
        battles = {id: battle_options.prepare(replace(asked, map=id)) for id in book.maps}
        hq, garrison = _army("HQ", ["hq"]), _garrison(own.budget)
        return plain(
            Book(own, battles, hq, garrison, _perks(), book.of_kind("trait"), book.factions)
        )

    def open(self, book: Json) -> tuple[Book, Sequence[Sheet]] | Refusal:
        read = parse(book, Book, "campaign book")
        return (
            read
            if isinstance(read, Refusal)
            else (read, [RegionSheet(name="Outer Isles"), *region.islands(read)])
        )

    @refusing
    def resolve(self, command: Command) -> Command | Refusal:
        return roster.resolve(command) if isinstance(command, commands.Bringing) else command

    def decide(self, context: Context, command: HostCommand) -> None:
        _HANDLERS[type(command)](context, command)

    def carry_on(self, context: Context) -> None:
        region.carry_on(context)
        if not context.state.is_closed and days.is_day_done(context):
            context.because("The day ends")
            days.end_day(context)


def _army(name: str, units: list[str]) -> Army:
    lines = [Line(catalogue().units[id].profile) for id in units]
    return expansion.army(name, lines, None, None, [], 0)


def _garrison(budget: int) -> Army:
    """Three quarters of the budget, in beasts."""
    costs = accumulate(catalogue().units[id].profile.cost for id in cycle(_GARRISON))
    affordable = takewhile(lambda cost: 4 * cost <= 3 * budget, costs)
    units = [id for _, id in zip(affordable, cycle(_GARRISON))]
    return _army("Wild beasts", units)


def _perks() -> dict[str, Perk]:
    book, plain_unit = catalogue(), catalogue().units["veterans"].profile
    usual = expansion.with_rules(plain_unit).abilities
    return {
        id: Perk(
            one.name,
            book.pricing[id].fits,
            {
                rule: book.abilities[rule]
                for rule in expansion.with_rules(replace(plain_unit, abilities=(id,))).abilities
                if rule not in usual
            },
        )
        for id, one in book.of_kind("perk").items()
    }
