"""Playing a seed again, here and in other processes, where sets have other orders."""

import gc
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from datetime import date
from functools import partial
from random import Random
from types import FrameType
from typing import Any

from msgspec import Struct, json

from warlog_engine.vocabulary import Json
from warlog_lab.checking.breaches import Breach, as_sent, is_in_rules, place, require_same
from warlog_lab.checking.playing import MOST_DECISIONS, play
from warlog_replay import records
from warlog_replay.game import Game

_HASH_SEEDS = 8
"""A game is played under hash seed 0, and under one of these that its own seed picks."""
_CHANCE = ("random", "secrets", "uuid")


class Plan(Struct, frozen=True):
    ruleset: str
    options: Json
    most: int = MOST_DECISIONS

    def start(self, seed: int) -> Game:
        return Game(self.ruleset, self.options, seed)


def _log(plan: Plan, seed: int) -> list[Json]:
    log = []
    for entry in play(partial(plan.start, seed), seed, plan.most).entries:
        record = records.read_record(entry.public, entry.number)
        keeper = records.read_part(entry.parts[-1], entry.number) if entry.parts else records.Part()
        said = {"opening": record.opening, "command": record.command or keeper.command}
        log.append(said | {"events": record.events, "private": keeper.events, "hash": entry.hash})
    return list(as_sent(log))


def _compare(seed: int, logs: Sequence[list[Json]], words: str) -> None:
    for number, (one, other) in enumerate(zip(*logs, strict=False)):
        try:
            require_same("same_log", words, one, other)
        except Breach as breach:
            raise Breach("same_log", breach.text, seed, number) from None


def repeat_here(plan: Plan, seed: int) -> None:
    """The first game is watched, since a clock may give the same answer twice."""
    uses: list[str] = []

    def watch(frame: FrameType, event: str, called: Any) -> None:
        if event == "call" and frame.f_globals.get("__name__") in _CHANCE:
            caller, name = frame.f_back, f"{frame.f_globals['__name__']}.{frame.f_code.co_name}"
        elif event == "c_call" and _is_chance_or_time(called):
            caller, name = frame, called.__qualname__
        else:
            return
        if caller is not None and is_in_rules(caller):
            uses.append(f"{place(caller, caller.f_lineno)} calls `{name}`.")

    usual, was_collecting = sys.getprofile(), gc.isenabled()
    # The collector runs other people's callbacks in the midst of the rules.
    gc.disable()
    sys.setprofile(watch)
    try:
        first = _log(plan, seed)
    finally:
        sys.setprofile(usual)
        if was_collecting:
            gc.enable()
        if uses:
            advice = "Rules have no clock, and no chance but `play.roll` and `play.shuffle`."
            raise Breach("same_log", f"{uses[0]} {advice}", seed)
    advice = "Something outside the state, such as a global or the ruleset itself, must change."
    try:
        second = _log(plan, seed)
    except Breach as breach:
        text = f"Only the second time that it is played: {breach.text} {advice}"
        raise Breach("same_log", text, seed, breach.record) from breach
    words = "{path} is {one} the first time that it is played, and {other} the second. "
    _compare(seed, (first, second), words + advice)


def _is_chance_or_time(called: Any) -> bool:
    owner, name = called.__self__, called.__name__
    if isinstance(owner, type):
        return issubclass(owner, date) and name in ("now", "utcnow", "today")
    return isinstance(owner, Random) or called.__module__ == "time" or called is os.urandom


def repeat_elsewhere(plan: Plan, seeds: Sequence[int]) -> None:
    """This process takes no part, since its own hash seed could not be had again."""
    shares = {0: list(seeds)}
    for seed in seeds:
        shares.setdefault(1 + seed % _HASH_SEEDS, []).append(seed)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        played = list(pool.map(partial(_in_a_child, plan), shares, shares.values()))
    for seed in seeds:
        words = "{path} is {one} with PYTHONHASHSEED=0, and {other} with "
        words += (
            f"{1 + seed % _HASH_SEEDS}. Look for a loop over a set, or a use of `hash` or `id`."
        )
        _compare(seed, [logs[seed] for logs in played if seed in logs], words)


def _in_a_child(plan: Plan, hash_seed: int, seeds: list[int]) -> dict[int, list[Json]]:
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=json.encode((plan, seeds)),
        capture_output=True,
        env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
    )
    if done.returncode:
        last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ChildProcessError(f"The games could not be played in a second process. {last}")
    logs, breach = json.decode(done.stdout, type=tuple[dict[int, list[Json]], Json | None])
    if breach:
        breach["text"] += f" That is with PYTHONHASHSEED={hash_seed}."
        raise Breach(**breach)
    return logs


def _as_a_child() -> bytes:
    plan, seeds = json.decode(sys.stdin.buffer.read(), type=tuple[Plan, list[int]])
    try:
        # The rules may print.
        with redirect_stdout(sys.stderr):
            return json.encode(({seed: _log(plan, seed) for seed in seeds}, None))
    except Breach as breach:
        return json.encode(({}, vars(breach)))


if __name__ == "__main__":
    sys.stdout.buffer.write(_as_a_child())
