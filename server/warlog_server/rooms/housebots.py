"""The bots that the server plays itself. They see and ask no more than a client in their seat."""

import random
from typing import cast

import structlog

from warlog_engine.contract import Prompt
from warlog_engine.table.decider import Table
from warlog_engine.view import REFEREE
from warlog_engine.vocabulary import Json
from warlog_replay.game import consult
from warlog_replay.journal import Journal

logger = structlog.get_logger()


def owed_by_house(journal: Journal) -> Prompt | None:
    seats = journal.summary.seats
    if not [seat for seat in seats if seat.bot] or journal.declared is not None:
        return None
    waiting = journal.decider.waiting(journal.state)
    return next(
        (prompt for prompt in waiting if prompt.seat != REFEREE and seats[prompt.seat].bot), None
    )


def choose(journal: Journal, prompt: Prompt) -> Json:
    # Seeded from public facts, so that a restart cannot change a bot's mind.
    rng = random.Random(f"{journal.dice.log}/{prompt.id}")
    try:
        bot = cast(Table, journal.decider).house_bot(journal.state, prompt.seat)
        return consult(bot, journal, prompt, rng)
    except Exception:
        logger.exception("house bot failed", log=journal.dice.log, prompt=prompt.id)
        return prompt.default
