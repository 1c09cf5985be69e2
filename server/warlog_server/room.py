"""One log in memory: its queue, and what may be asked of it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

import structlog
from msgspec.structs import replace

from warlog_client import messages
from warlog_engine.choices import Choice
from warlog_engine.vocabulary import SERVER, Json
from warlog_replay import logfile
from warlog_replay.audit import Auditor
from warlog_replay.findings import RecordAudit
from warlog_replay.journal import Journal
from warlog_replay.receipts import Receipt
from warlog_replay.records import BadRecord, Entry
from warlog_server import deadlines, frames, housebots, seating
from warlog_server.chores import Chore
from warlog_server.node import Node
from warlog_server.outbox import Outbox
from warlog_server.refusals import Refuse, accepted
from warlog_server.replica import Replica
from warlog_server.store.contract import Conflict, Guest, LogInfo, StoreError

logger = structlog.get_logger()
T = TypeVar("T")

_RACES = 8
_DOWNLOAD_BATCH = 256


class Room:
    """The lock is the queue: it is fair, and it keeps reads behind a pending append."""

    def __init__(self, info: LogInfo, node: Node) -> None:
        self.info = info
        self.followers = frames.Followers(info.id, node)
        self._node = node
        self._lock = asyncio.Lock()
        self._replica = Replica(info, node, self.followers)
        self._catching_up, self._house = Chore(node), Chore(node)
        self._rumoured = 0

    @property
    def head(self) -> messages.Head:
        return self._replica.head

    async def _latest(self) -> Journal:
        await self._replica.catch_up()
        return await self._replica.journal()

    async def _contend(self, act: Callable[[Journal], Awaitable[T]]) -> T:
        """Act on the replica. If another node turns out to be ahead, catch up and act afresh."""
        async with self._lock:
            if not self.followers.audiences:
                # No wake-ups come, so it is likely behind, and a lost race costs a rebuild.
                await self._replica.catch_up()
            for _ in range(_RACES):
                journal = await self._replica.journal()
                try:
                    return await act(journal)
                except Conflict:
                    self._node.metrics.conflicts.inc()
                except Refuse as refusal:
                    if refusal.code in ("unknown", "fault") or not await self._replica.catch_up():
                        raise
        raise Refuse("unavailable", "This battle is too busy; try again.")

    async def _write(
        self, journal: Journal, seat: int, command_id: str, prompt: str, data: Json
    ) -> int:
        decider = journal.decider
        command = accepted(decider.resolve(accepted(decider.commands.read(data))))
        try:
            number = await self._replica.write(seat, command_id, prompt, command)
        except StoreError as error:
            self._node.store_failed(error)
            # If it was stored after all, the followers must hear of it.
            self.wake(None)
            raise Refuse(
                "unknown", "The command may or may not be stored; send it again."
            ) from None
        self._prompt_house(journal)
        return number

    async def command(self, guest: Guest | None, request: messages.Submit) -> int:
        async def act(journal: Journal) -> int:
            seat = seating.player(self.info, journal.summary, guest)
            if (number := journal.accepted.get((seat, request.id))) is not None:
                self._prompt_house(journal)
                return number
            return await self._write(journal, seat, request.id, request.prompt, request.command)

        return await self._contend(act)

    async def join(self, guest: Guest, code: str | None) -> messages.Joined:
        async def act(journal: Journal) -> messages.Joined:
            seat = seating.seat_of(journal.summary, guest)
            if seat is None:
                seat = seating.seat_to_take(self.info, journal.summary, guest, code)
                await self._write(journal, seat, "", "", seating.sit_command(guest))
            return seating.joined(self.info, journal.summary, seat)

        return await self._contend(act)

    async def created(self, guest: Guest) -> messages.Joined:
        async with self._lock:
            summary = (await self._latest()).summary
            return seating.joined(self.info, summary, seating.seat_of(summary, guest))

    async def options(self, guest: Guest | None, partial: Json) -> Choice:
        async with self._lock:
            journal = await self._latest()
            seat = seating.player(self.info, journal.summary, guest)
            prompt = accepted(journal.prompt(seat, None))
            return accepted(journal.decider.options(journal.state, prompt, partial))

    async def receipt(self, guest: Guest | None, code: str | None) -> Receipt:
        async with self._lock:
            journal = await self._latest()
            seating.admit(self.info, journal.summary, guest, code)
            return frames.receipt(journal, self._node.signer)

    async def download(self, guest: Guest | None, code: str | None) -> AsyncIterator[bytes]:
        """The file in pieces, so that a slow reader holds little memory."""
        head = await self.receipt(guest, code)
        yield logfile.HEADER
        for start in range(0, head.number + 1, _DOWNLOAD_BATCH):
            stop = min(start + _DOWNLOAD_BATCH, head.number + 1)
            yield logfile.blocks(await self._read(start, stop), head)
        yield logfile.signature_block(head)

    async def audit(self, guest: Guest | None, request: messages.AskAudit) -> RecordAudit:
        """From what a download holds, and no more, so that it can betray no secret."""
        head, last = await self.receipt(guest, request.invitation), request.record
        if last > head.number:
            raise Refuse("unknown_record", f"This log has records 0 to {head.number}.")
        (first,) = await self._read(0, 1)
        auditor = Auditor(first, self.info.secret if head.final else None, only=last)
        for start in range(1, last + 1, _DOWNLOAD_BATCH):
            entries = await self._read(start, min(start + _DOWNLOAD_BATCH, last + 1))
            shown = entries if head.final else [replace(entry, parts=()) for entry in entries]
            await asyncio.to_thread(auditor.add_all, shown)
        return auditor.findings

    async def follow(
        self, outbox: Outbox, guest: Guest | None, request: messages.Follow
    ) -> messages.Following:
        origin = request.after or request.start
        async with self._lock:
            journal = await self._latest()
            seating.admit(self.info, journal.summary, guest, request.invitation)
            viewer = seating.viewer(journal.summary, guest, request.viewer)
            audience = frames.Audience(viewer, request.views)
            vacancy = seating.vacancy(self.info, journal.summary, guest, request.invitation)
            self._prompt_house(journal)
            if origin is None or origin == journal.number:
                outbox.send(frames.snapshot(journal, audience.viewer, self._node.signer))
                return self._attach(outbox, audience, vacancy)
            if origin == self.head:
                return self._attach(outbox, audience, vacancy)
            if (origin if isinstance(origin, int) else origin.number) >= journal.number:
                raise Refuse(*frames.DIVERGED)
        # The bulk goes at the reader's pace while the room plays on.
        catch_up = frames.CatchUp(origin, audience, self._node.signer)
        while self._replica.published - catch_up.next_number >= catch_up.stretch:
            for message in await asyncio.to_thread(catch_up.add, await self._next_batch(catch_up)):
                await outbox.send_paced(message)
        async with self._lock:
            await self._replica.journal()
            while catch_up.next_number <= self._replica.published:
                for message in catch_up.add(await self._next_batch(catch_up)):
                    outbox.send(message)
            if catch_up.head != self.head:
                raise Refuse(*frames.DIVERGED)
            return self._attach(outbox, audience, vacancy)

    async def _next_batch(self, catch_up: frames.CatchUp) -> list[Entry]:
        stop = min(catch_up.next_stop, self._replica.published + 1)
        return await self._read(catch_up.next_number, stop)

    async def _read(self, start: int, stop: int) -> list[Entry]:
        entries = await self._node.store.read(self.info.id, start, stop)
        if len(entries) != stop - start:
            missing = set(range(start, stop)) - {entry.number for entry in entries}
            raise BadRecord(min(missing, default=start), "it is missing")
        return entries

    def _attach(
        self, outbox: Outbox, audience: frames.Audience, vacancy: int | None
    ) -> messages.Following:
        self.followers.add(outbox, audience)
        log, number, code = self.info.id, self._replica.published, seating.watch_code(self.info)
        return messages.Following(log, number, audience.viewer, vacancy, code)

    def wake(self, number: int | None) -> None:
        """The store is said to have this record, or with None, may have changed in any way."""
        self._rumoured = max(self._rumoured, number or 0)
        self._catching_up.request(self._catch_up)

    async def _catch_up(self) -> None:
        async with self._lock:
            number, self._rumoured = self._rumoured, 0
            await self._replica.catch_up(is_behind=number > self._replica.published)

    def _prompt_house(self, journal: Journal) -> None:
        if housebots.owed_by_house(journal):
            self._house.request(lambda: self._contend(self._house_move))

    async def _house_move(self, journal: Journal) -> None:
        if (prompt := housebots.owed_by_house(journal)) is None:
            return
        command = await asyncio.to_thread(housebots.choose, journal, prompt)
        try:
            await self._write(journal, prompt.seat, "", prompt.id, command)
        except Refuse as refusal:
            if refusal.code in (*messages.TRY_AGAIN, "newer_rules"):
                raise
            logger.error("house bot was refused", log=self.info.id, code=refusal.code)
            journal = await self._replica.journal()
            await self._write(journal, prompt.seat, "", prompt.id, prompt.default)

    async def attend(self, now: int) -> int | None:
        """Do what was due by `now`, and say when to look again."""
        settings = self._node.settings

        async def act(_: Journal) -> int | None:
            journal = await self._latest()
            if journal.summary.outcome is not None:
                return None
            at = await deadlines.abandoned_at(journal, settings, self._node.store)
            if housebots.owed_by_house(journal):
                try:
                    await self._house_move(journal)
                    return deadlines.next_due(await self._replica.journal(), settings)
                except Refuse as refusal:
                    if refusal.code != "log_full":
                        raise
            if at is None or at > now:
                return at
            abandon = {"type": "abandon", "seconds": settings.abandon_seconds}
            await self._write(journal, SERVER, "", "", abandon)
            return None

        return await self._contend(act)

    async def close(self) -> None:
        await self._catching_up.close()
        await self._house.close()
