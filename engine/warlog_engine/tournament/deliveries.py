"""The work that a tournament leaves to the server: setting up a battle, and pairing Swiss."""

from msgspec import convert, json
from msgspec.structs import replace

from warlog_engine.contract import AnyRuleset, Competitive
from warlog_engine.decider.deliveries import Delivery, Solve
from warlog_engine.table import model as table
from warlog_engine.tournament.rules.pairing import draws, swiss
from warlog_engine.tournament.settings import Setup
from warlog_engine.tournament.state import Fixture, Tournament
from warlog_engine.tournament.view import Match
from warlog_engine.vocabulary import Json, Refusal, plain

_LARGE_FIELD = 64
"""Matching more than this takes over a few milliseconds."""


def matching(state: Tournament) -> list[Delivery]:
    if state.round is None or state.round.phase != "pairing":
        return []
    problem, is_large = json.encode(draws.problem(state)), len(state.round.field) > _LARGE_FIELD
    return [Solve(state.log, f"draw-{state.draws}", swiss.solve, problem, is_large)]


def battle_setup(
    ruleset: AnyRuleset, setup: Setup, match: Match, fixture: Fixture
) -> Json | Refusal:
    common = convert(setup.battle, table.Setup)
    game = common.game
    for seat, listed in enumerate(fixture.lists):
        if listed is not None and isinstance(ruleset, Competitive):
            if isinstance(armed := ruleset.with_list(game, seat, listed.army), Refusal):
                return armed
            game = armed
    title = f"{common.title}, {match.place}"
    terms = replace(common.terms, tournament=setup.log, match=match.number)
    if fixture.limit:
        terms = replace(terms, clock=replace(terms.clock, limit=fixture.limit))
    return plain(replace(common, title=title, game=game, terms=terms))
