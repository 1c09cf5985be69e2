"""One log in memory: its queue, its followers and its house bots."""

import asyncio

import structlog

from warlog_client import messages
from warlog_engine.choices import Choice
from warlog_engine.view import Summary
from warlog_engine.vocabulary import Json
from warlog_replay import logfile
from warlog_replay.journal import Journal
from warlog_replay.receipts import Receipt, Signer
from warlog_replay.records import BadRecord, Entry
from warlog_server import frames, housebots, identity
from warlog_server.outbox import Outbox
from warlog_server.refusals import Refuse, accepted
from warlog_server.replica import Replica
from warlog_server.store.contract import Conflict, Guest, LogInfo, Store, StoreError

logger = structlog.get_logger()

_RETRY_SECONDS = 1.0
_RACES = 5


def seat_of(summary: Summary, guest: Guest | None) -> int | None:
    if guest is not None:
        for number, seat in enumerate(summary.seats):
            if seat.guest == guest.id:
                return number
    return None


def sit_command(guest: Guest) -> Json:
    return {"type": "sit", "guest": guest.id, "name": guest.name}


def _player(summary: Summary, guest: Guest | None) -> int:
    seat = seat_of(summary, guest)
    if seat is None:
        raise Refuse("not_seated", "You have no seat in this battle: spectators only watch.")
    return seat


class Room:
    """The lock is the queue: it is fair, and it keeps reads behind a pending append."""

    def __init__(self, info: LogInfo, store: Store, signer: Signer, max_records: int) -> None:
        self.info = info
        self._store, self._signer = store, signer
        self._lock = asyncio.Lock()
        self._followers = frames.Followers(signer)
        self._replica = Replica(info, store, max_records, self._followers.publish)
        self._tending: asyncio.Task[None] | None = None
        self._closed = False

    async def command(self, guest: Guest | None, request: messages.Submit) -> int:
        async with self._lock:
            for _ in range(_RACES):
                journal = await self._replica.journal()
                seat = _player(journal.summary, guest)
                if (number := journal.accepted.get((seat, request.id))) is not None:
                    return number
                number = await self._write(
                    journal, seat, request.id, request.prompt, request.command
                )
                if number is not None:
                    return number
        raise Refuse("unavailable", "This battle is too busy; send the command again.")

    async def _write(
        self, journal: Journal, seat: int, command_id: str, prompt: str, data: Json
    ) -> int | None:
        """None if another writer got there first, so that the command must be decided again."""
        decider = journal.decider
        command = accepted(decider.resolve(accepted(decider.commands.read(data))))
        try:
            return await self._replica.write(seat, command_id, prompt, command)
        except Conflict:
            return None
        except StoreError as error:
            logger.error("append failed", log=self.info.id, problem=str(error))
            raise Refuse(
                "unknown", "The command may or may not be stored; send it again."
            ) from None
        finally:
            if self._replica.is_stale or housebots.owed_by_house(journal):
                self._tend_soon()

    async def join(self, guest: Guest, code: str | None) -> messages.Joined:
        async with self._lock:
            for _ in range(_RACES):
                journal = await self._replica.journal()
                mine = seat_of(journal.summary, guest)
                seat = self._seat_to_take(journal.summary, code, mine)
                if seat == mine or await self._write(journal, seat, "", "", sit_command(guest)):
                    return self._joined(journal.summary, seat)
        raise Refuse("unavailable", "This battle is too busy; try again.")

    def _seat_to_take(self, summary: Summary, code: str | None, mine: int | None) -> int:
        if mine is not None:
            return mine
        if code is not None:
            return identity.invited_seat(self.info.secret, len(summary.seats), code)
        free = [number for number, seat in enumerate(summary.seats) if seat.free]
        if not free:
            raise Refuse("seat_taken", "Every seat is taken; you can still watch.")
        if not self.info.lobby:
            raise Refuse("invitation_required", "A seat in this battle needs an invitation.")
        return free[0]

    async def created(self, guest: Guest) -> messages.Joined:
        async with self._lock:
            summary = (await self._replica.journal()).summary
            return self._joined(summary, seat_of(summary, guest))

    def _joined(self, summary: Summary, seat: int | None) -> messages.Joined:
        invitations = [
            messages.SeatCode(number, identity.invitation(self.info.secret, number))
            for number, other in enumerate(summary.seats)
            if other.free and summary.outcome is None
        ]
        return messages.Joined(self.info.id, seat, invitations)

    async def options(self, guest: Guest | None, partial: Json) -> Choice:
        async with self._lock:
            journal = await self._replica.journal()
            prompt = accepted(journal.prompt(_player(journal.summary, guest), None))
            return accepted(journal.decider.options(journal.state, prompt, partial))

    async def receipt(self) -> Receipt:
        async with self._lock:
            return frames.receipt(await self._replica.journal(), self._signer)

    async def download(self) -> bytes:
        head = await self.receipt()
        entries = await self._store.read(self.info.id, 0, head.number + 1)
        return await asyncio.to_thread(logfile.dump, entries, head)

    async def follow(
        self, outbox: Outbox, guest: Guest | None, request: messages.Follow
    ) -> messages.Following:
        self.unfollow(outbox)
        origin = request.after or request.start
        async with self._lock:
            journal = await self._replica.journal()
            audience = frames.Audience(seat_of(journal.summary, guest), request.views)
            if housebots.owed_by_house(journal):
                self._tend_soon()
            if origin is None or origin == journal.number:
                outbox.send(frames.snapshot(journal, audience.viewer, self._signer))
                return self._attach(outbox, audience)
            if origin == messages.Head(journal.number, journal.hash):
                return self._attach(outbox, audience)
            if (origin if isinstance(origin, int) else origin.number) >= journal.number:
                raise Refuse(*frames.DIVERGED)
        # The bulk goes at the reader's pace while the room plays on.
        catch_up = frames.CatchUp(origin, audience, self._signer)
        while self._replica.published - catch_up.next_number >= catch_up.stretch:
            for message in await asyncio.to_thread(catch_up.add, await self._next_batch(catch_up)):
                await outbox.send_paced(message)
        async with self._lock:
            while catch_up.next_number <= self._replica.published:
                for message in catch_up.add(await self._next_batch(catch_up)):
                    outbox.send(message)
            return self._attach(outbox, audience)

    async def _next_batch(self, catch_up: frames.CatchUp) -> list[Entry]:
        start = catch_up.next_number
        stop = min(catch_up.next_stop, self._replica.published + 1)
        if not (entries := await self._store.read(self.info.id, start, stop)):
            raise BadRecord(start, "it is missing")
        return entries

    def _attach(self, outbox: Outbox, audience: frames.Audience) -> messages.Following:
        self._followers.audiences[outbox] = audience
        return messages.Following(self.info.id, self._replica.published, audience.viewer)

    def unfollow(self, outbox: Outbox) -> None:
        self._followers.audiences.pop(outbox, None)

    def _tend_soon(self) -> None:
        """Do in the background what no client is waiting on: recovery, and house bots' moves."""
        if self._tending is None and not self._closed:
            self._tending = asyncio.create_task(self._tend())

    async def _tend(self) -> None:
        try:
            while True:
                try:
                    async with self._lock:
                        if not await self._house_move():
                            return
                except (StoreError, Refuse) as error:
                    if isinstance(error, Refuse) and error.code not in messages.TRY_AGAIN:
                        logger.error("house bot is stuck", log=self.info.id, code=error.code)
                        return
                    await asyncio.sleep(_RETRY_SECONDS)
        finally:
            self._tending = None

    async def _house_move(self) -> bool:
        journal = await self._replica.journal()
        if (prompt := housebots.owed_by_house(journal)) is None:
            return False
        command = await asyncio.to_thread(housebots.choose, journal, prompt)
        try:
            await self._write(journal, prompt.seat, "", prompt.id, command)
        except Refuse as refusal:
            if refusal.code in messages.TRY_AGAIN:
                raise
            logger.error("house bot was refused", log=self.info.id, code=refusal.code)
            await self._write(
                await self._replica.journal(), prompt.seat, "", prompt.id, prompt.default
            )
        return True

    async def close(self) -> None:
        self._closed = True
        if self._tending is not None:
            self._tending.cancel()
            await asyncio.wait([self._tending])
