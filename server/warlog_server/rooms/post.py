"""Doing what one log wants of another. Any node may, at any time, as often as it likes."""

import asyncio
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec
import structlog

from warlog_engine.decider.deliveries import Delivery, OpenBattle, Solve
from warlog_engine.vocabulary import Json, Refused
from warlog_replay.records import BadRecord
from warlog_server.refusals import damaged
from warlog_server.rooms.room import LOST, PASSING

if TYPE_CHECKING:
    from warlog_server.rooms.directory import Rooms

logger = structlog.get_logger()

_LOGS_AT_ONCE = 8
_SOLVE = (
    "import pkgutil, sys; "
    "sys.stdout.buffer.write(pkgutil.resolve_name(sys.argv[1])(sys.stdin.buffer.read()))"
)


class Post:
    def __init__(self, rooms: "Rooms") -> None:
        self._rooms = rooms
        self._solving = asyncio.Lock()

    async def deliver(
        self, ruleset: str, wants: Sequence[Delivery], done: set[tuple[str, str]]
    ) -> None:
        """Each log's in order. One that fails holds up no other, and is raised at the end."""
        by_log: dict[str, list[Delivery]] = {}
        for want in wants:
            by_log.setdefault(want.log, []).append(want)
        turns = asyncio.Semaphore(_LOGS_AT_ONCE)

        async def deliver_to_one(own: list[Delivery]) -> None:
            async with turns:
                for want in own:
                    if (want.log, want.id) not in done:
                        await self._deliver(ruleset, want)
                        done.add((want.log, want.id))

        tries = map(deliver_to_one, by_log.values())
        for outcome in await asyncio.gather(*tries, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome

    async def _deliver(self, ruleset: str, want: Delivery) -> None:
        try:
            if isinstance(want, OpenBattle):
                found = await self._rooms.founder.open_for(ruleset, want)
                if found is not None and found.outcome is not None:
                    # It may have reported to a restored host, which did not yet know of its match.
                    (await self._rooms.find(want.log)).repeat_errands()
            else:
                command = await self._solve(want) if isinstance(want, Solve) else want.command
                await (await self._rooms.find(want.log)).relay(want.id, command)
        except (BadRecord, Refused) as error:
            refusal = damaged(error) if isinstance(error, BadRecord) else error
            if_lost = None if isinstance(want, Solve) else want.if_lost
            # A battle's tournament may be yet to be restored.
            if refusal.code in PASSING or (refusal.code == "unknown_log" and if_lost is None):
                raise
            if refusal.code != "ended":
                logger.warning("an errand was refused", log=want.log, why=refusal.message)
            if if_lost and (isinstance(want, OpenBattle) or refusal.code in LOST):
                await self._deliver(ruleset, if_lost)

    async def _solve(self, want: Solve) -> Json:
        if want.is_large:
            async with self._solving:
                answer = await _in_another_process(want)
        else:
            answer = await asyncio.to_thread(want.solver, want.problem)
        return msgspec.json.decode(answer, type=Json)


async def _in_another_process(want: Solve) -> bytes:
    """The matching library keeps the interpreter's lock, so a thread would stall every room."""
    solver, pipe = f"{want.solver.__module__}:{want.solver.__name__}", asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-c", _SOLVE, solver, stdin=pipe, stdout=pipe, stderr=pipe
    )
    try:
        answer, errors = await process.communicate(want.problem)
    finally:
        if process.returncode is None:
            process.kill()
    if process.returncode:
        raise RuntimeError(f"{solver} failed: {errors.decode(errors='replace')[-500:]}")
    return answer
