"""The room of a tournament or a campaign: entering by link, its commands, and its exports."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import cast

import structlog
from msgspec import json, to_builtins

from warlog_engine.campaign import exports as sheets
from warlog_engine.campaign.view import CampaignView
from warlog_engine.campaign.view import Match as Meeting
from warlog_engine.decider.deliveries import OpenBattle, Report, ReportLost
from warlog_engine.hosting import core as hosting
from warlog_engine.hosting.core import ORGANISER, REFEREE, Host
from warlog_engine.tournament import exports
from warlog_engine.tournament.commands import RaiseDispute
from warlog_engine.tournament.view import Match, TournamentView
from warlog_engine.vocabulary import SERVER, Command, Json, Refused
from warlog_protocol import messages
from warlog_replay import archive, logfile
from warlog_replay.journal import Journal
from warlog_replay.receipts import Receipt
from warlog_replay.records import BadRecord
from warlog_server.connections.outbox import Outbox
from warlog_server.rooms import frames
from warlog_server.rooms.rolecodes import RoleCodes
from warlog_server.rooms.room import LOST, Room
from warlog_server.store.contract import Guest, check_whole

logger = structlog.get_logger()


class HostRoom(Room):
    """It always acts on a fresh replica: a link that another node has replaced must not work."""

    async def command(self, guest: Guest | None, request: messages.Submit) -> int:
        await self._check_dispute(request.command)

        async def act(journal: Journal) -> int:
            seat = RoleCodes(self.info, journal.state).seat(guest, request.invitation)
            if seat is None:
                raise Refused("not_seated", "For that, use the organiser's link or a personal one.")
            is_own = (request.command.get("type"), request.command.get("link")) == ("reissue", 0)
            if is_own and request.invitation is not None:
                # Whoever needs the link could not learn the new one.
                raise Refused(
                    "not_allowed", "Its creator replaces that link, and gives none to do so."
                )
            return await self._submit(journal, seat, request.id, "", request.command)

        return await self._contend(act, fresh=True)

    async def relay(self, command_id: str, command: Command | Json) -> None:
        if isinstance(command, Report) and not isinstance(command, ReportLost):
            # Opening it first shows whether the battle that reports is really this match's.
            lost = hosting.if_lost(self.info.id, command.match)
            await self._deliver(lambda want: isinstance(want, OpenBattle) and want.if_lost == lost)
        await super().relay(command_id, command)

    async def _check_dispute(self, command: Json) -> None:
        """Only a sealed battle's own log says which rolls and records it has."""
        if command.get("type") != "dispute":
            return
        async with self._lock:
            journal = await self._latest()
            asked = journal.decider.commands.read(command)
            if not isinstance(asked, RaiseDispute):
                return
            match = journal.state.matches.get(asked.match)
        if match is not None and match.hash:
            last, rolls = await (await self._rooms.battle(match.battle)).extent()
            if (asked.record or 0) > last:
                raise Refused("unknown_record", f"That battle has records 0 to {last}.")
            if (asked.roll or 0) > rolls:
                raise Refused(
                    "unknown_roll", f"There is no roll {asked.roll}: that battle has {rolls}."
                )

    async def is_official(self, guest: Guest | None, code: str | None) -> bool:
        if code is None and (guest is None or guest.id != self.info.creator):
            return False
        async with self._lock:
            codes = RoleCodes(self.info, (await self._latest()).state)
            try:
                return codes.seat(guest, code) in (ORGANISER, REFEREE)
            except Refused:
                return False

    async def enter(self, guest: Guest | None, request: messages.Enter) -> messages.Admitted:
        async def act(journal: Journal) -> tuple[messages.Admitted, list[str]]:
            journal = await self._ring(journal)
            state: Host = journal.state
            codes = RoleCodes(self.info, state)
            seat = codes.seat(guest, request.invitation)
            entrant = state.entrants.get(seat or 0)
            wants_seat = request.claim and not state.is_closed
            if wants_seat and guest and entrant and entrant.guest != guest.id:
                await self._write(journal, SERVER, "", "", hosting.Claim(entrant.number, guest.id))
            elif request.release and guest and entrant and entrant.guest == guest.id:
                await self._write(journal, SERVER, "", "", hosting.Claim(entrant.number, ""))
            return codes.admitted(seat, request.invitation), state.battles_of(seat or 0)

        reply, battles = await self._contend(act, fresh=True)
        # So that the battles it leads to are there, and an entrant's seat is theirs.
        if reply.entrant is None:
            await self._deliver(lambda want: isinstance(want, OpenBattle))
        elif battles:
            await self._deliver(lambda want: want.log in battles)
        return reply

    async def sign_up(self, guest: Guest, request: messages.SignUp) -> messages.Admitted:
        name, club = request.name.strip(" "), request.club.strip(" ")

        async def act(journal: Journal) -> messages.Admitted:
            state: Host = journal.state
            codes = RoleCodes(self.info, state)
            if not codes.may_sign_up(request.invitation):
                raise Refused("invitation_required", "To sign up, use the current sign-up link.")
            own = [
                n for n, one in state.entrants.items() if (one.guest, one.name) == (guest.id, name)
            ]
            if not own:
                await self._write(journal, SERVER, "", "", hosting.SignUp(name, club, guest.id))
            return codes.admitted(own[0] if own else len(state.entrants), request.invitation)

        return await self._contend(act, fresh=True)

    async def follow(
        self, outbox: Outbox, guest: Guest | None, request: messages.Follow
    ) -> messages.Following:
        audience = frames.Audience(None, request.views, is_paged=request.paged)
        number = await self.show(outbox, audience, request.after or request.start)
        return messages.Following(self.info.id, number, None)

    async def history(self, request: messages.AskHistory) -> messages.History:
        async with self._lock:
            state: Host = (await self._latest()).state
            found = state.past(request.round, request.sheets)
            numbers = [n for n in found if request.before is None or n < request.before]
            page = numbers[-request.limit :]
            entries = {str(number): to_builtins(found[number]) for number in page}
            return messages.History(entries, page[0] if page != numbers else None)

    async def receipt(self, guest: Guest | None, code: str | None) -> Receipt:
        return await self.signed_head()

    async def export(
        self, what: messages.Export, guest: Guest | None, code: str | None
    ) -> AsyncIterator[bytes]:
        async with self._lock:
            journal = await self._latest()
            view = cast(TournamentView | CampaignView, journal.view(None))
            head = frames.receipt(journal, self._node.signer)
            kind = journal.summary.kind
        if what != "archive.zip":
            yield await asyncio.to_thread(_exported, view, what)
        else:
            await self._deliver(lambda want: isinstance(want, OpenBattle))
            packer = archive.Packer()
            yield await asyncio.to_thread(packer.add, kind, await _whole(self.file(head)))
            matches: list[Match | Meeting] = [*view.matches.values()]
            for match in matches:
                if match.battle and (file := await self._sound_file(match, guest, code)):
                    yield await asyncio.to_thread(packer.add, match.battle, file)
            yield packer.close()

    async def _sound_file(
        self, match: Match | Meeting, guest: Guest | None, code: str | None
    ) -> bytes:
        """Empty for a battle that is damaged: the rest is worth having, and `verify` names it."""
        try:
            return await self._battle_file(match, guest, code)
        except (BadRecord, Refused) as error:
            if isinstance(error, Refused) and error.code not in LOST:
                raise
            logger.error("a battle is left out of an archive", log=match.battle, problem=str(error))
            return b""

    async def _battle_file(
        self, match: Match | Meeting, guest: Guest | None, code: str | None
    ) -> bytes:
        if match.hash:
            # Its hash vouches for it, which spares running every battle through the rules again.
            entries = await self._node.store.read(match.battle)
            head = messages.Head(len(entries) - 1, bytes.fromhex(match.hash))
            await asyncio.to_thread(check_whole, entries, head if entries else None)
            seal = self._node.signer.sign(match.battle, head.number, head.hash, final=True)
            return logfile.dump(entries, seal)
        room = await self._rooms.battle(match.battle)
        return await _whole(room.file(await room.receipt(guest, code)))


def _exported(view: TournamentView | CampaignView, what: messages.Export) -> bytes:
    made: dict[messages.Export, Callable[[], bytes]]
    if isinstance(view, CampaignView):
        made = {
            "sheets.csv": lambda: sheets.sheets_csv(view),
            "history.csv": lambda: sheets.history_csv(view),
            "sheets.html": lambda: sheets.page(view),
        }
    else:
        made = {
            "standings.csv": lambda: exports.as_csv(view, "standings"),
            "matches.csv": lambda: exports.as_csv(view, "matches"),
            "results.json": lambda: json.format(json.encode(exports.whole(view))) + b"\n",
        }
    if what not in made:
        raise Refused("wrong_kind", f"This log has no {what}; try archive.zip, {', '.join(made)}.")
    return made[what]()


async def _whole(pieces: AsyncIterator[bytes]) -> bytes:
    return b"".join([piece async for piece in pieces])
