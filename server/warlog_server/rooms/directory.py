"""Finding the rooms of logs, and letting idle ones leave memory."""

import asyncio
from collections.abc import AsyncIterator
from typing import cast
from weakref import WeakValueDictionary

from warlog_engine.vocabulary import Refused
from warlog_protocol import messages
from warlog_replay.journal import Journal
from warlog_replay.records import BadRecord
from warlog_server.background import BackgroundTask
from warlog_server.node import Node
from warlog_server.refusals import damaged, deleted_log, unknown_log
from warlog_server.rooms.battleroom import BattleRoom
from warlog_server.rooms.creating import LogCreator, Mint
from warlog_server.rooms.delivering import Deliverer
from warlog_server.rooms.feed import Feed
from warlog_server.rooms.hostroom import HostRoom
from warlog_server.rooms.postgameroom import PostgameRoom
from warlog_server.rooms.room import Room
from warlog_server.rooms.turns import Turns
from warlog_server.store import indexes, removals
from warlog_server.store.contract import Guest

_MOST_RECENT = 1000
_ROOMS: dict[str, type[Room]] = {"battle": BattleRoom, "postgame": PostgameRoom}


class Rooms:
    def __init__(self, node: Node, mint: Mint) -> None:
        self.turns = Turns(node, self._latest)
        self.feed, self.creator = Feed(node, self.turns), LogCreator(node, mint)
        self.deliver = Deliverer(self.find, self.creator, node).deliver
        self._node, self._store = node, node.store
        # A room lives while anything holds it: a follower, a request, a bot, or recent use.
        self._live: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._recent: dict[str, Room] = {}
        self._older: dict[str, Room] = {}
        self._notices, self._heeding = removals.Notices(node.store), asyncio.Lock()
        self._heeding_soon = BackgroundTask(node)
        node.metrics.rooms.set_function(self.__len__)

    def __len__(self) -> int:
        return len(self._live)

    async def find(self, log: str) -> Room:
        room = self._recent.get(log) or self._live.get(log)
        if room is None:
            try:
                stored = await self._store.find(log)
            except BadRecord as error:
                self._node.battle_halted(log, damaged(error))
                raise
            if stored is None:
                is_deleted = await removals.is_deleted(self._store, log)
                raise (deleted_log if is_deleted else unknown_log)(log)
            kind = _ROOMS.get(stored.summary.kind, HostRoom)
            room = self._live.setdefault(log, kind(stored, self._node, self))
            if len(self._recent) >= _MOST_RECENT:
                self.sweep()
        self._recent[log] = room
        return room

    async def _latest(self, log: str) -> Journal:
        return await (await self.find(log)).latest()

    async def battle(self, log: str) -> BattleRoom:
        if isinstance(room := await self.find(log), BattleRoom):
            return room
        if room.info.visibility == "private":
            raise unknown_log(log)
        raise Refused("wrong_kind", "That is a tournament or a campaign, not a battle.")

    async def postgame(self, log: str, guest: Guest | None, code: str | None) -> PostgameRoom:
        """That of a finished battle. It is opened when it is first asked for."""
        battle = await self.battle(log)
        opened = await self.creator.open_postgame(battle.info, await battle.finished(guest, code))
        return cast(PostgameRoom, await self.find(opened))

    async def host(self, log: str) -> HostRoom:
        if isinstance(room := await self.find(log), HostRoom):
            return room
        if room.info.visibility == "private":
            raise unknown_log(log)
        raise Refused("wrong_kind", "That is a battle, not a tournament or a campaign.")

    async def download(
        self, guest: Guest | None, request: messages.Download
    ) -> AsyncIterator[bytes]:
        if request.export == "replay.json":
            battle = await self.battle(request.log)
            return battle.page_data(await battle.receipt(guest, request.invitation))
        if request.export is not None:
            return (await self.host(request.log)).export(request.export, guest, request.invitation)
        room = await self.find(request.log)
        return room.file(await room.receipt(guest, request.invitation))

    async def listings(
        self, reader: Guest | None, request: messages.ListBattles
    ) -> list[messages.Listing]:
        """The reader's own battles, or the public ones."""
        guest = reader if request.mine else None
        before, is_behind = None, False
        if request.before is not None:
            stored = await self._store.find(request.before)
            mine = stored and guest and guest.id in stored.guests
            if stored is None or (stored.info.visibility == "private" and not mine):
                raise unknown_log(request.before)
            before, is_behind = stored.info, guest is None and stored.place == "back"
        index = indexes.lobby(guest.id if guest else None, request.status, request.kind)
        found = [] if is_behind else await self._store.index(index, request.limit, before)
        if guest is None and (room := request.limit - len(found)):
            index = indexes.behind(request.status, request.kind)
            found += await self._store.index(index, room, before if is_behind else None)
        # A battle stays in the index of a guest whose seat has moved to another.
        found = [stored for stored in found if guest is None or guest.id in stored.guests]
        waiting = await self.turns.read_for(found)
        return [self.turns.listing(one, waiting, reader.id if reader else "") for one in found]

    def log_changed(self, log: str, number: int | None) -> None:
        if (room := self._live.get(log)) is not None:
            room.wake(number)

    def keep_time(self) -> None:
        for room in self._live.values():
            if room.followers.audiences:
                room.keep_time()

    def lobby_changed(self) -> None:
        self.feed.wake()

    def log_rewritten(self) -> None:
        self._heeding_soon.request(self.heed_removals)

    async def heed_removals(self) -> None:
        async with self._heeding:
            notices, is_lossy = await self._notices.read()
            for log in [*self._live] if is_lossy else {notice.log for notice in notices}:
                if (room := self._live.get(log)) is not None:
                    await room.reload()
            for notice in notices:
                await self.feed.unlist(notice)

    async def poll(self) -> None:
        """Look for whatever a lost wake-up should have told us."""
        self.feed.wake()
        self.feed.look_at_turns()
        if self._store.shared:
            rooms = [room for room in self._live.values() if room.followers.audiences]
            heads = await self._store.heads([room.info.id for room in rooms])
            for room, head in zip(rooms, heads, strict=True):
                if head != room.head:
                    room.wake(None)

    def sweep(self) -> None:
        self._older, self._recent = self._recent, {}

    async def close(self) -> None:
        await self._heeding_soon.close()
        await self.feed.close()
        for room in list(self._live.values()):
            await room.close()
