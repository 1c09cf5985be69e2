"""A battle's room: its seats, its referee, its house bots, and those who are held behind."""

from typing import TYPE_CHECKING

import structlog

from warlog_engine.choices import Choice
from warlog_engine.table.model import SeatBot
from warlog_engine.terms import TimeControl
from warlog_engine.view import REFEREE, Summary
from warlog_engine.vocabulary import SERVER, Command, Json, Refused, accepted
from warlog_protocol import messages
from warlog_replay.journal import Journal
from warlog_replay.receipts import Receipt
from warlog_server.chores import Chore
from warlog_server.connections.outbox import Outbox
from warlog_server.node import Node
from warlog_server.rooms import deadlines, frames, housebots, seating, thinking
from warlog_server.rooms.gallery import Gallery
from warlog_server.rooms.room import PASSING, Room
from warlog_server.rooms.stage import Stage
from warlog_server.store.contract import Guest, LogInfo

if TYPE_CHECKING:
    from warlog_server.rooms.directory import Rooms

logger = structlog.get_logger()


class BattleRoom(Room):
    def __init__(self, info: LogInfo, node: Node, rooms: "Rooms") -> None:
        super().__init__(info, node, rooms)
        self._house = Chore(node)
        self._gallery: Gallery | None = None

    async def command(self, guest: Guest | None, request: messages.Submit) -> int:
        async def act(journal: Journal) -> int:
            summary, tag = journal.summary, request.command.get("type")
            kind = journal.decider.commands.types.get(tag) if isinstance(tag, str) else None
            if kind is not None and await self._is_seatless(kind, summary, guest, request):
                if guest is None:
                    raise Refused("guest_required", "A referee signs each act: say hello by name.")
                signed = request.command | ({"by": guest.name} if kind.official else {})
                command_id = f"{guest.id}/{request.id}"
                return await self._submit(journal, SERVER, command_id, request.prompt, signed)
            seat = seating.player(self.info, summary, guest)
            return await self._submit(journal, seat, request.id, request.prompt, request.command)

        return await self._contend(act)

    async def _is_seatless(
        self, kind: type[Command], summary: Summary, guest: Guest | None, request: messages.Submit
    ) -> bool:
        """Whether this guest may have such a command logged with no seat."""
        if kind is SeatBot:
            return guest is not None and guest.id == self.info.creator
        if kind.official:
            return await self._is_referee(summary, guest, request.invitation)
        return kind.prompted and seating.is_own_referee(self.info, summary, guest)

    async def _is_referee(self, summary: Summary, guest: Guest | None, code: str | None) -> bool:
        if seating.seat_of(summary, guest) is not None:
            return False
        if summary.terms.host:
            return await (await self._rooms.host(summary.terms.host)).is_official(guest, code)
        return seating.is_own_referee(self.info, summary, guest)

    async def join(self, guest: Guest, code: str | None) -> messages.Joined:
        async def act(journal: Journal) -> messages.Joined:
            seat = seating.seat_of(journal.summary, guest)
            # Its own referee takes no seat, and is given the invitations again.
            if seat is None and not seating.is_own_referee(self.info, journal.summary, guest):
                seat = seating.seat_to_take(self.info, journal.summary, guest, code)
                await self._write(journal, seat, "", "", seating.sit_command(guest))
            return seating.joined(self.info, journal.summary, seat)

        return await self._contend(act)

    async def created(self, guest: Guest) -> messages.Joined:
        summary = await self._summary()
        return seating.joined(self.info, summary, seating.seat_of(summary, guest))

    async def _summary(self) -> Summary:
        async with self._lock:
            journal = await self._latest()
            self._prompt_house(journal)
            return journal.summary

    async def extent(self) -> tuple[int, int]:
        """Its last record and its last open roll."""
        async with self._lock:
            journal = await self._latest()
            return journal.number, journal.dice.rolls

    async def options(self, guest: Guest | None, partial: Json) -> Choice:
        async with self._lock:
            journal = await self._latest()
            is_referee = seating.is_own_referee(self.info, journal.summary, guest)
            seat = REFEREE if is_referee else seating.player(self.info, journal.summary, guest)
            prompt = accepted(journal.prompt(seat, None))
            return accepted(
                await thinking.consult(
                    journal,
                    lambda: journal.decider.options(journal.state, prompt, partial),
                    partial,
                )
            )

    async def _stage_for(self, summary: Summary, guest: Guest | None, code: str | None) -> Stage:
        seating.admit(self.info, summary, guest, code)
        is_delayed = summary.terms.delay and summary.outcome is None
        is_seated = seating.seat_of(summary, guest) is not None
        if not is_delayed or is_seated or await self._is_referee(summary, guest, code):
            return self
        self._gallery = self._gallery or Gallery(self.info, self._node, summary.terms.delay)
        return self._gallery

    async def receipt(self, guest: Guest | None, code: str | None) -> Receipt:
        return await (await self._stage_for(await self._summary(), guest, code)).signed_head()

    async def follow(
        self, outbox: Outbox, guest: Guest | None, request: messages.Follow
    ) -> messages.Following:
        summary, code = await self._summary(), request.invitation
        stage = await self._stage_for(summary, guest, code)
        if summary.terms.clock != TimeControl() or summary.terms.no_show:
            self.keep_time()
        viewer = seating.viewer(self.info, summary, guest, request)
        reply = messages.Following(self.info.id, 0, viewer, None, seating.watch_code(self.info))
        reply.vacancy = seating.vacancy(self.info, summary, guest, code)
        reply.is_referee = await self._is_referee(summary, guest, code)
        reply.is_creator = guest is not None and guest.id == self.info.creator
        reply.lobby, reply.visibility = self.info.lobby, self.info.visibility
        reply.delay = 0 if stage is self else summary.terms.delay
        # Spectators who need not be told apart share their frames.
        is_known = guest is not None and (viewer is not None or bool(summary.terms.delay))
        audience = frames.Audience(viewer, request.views, guest.id if guest and is_known else "")
        reply.number = await stage.show(outbox, audience, request.after or request.start)
        return reply

    def unfollow(self, outbox: Outbox) -> None:
        super().unfollow(outbox)
        if self._gallery is not None:
            self._gallery.followers.remove(outbox)

    def _carry_on(self, journal: Journal) -> None:
        super()._carry_on(journal)
        self._prompt_house(journal)

    def _prompt_house(self, journal: Journal) -> None:
        if housebots.owed_by_house(journal):
            self._house.request(lambda: self._contend(self._house_move))

    async def _house_move(self, journal: Journal) -> None:
        if (prompt := housebots.owed_by_house(journal)) is None:
            return
        async with self._node.bots_turn:
            command = await thinking.to_the_end(lambda: housebots.choose(journal, prompt))
        try:
            await self._write(journal, prompt.seat, "", prompt.id, command)
        except Refused as refusal:
            if refusal.code in PASSING:
                raise
            logger.error("house bot was refused", log=self.info.id, code=refusal.code)
            journal = await self._replica.journal()
            await self._write(journal, prompt.seat, "", prompt.id, prompt.default)

    async def _attend(self, journal: Journal, now: int) -> int | None:
        settings, alarm = self._node.settings, journal.decider.alarm(journal.state)
        # An alarm that is still due could not be logged, and must not keep the battle for ever.
        is_stuck = alarm is not None and alarm.at <= now
        if housebots.owed_by_house(journal):
            try:
                await self._house_move(journal)
                return self._replica.next_due(await self._replica.journal())
            except Refused as refusal:
                if refusal.code != "log_full":
                    raise
                is_stuck = True
        at = deadlines.lapse(journal, settings) if alarm is None or is_stuck else None
        if at is None:
            return None if is_stuck else self._replica.next_due(journal)
        at += await self._node.uptime.downtime(journal.waiting_since, now)
        if at <= now:
            abandon = {"type": "abandon", "seconds": settings.abandon_seconds}
            abandon["is_full"] = self._replica.is_full
            await self._write(journal, SERVER, "", "", abandon)
        elif not self._replica.errands(journal):
            return at
        return self._replica.next_due(journal)

    async def close(self) -> None:
        await super().close()
        await self._house.close()
        if self._gallery is not None:
            await self._gallery.close()
