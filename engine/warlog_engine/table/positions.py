"""Beginning a practice battle at its position.

Until the dice are fixed, only the public events are applied. The secrets then come in by a private
event, so that a running battle's download folds to the spectator's view as any other's does.
"""

from typing import Any

from warlog_engine.contract import AnyRuleset
from warlog_engine.practice import DealsAgain, DismissesReferee
from warlog_engine.table import model
from warlog_engine.table.context import Context
from warlog_engine.view import OMNISCIENT
from warlog_engine.vocabulary import Event, Refused, Vocabulary, accepted


def game_at(ruleset: AnyRuleset, plan: model.Setup, *, with_secrets: bool) -> Any:
    """Raises Refused if the events do not fit."""
    game, events = accepted(ruleset.open(plan.game)), Vocabulary[Event]("event", ruleset.events)
    for past in plan.position or ():
        if with_secrets or not past.is_private:
            event = accepted(events.read(past.event))
            try:
                ruleset.evolve(game, event)
            except Exception as error:
                raise Refused(
                    "bad_setup", f"Its position cannot be reached ({error!r})."
                ) from error
    return game


def start(context: Context) -> None:
    ruleset, state, play = context.ruleset, context.state, context.play
    if state.practice is None:
        ruleset.start(state.game, play)
        return
    # With no secrets, the public events have given the whole state.
    seats = tuple(range(len(state.summary.seats)))
    play.emit(model.PositionTaken(), seats if ruleset.has_secrets(state.game) else None)
    if isinstance(ruleset, DealsAgain):
        ruleset.deal_again(state.game, OMNISCIENT, play)
    if isinstance(ruleset, DismissesReferee):
        ruleset.dismiss_referee(state.game, play)
