"""Finding rulesets and house bots by entry point, and deciders by the name in a log."""

from functools import cache, partial
from importlib.metadata import entry_points
from logging import getLogger
from typing import Any, Final

from warlog_engine.campaign.decider import CampaignDecider
from warlog_engine.campaign.rules import Campaigning
from warlog_engine.campaign.view import CampaignView
from warlog_engine.contract import AnyRuleset
from warlog_engine.decider.contract import AnyDecider
from warlog_engine.guides import TRAINER
from warlog_engine.hosting.decider import HostDecider
from warlog_engine.importedbots import ImportedBot
from warlog_engine.postgame.decider import PostgameDecider
from warlog_engine.postgame.model import PostgameView
from warlog_engine.table.decider import Table
from warlog_engine.text.strings import printable, quoted
from warlog_engine.tournament.decider import TournamentDecider
from warlog_engine.tournament.view import TournamentView
from warlog_engine.view import View
from warlog_engine.vocabulary import Refusal

AnyView = View | TournamentView | CampaignView | PostgameView

BATTLE: Final = "battle"
TOURNAMENT: Final = "tournament"
CAMPAIGN: Final = "campaign"
POSTGAME: Final = "postgame"
HOSTS: dict[str, type[HostDecider[Any]]] = {
    TOURNAMENT: TournamentDecider,
    CAMPAIGN: CampaignDecider,
}
"""The kinds of log that open battles of their own."""


@cache
def rulesets() -> dict[str, AnyRuleset]:
    """One that is broken is named and passed over, so that it costs only its own game."""
    found = {}
    for point in sorted(entry_points(group="warlog.rulesets"), key=lambda point: point.name):
        try:
            ruleset = point.load()()
            # Whatever a server reads of every ruleset, before anyone has chosen one.
            _ = ruleset.name, (table := Table(ruleset)).bots, table.revisions
        except (Exception, SystemExit) as error:
            cause = printable(f"{type(error).__name__}: {error}")
            getLogger(__name__).warning(
                "The ruleset %s (%s) cannot be loaded, and is passed over. %s",
                *(point.name, point.value, cause),
            )
        else:
            found[point.name] = ruleset
    return found


@cache
def added_bots(ruleset: str) -> dict[str, ImportedBot]:
    """The house bots that packages add to every game, or to this one."""
    found, own = {}, (*Table(rulesets()[ruleset]).bots, TRAINER)
    for group in ("warlog.bots", f"warlog.bots.{ruleset}"):
        for point in sorted(entry_points(group=group), key=lambda point: point.name):
            if point.name in own:
                why = "The bot %s (%s) is passed over, since %s has one of that name."
                getLogger(__name__).warning(why, point.name, point.value, ruleset)
            else:
                found[point.name] = ImportedBot(f"{point.module}:{point.attr or ''}")
    return found


@cache
def _table(ruleset: str) -> Table:
    return Table(rulesets()[ruleset], partial(added_bots, ruleset))


@cache
def _tournament(ruleset: str) -> AnyDecider:
    return TournamentDecider(rulesets()[ruleset], _table(ruleset))


@cache
def campaign_decider(ruleset: str) -> CampaignDecider | Refusal:
    game = rulesets()[ruleset]
    if not isinstance(game, Campaigning):
        return Refusal("bad_setup", f"{game.name} has no campaigns.")
    return CampaignDecider(game, game.chronicle, _table(ruleset))


def find_decider(kind: str, ruleset: str) -> AnyDecider | Refusal:
    if kind not in (BATTLE, POSTGAME, *HOSTS):
        return Refusal("unknown_decider", f"This warlog cannot run a log of kind {quoted(kind)}.")
    if ruleset not in rulesets():
        return Refusal(
            "unknown_ruleset",
            f"There is no ruleset {quoted(ruleset)}; installed: {', '.join(rulesets())}.",
        )
    if kind == POSTGAME:
        return PostgameDecider(ruleset)
    if kind == CAMPAIGN:
        return campaign_decider(ruleset)
    return _table(ruleset) if kind == BATTLE else _tournament(ruleset)
