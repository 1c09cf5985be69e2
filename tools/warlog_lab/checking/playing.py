"""One game of random play, which stops at a breach however the rules go wrong."""

import signal
from _thread import interrupt_main
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from threading import Event, Thread
from time import process_time
from typing import NoReturn

from warlog_engine.choices import Option
from warlog_engine.contract import Prompt
from warlog_engine.vocabulary import Json, Refused
from warlog_lab.checking.breaches import Breach, as_sent, blaming, brief, origin
from warlog_replay.folding import Step
from warlog_replay.game import Game

MOST_DECISIONS = 2000
PATIENCE = 10.0
"""The seconds of work that one decision may take."""
_MOST_CHOICES = 1000
_DEFAULTS = 0.1
"""The share of random answers that are the prompt's default."""


class _Hung(BaseException):
    """No rule catches it, since it is no `Exception`."""


def play(
    start: Callable[[], Game],
    seed: int,
    most: int = MOST_DECISIONS,
    bots: Sequence[str] = ("random",),
    after: Callable[[Game], None] = lambda _: None,
) -> Game:
    """`after` is called at the start, and after each decision. The seats take `bots` in turn."""
    rng, record, used = Random(f"play/{seed}"), 0, set[str]()
    try:
        with _watchdog(lambda: record), blaming("crash", "In play"):
            game, owed = start(), set[str]()
            for decisions in range(most + 1):
                record = game.journal.number
                after(game)
                if game.outcome is not None:
                    return game
                prompts = game.prompts
                _check_prompts(prompts, used - owed, len(game.sides))
                if decisions < most:
                    prompt = rng.choice(prompts)
                    _answer(game, prompt, bots[prompt.seat % len(bots)], rng)
                    used |= (ids := {one.id for one in prompts})
                    owed = ids - {prompt.id}
            text = f"`result` is still None after {most} decisions. "
            raise Breach("ending", text + "If a game can be that long, raise --decisions.")
    except Breach as breach:
        breach.seed, breach.record = seed, record
        raise


def _check_prompts(prompts: list[Prompt], passed: set[str], seats: int) -> None:
    if not prompts:
        raise Breach("ending", "`waiting` gives no prompt, but `result` is None, so play is stuck.")
    for index, prompt in enumerate(prompts):
        earlier = prompts[:index]
        if prompt.id in passed or any(one.id == prompt.id for one in earlier):
            raise Breach("prompts", f"The prompt id {prompt.id!r} is used a second time.")
        if prompt.seat not in range(seats):
            raise Breach("prompts", f"{prompt.id!r} is for seat {prompt.seat}, which is no seat.")
        if any(one.seat == prompt.seat for one in earlier):
            raise Breach("prompts", f"Seat {prompt.seat} owes two decisions at once.")


def _answer(game: Game, prompt: Prompt, bot: str, rng: Random) -> None:
    if bot != "random":
        give(game, prompt, game.choose(bot, prompt.seat))
    elif rng.random() < _DEFAULTS:
        give(game, prompt, prompt.default)
    else:
        give(game, prompt, completed(game, prompt, rng.choice(offered(game, prompt, {})), rng))


def offered(game: Game, prompt: Prompt, partial: Json) -> list[Option]:
    lead = f"When seat {prompt.seat} asks for the options of {prompt.id!r} with {brief(partial)}"
    with blaming("legal", lead):
        options = game.options(as_sent(partial), prompt.seat).options
    if not options:
        raise Breach("legal", f"{lead}, there are none.")
    return options


def completed(game: Game, prompt: Prompt, option: Option, rng: Random) -> Json:
    """A whole command that begins with this option."""
    for _ in range(_MOST_CHOICES):
        if option.done:
            return option.command
        option = rng.choice(offered(game, prompt, option.command))
    text = f"The options of {prompt.id!r} never come to one that is `done`: {brief(option.command)}"
    raise Breach("legal", f"{text} leads to more.")


def give(game: Game, prompt: Prompt, command: Json) -> Step:
    """A command that must be accepted."""
    kind = "default" if command == prompt.default else "option"
    lead = f"When seat {prompt.seat} answers {prompt.id!r} with the {kind} {brief(command)}"
    with blaming("crash", lead):
        try:
            return game.step(as_sent(command), prompt.seat)
        except Refused as error:
            raise Breach("legal", f"{lead}, it is refused: {error.message}") from error


@contextmanager
def _watchdog(progress: Callable[[], int]) -> Iterator[None]:
    """It simulates a signal from a thread, since Windows has no alarm."""
    done = Event()

    def watch() -> None:
        seen, since = progress(), process_time()
        while process_time() - since < PATIENCE:
            if done.wait(PATIENCE / 10):
                return
            if seen != (seen := progress()):
                since = process_time()
        interrupt_main(signal.SIGABRT)

    def stop(*_: object) -> NoReturn:
        raise _Hung

    usual = signal.signal(signal.SIGABRT, stop)
    Thread(target=watch, daemon=True).start()
    try:
        yield
    except _Hung as hung:
        text = f"{origin(hung)} is still running after {PATIENCE:g} seconds on one decision."
        raise Breach("ending", text) from None
    finally:
        done.set()
        signal.signal(signal.SIGABRT, usual or signal.SIG_DFL)
