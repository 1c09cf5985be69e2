"""What a tournament wants done: its Swiss round paired, its battles opened, its orders obeyed."""

from functools import partial

from msgspec import convert, json
from msgspec.structs import replace

from warlog_engine.contract import AnyRuleset, Competitive
from warlog_engine.decider.deliveries import Delivery, OpenBattle, Solve
from warlog_engine.hosting.core import if_lost, sitter
from warlog_engine.table import model as table
from warlog_engine.tournament import drawing, swiss
from warlog_engine.tournament.settings import Setup
from warlog_engine.tournament.state import Fixture, Tournament
from warlog_engine.tournament.view import Match
from warlog_engine.vocabulary import Json, Refusal, plain

_LARGE_FIELD = 64
"""Matching more than this takes over a few milliseconds."""


def deliveries(ruleset: AnyRuleset, state: Tournament) -> list[Delivery]:
    owed: list[Delivery] = []
    for number, fixture in state.unsealed.items():
        owed += [opening(ruleset, state.setup, state.matches[number], fixture), *fixture.orders]
    if state.round is not None and state.round.phase == "pairing":
        problem = json.encode(drawing.problem(state))
        is_large = len(state.round.field) > _LARGE_FIELD
        owed.append(Solve(state.setup.log, f"draw-{state.draws}", swiss.solve, problem, is_large))
    return owed


def opening(ruleset: AnyRuleset, setup: Setup, match: Match, fixture: Fixture) -> OpenBattle:
    seating = tuple(table.Sit(sitter(one), one.name) for one in fixture.entrants)
    build = partial(_setup, ruleset, setup, match, fixture)
    return OpenBattle(match.battle, build, seating, if_lost(setup.log, match.number))


def _setup(ruleset: AnyRuleset, setup: Setup, match: Match, fixture: Fixture) -> Json | Refusal:
    common = convert(setup.battle, table.Setup)
    game = common.game
    for seat, listed in enumerate(fixture.lists):
        if listed is not None and isinstance(ruleset, Competitive):
            if isinstance(armed := ruleset.with_list(game, seat, listed.army), Refusal):
                return armed
            game = armed
    title = f"{common.title}, round {match.round}, table {match.table}"
    terms = replace(common.terms, tournament=setup.log, match=match.number)
    return plain(replace(common, title=title, game=game, terms=terms))
