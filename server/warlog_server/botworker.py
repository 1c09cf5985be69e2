"""The process in which a package's house bot thinks, so that it can be stopped (botpool.py).

It is sent a battle's records, and never the secret of its dice.
"""

import faulthandler
import os
import pickle
import signal
import sys
from collections.abc import Callable
from random import Random
from typing import cast

from msgspec import Struct, json

from warlog_engine.choices import Bot, game_parameter
from warlog_engine.contract import Prompt
from warlog_engine.importedbots import ImportedBot, cause
from warlog_engine.table.decider import Table
from warlog_engine.vocabulary import Json, Refused, accepted
from warlog_replay.botanswers import checked_answer
from warlog_replay.checkpoints import Checkpoint
from warlog_replay.game import consult
from warlog_replay.journal import Journal
from warlog_replay.records import Entry, read_record

START_SECONDS = 60
"""For importing a bot and folding a log, which do not count as its thinking."""
_NICENESS = 10


class Fold(Struct, frozen=True):
    log: str
    entries: list[Entry]


class Forget(Struct, frozen=True):
    log: str


class Think(Struct, frozen=True):
    """It has two replies: one when the bot begins, unless that has a problem, and its answer."""

    log: str
    seat: int
    seconds: float


class Reply(Struct, frozen=True):
    command: Json | None = None
    problem: str = ""


def answer(bot: Bot, journal: Journal, prompt: Prompt) -> Json:
    # Seeded from public facts, so that a restart cannot change a bot's mind.
    rng = Random(f"{journal.dice.log}/{prompt.id}")
    return checked_answer(journal, consult(bot, journal, prompt, rng))


def _end_after(seconds: float) -> None:
    """In case the server has died. This timer needs no turn at the interpreter."""
    faulthandler.dump_traceback_later(seconds + 1, exit=True)


def _think(
    own: Bot | None, journal: Journal, asked: Think, reply: Callable[[Reply], object]
) -> None:
    try:
        bot = own or cast(Table, journal.decider).house_bot(journal.state, asked.seat)
        # This imports it.
        game_parameter(bot)
        if sys.platform != "win32":
            os.nice(max(0, _NICENESS - os.nice(0)))
        reply(Reply())
        _end_after(asked.seconds)
        reply(Reply(answer(bot, journal, accepted(journal.prompt(asked.seat, None)))))
    except Refused as refusal:
        reply(Reply(problem=refusal.message))
    except Exception as error:
        reply(Reply(problem=f"It raised {cause(error)}"))


def main(target: str) -> None:
    """With no target, the bot is one of the ruleset's own."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        # Whatever the bot reads or prints must keep out of those.
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    def reply(value: Reply) -> None:
        replies.write(json.encode(value) + b"\n")
        replies.flush()

    own, journals = ImportedBot(target) if target else None, dict[str, Journal]()
    while True:
        request = pickle.load(requests)
        _end_after(START_SECONDS)
        match request:
            case Fold(log, entries):
                for entry in entries:
                    if entry.number:
                        journals[log].fold(entry, read_record(entry.public, entry.number))
                    else:
                        journals[log] = Journal.open(entry)
            case Forget(log):
                del journals[log]
            case Think(log):
                _think(own, Checkpoint(journals[log]).open(), request, reply)
        faulthandler.cancel_dump_traceback_later()


def run() -> None:
    try:
        main(sys.argv[1])
    finally:
        # Without waiting for any thread that the bot has left running.
        os._exit(0)
