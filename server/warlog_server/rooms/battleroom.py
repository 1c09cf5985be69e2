"""A battle's room: its seats, its referee, its house bots, and those who are held behind."""

import asyncio
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from typing import TypeVar

import structlog
from msgspec.structs import replace

from warlog_engine.choices import Choice
from warlog_engine.table.model import Abandon, Award, Concede, Rule, SeatBot, SetHold
from warlog_engine.terms import TimeControl
from warlog_engine.view import REFEREE, Summary
from warlog_engine.vocabulary import SERVER, Command, Json, Refusal, Refused, accepted
from warlog_protocol import messages
from warlog_replay import records
from warlog_replay.checkpoints import Checkpoint
from warlog_replay.journal import PLEDGE_REQUIRED, Journal, Signed
from warlog_replay.receipts import Receipt
from warlog_replay.records import BadRecord, Move, Pledge
from warlog_server import clock
from warlog_server.background import BackgroundTask
from warlog_server.node import Node
from warlog_server.rooms import answers as witnessing
from warlog_server.rooms import deadlines, frames, housebots, seating
from warlog_server.rooms.answers import Answers
from warlog_server.rooms.delayed import DelayedLog
from warlog_server.rooms.followed import FollowedLog
from warlog_server.rooms.outbox import Outbox
from warlog_server.rooms.room import PASSING, Directory, Room, is_long
from warlog_server.rooms.transaction import Proposal
from warlog_server.shares import CALLER, Purpose
from warlog_server.store.contract import Guest, StoredListing

logger = structlog.get_logger()
T = TypeVar("T")

_URGENT = (Concede, SetHold, Rule, Award)
"""These do not wait for a required witness's clock to run out."""
_MOMENT_SECONDS = 0.1


def _always(proposal: Proposal, _: Journal) -> Proposal:
    return proposal


def _signed(sent: messages.SignedCommand) -> Signed:
    move = Move(sha256(sent.written).digest(), sent.seen, sent.signature)
    return Signed(move, sent.written, sent.pledge, sent.texts)


class BattleRoom(Room):
    def __init__(self, stored: StoredListing, node: Node, directory: Directory) -> None:
        super().__init__(stored, node, directory)
        self._first_summary = stored.summary
        self._house, self._resolving = BackgroundTask(node), BackgroundTask(node)
        self._patience: asyncio.TimerHandle | None = None
        self._delayed: DelayedLog | None = None

    async def command(self, guest: Guest | None, request: messages.Submit) -> int:
        command, command_id = request.command, request.id
        kind = self._kind_of(command)
        if is_seatless := kind is not None and await self._is_seatless(kind, guest, request):
            if guest is None:
                raise Refused("guest_required", "A referee signs each act: say hello by name.")
            command = command | ({"by": guest.name} if kind and kind.official else {})
            command_id = f"{guest.id}/{request.id}"
        resolved = await self._resolve(command)
        if request.signed is not None and request.signed.pledge is not None:
            await self._check_other_history(request.signed.pledge)

        def propose(journal: Journal) -> Proposal:
            seat = SERVER if is_seatless else seating.player(self.info, journal.summary, guest)
            return Proposal(seat, resolved, command_id, request.prompt, signed)

        signed = None if is_seatless or request.signed is None else _signed(request.signed)
        is_urgent = isinstance(resolved, _URGENT)
        journal, number = await self.transact(propose, manner="insists" if is_urgent else "waits")
        return (
            number if signed or not journal.pledges.state.seats else await self._resolution(number)
        )

    async def _resolution(self, number: int) -> int:
        try:
            return await self._writer.resolution(number)
        finally:
            if self._replica.journal is not None and not self._replica.lock.locked():
                self._follow_up(self._replica.journal)

    async def resolve(self, guest: Guest | None, command: Json) -> messages.Resolved:
        """The command as it would be logged, for its sender to sign."""
        resolved = await self._resolve(command)
        async with self._replica.holding() as journal:
            seat = seating.player(self.info, journal.summary, guest)
            admitted = accepted(journal.admit(self._replica.keys, seat, accepted(resolved)))
            texts = journal.texts.of(admitted)
        return messages.Resolved(records.encode(admitted), admitted.prompted, texts)

    async def rekey(self, guest: Guest | None, request: messages.Rekey) -> int:
        if (change := request.pledge or request.handover) is None or (
            request.pledge and request.handover
        ):
            raise Refused("malformed", "Give a `pledge` or a `handover`, but not both.")
        if request.pledge is not None:
            await self._check_other_history(request.pledge)

        def propose(journal: Journal) -> Proposal:
            return Proposal(seating.player(self.info, journal.summary, guest), change, request.id)

        _, number = await self.transact(propose)
        return number

    async def _check_other_history(self, pledge: Pledge) -> None:
        """Or any player could accuse the server."""
        if (other := pledge.other_history) is not None:
            stored = await self._node.store.read(self.info.id, other.number, other.number + 1)
            is_ours = other.key.hex() in self._node.own_keys
            if not is_ours or other.hash in [entry.hash for entry in stored]:
                raise Refused(
                    "bad_receipt", "That receipt shows no other history of this server's."
                )

    async def witness(self, guest: Guest | None, request: messages.Witness) -> None:
        """An answer that comes too late is passed over, and the resolution shows as much."""
        answers = await self._take_answer(guest, request, fresh=False)
        if (answers := answers or await self._take_answer(guest, request, fresh=True)) is None:
            return
        if awaited := answers.awaited:
            # The rest are usually a moment behind, and then only the resolution need be stored.
            here = {one.viewer for one in self.followers.audiences.values() if one.is_signed}
            if here.issuperset(awaited) and await answers.wait(_MOMENT_SECONDS):
                return
            await answers.store(request.answer.seat)
            await answers.read()
        await self.transact(lambda _: None, manner="passes")

    async def _take_answer(
        self, guest: Guest | None, request: messages.Witness, *, fresh: bool
    ) -> Answers | None:
        async with self._replica.holding(fresh=fresh) as journal:
            if (declared := journal.declared) is None or declared.hash != request.declaration:
                seating.admit(self.info, journal.summary, guest, None)
                return None
            if seating.player(self.info, journal.summary, guest) != request.answer.seat:
                raise Refused("not_seated", "That answer is for another seat than yours.")
            try:
                check = partial(journal.pledges.check_answer, declared, request.answer)
                self._node.shares.run_here(check, "play")
            except BadRecord as error:
                raise Refused("bad_signature", f"That is no answer: {error.reason}.") from None
            (answers := self._replica.answers(declared)).add(request.answer)
            return answers

    def _kind_of(self, command: Json) -> type[Command] | None:
        if isinstance(self._decider, Refusal) or not isinstance(tag := command.get("type"), str):
            return None
        return self._decider.commands.types.get(tag)

    async def _is_seatless(
        self, kind: type[Command], guest: Guest | None, request: messages.Submit
    ) -> bool:
        """Whether this guest may have such a command logged with no seat."""
        if kind is SeatBot:
            return guest is not None and guest.id == self.info.creator
        if kind.official:
            return await self._is_referee((await self.latest()).summary, guest, request.invitation)
        return kind.prompted and seating.is_own_referee(self.info, self._first_summary, guest)

    async def _is_referee(self, summary: Summary, guest: Guest | None, code: str | None) -> bool:
        if seating.seat_of(summary, guest) is not None:
            return False
        if summary.terms.host:
            return await (await self._directory.find(summary.terms.host)).is_official(guest, code)
        return seating.is_own_referee(self.info, summary, guest)

    async def join(self, guest: Guest, code: str | None, *, pledges: bool) -> messages.Joined:
        def propose(journal: Journal) -> Proposal | None:
            summary = journal.summary
            is_seated = seating.seat_of(summary, guest) is not None
            # Its own referee takes no seat, and is given the invitations again.
            if is_seated or seating.is_own_referee(self.info, summary, guest):
                return None
            seat = seating.seat_to_take(self.info, summary, guest, code)
            is_fit = pledges or summary.terms.witness != "required"
            return Proposal(seat, seating.sit_command(guest) if is_fit else PLEDGE_REQUIRED)

        # Whoever is seated must get back in at once, since a roll may be waiting for them.
        journal = await self.latest()
        if seating.seat_of(journal.summary, guest) is None:
            journal, _ = await self.transact(propose)
        return seating.joined(self.info, journal.summary, guest)

    async def created(self, guest: Guest) -> messages.Joined:
        return seating.joined(self.info, await self._summary(), guest)

    async def _summary(self) -> Summary:
        self._prompt_house(journal := await self.latest())
        return journal.summary

    async def options(self, guest: Guest | None, so_far: Json) -> Choice:
        def ask(journal: Journal) -> Choice:
            is_referee = seating.is_own_referee(self.info, journal.summary, guest)
            seat = REFEREE if is_referee else seating.player(self.info, journal.summary, guest)
            prompt = accepted(journal.prompt(seat, None))
            return accepted(journal.options(prompt, so_far))

        await self._node.shares.wait("play", self.info.id)
        while True:
            async with self._replica.holding() as journal:
                seating.admit(self.info, journal.summary, guest, None)
                if journal.declared is None and not is_long(so_far):
                    choice = await self._replica.consult(journal, partial(ask, journal))
                    self._node.shares.note_play(self.info.id)
                    return choice
            if journal.declared is None:
                return await self._on_a_copy(journal, ask, "play")
            await self.transact(lambda _: None)

    async def _on_a_copy(
        self, journal: Journal, work: Callable[[Journal], T], purpose: Purpose
    ) -> T:
        """So that the room goes on meanwhile."""
        copy = self._node.shares.run_here(partial(Checkpoint, journal), purpose)
        return await self._node.shares.run(lambda: work(copy.open()), purpose, self.info.id)

    async def _as_shown_to(
        self, summary: Summary, guest: Guest | None, code: str | None
    ) -> FollowedLog:
        seating.admit(self.info, summary, guest, code)
        is_delayed = summary.terms.delay and summary.outcome is None
        is_seated = seating.seat_of(summary, guest) is not None
        if not is_delayed or is_seated or await self._is_referee(summary, guest, code):
            return self
        self._delayed = self._delayed or DelayedLog(self._replica, self._node, summary.terms.delay)
        return self._delayed

    async def receipt(self, guest: Guest | None, code: str | None) -> Receipt:
        return await (await self._as_shown_to(await self._summary(), guest, code)).signed_head()

    async def follow(
        self, outbox: Outbox, guest: Guest | None, request: messages.Follow
    ) -> messages.Following:
        summary, code = await self._summary(), request.invitation
        shown = await self._as_shown_to(summary, guest, code)
        if summary.terms.clock != TimeControl() or summary.terms.no_show:
            self.keep_time()
        viewer = seating.viewer(self.info, summary, guest, request)
        reply = messages.Following(self.info.id, 0, viewer, None, seating.watch_code(self.info))
        reply.vacancy = seating.vacancy(self.info, summary, guest, code)
        reply.is_referee = await self._is_referee(summary, guest, code)
        reply.is_creator = guest is not None and guest.id == self.info.creator
        reply.lobby, reply.visibility = self.info.lobby, self.info.visibility
        reply.delay = 0 if shown is self else summary.terms.delay
        # Spectators who need not be told apart share their frames.
        is_known = guest is not None and (viewer is not None or bool(summary.terms.delay))
        known_as = guest.id if guest and is_known else ""
        audience = frames.Audience(viewer, request.views, known_as, wants_story=request.story)
        if outbox.is_pledging and viewer is not None and viewer >= 0:
            audience = replace(audience, is_signed=True)
        reply.number = await shown.show(outbox, audience, request.after or request.start)
        return reply

    def unfollow(self, outbox: Outbox) -> None:
        super().unfollow(outbox)
        if self._delayed is not None:
            self._delayed.followers.remove(outbox)

    def _follow_up(self, journal: Journal) -> None:
        super()._follow_up(journal)
        self._prompt_house(journal)
        if self._patience is not None:
            self._patience.cancel()
            self._patience = None
        if (declared := journal.pledges.state.declared) is not None:
            # The store's deadlines would do this too, but only at a tick.
            left = witnessing.first_deadline(journal, declared, self._node.settings) - clock.now()
            if left >= 0 or not declared.witnesses:
                self._patience = asyncio.get_running_loop().call_later(
                    max(0, left) / 1000 + 0.01, self._resolving.request, self._resolve_if_due
                )

    async def _resolve_if_due(self) -> Journal:
        await self._node.uptime.catch_up()
        if (declared := (await self.latest()).declared) is not None:
            await self._replica.answers(declared).read()
        journal, _ = await self.transact(lambda _: None, manner="passes")
        return journal

    def _prompt_house(self, journal: Journal) -> None:
        if housebots.owed_by_house(journal) and not self._replica.is_full(journal):
            self._house.request(self._house_move)

    async def _house_move(self) -> None:
        CALLER.set(self._replica.owner)
        journal = await self.latest()
        if (prompt := housebots.owed_by_house(journal)) is None:
            return
        seen, choose = self.head, partial(housebots.choose, prompt=prompt)
        purpose: Purpose = "bot" if self.followers.audiences else "browsing"
        for command in (await self._on_a_copy(journal, choose, purpose), prompt.default):
            try:
                proposal = Proposal(prompt.seat, await self._resolve(command), "", prompt.id)
                _, number = await self.transact(partial(_always, proposal))
                await self._resolution(number)
                return
            except Refused as refusal:
                if refusal.code in PASSING:
                    raise
                if refusal.code != "fault" and self.head != seen:
                    # The battle moved on while it was thinking.
                    self._house.request(self._house_move)
                    return
                logger.error("house bot was refused", log=self.info.id, code=refusal.code)

    async def _meet_deadline(self, now: int) -> int | None:
        def propose(journal: Journal) -> Proposal | None:
            if (at := self._abandoned_at(journal, now)) is None or at > now:
                return None
            seconds = self._node.settings.abandon_seconds
            return Proposal(SERVER, Abandon(seconds, is_full=self._replica.is_full(journal)))

        await self._resolve_if_due()
        journal, _ = await self.transact(propose, manner="passes")
        if journal.declared is not None:
            return self._replica.next_due(journal)
        at = self._abandoned_at(journal, now)
        is_settled = at is not None or self._is_stuck(journal, now)
        if is_settled and not self._replica.undelivered(journal):
            return at
        return self._replica.next_due(journal)

    def _is_stuck(self, journal: Journal, now: int) -> bool:
        """What the server owes cannot be logged, which must not keep the battle for ever."""
        if (alarm := journal.decider.alarm(journal.state)) is not None and alarm.at <= now:
            return True
        return self._replica.is_full(journal) and housebots.owed_by_house(journal) is not None

    def _abandoned_at(self, journal: Journal, now: int) -> int | None:
        is_going_on = journal.decider.alarm(journal.state) or housebots.owed_by_house(journal)
        at = deadlines.lapse(journal, self._node.settings)
        if at is None or (is_going_on and not self._is_stuck(journal, now)):
            return None
        return at + self._node.uptime.downtime(journal.waiting_since, now)

    async def close(self) -> None:
        await super().close()
        await self._house.close()
        await self._resolving.close()
        if self._patience is not None:
            self._patience.cancel()
        if self._delayed is not None:
            await self._delayed.close()
