"""Opening battles, finding their rooms, and letting idle ones leave memory."""

import secrets
from base64 import b32encode
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from weakref import WeakValueDictionary

import structlog

from warlog_client import messages
from warlog_engine.registry import BATTLE
from warlog_engine.text import counted
from warlog_replay.dealer import Keys
from warlog_replay.journal import Journal, opening_entry
from warlog_replay.records import BadRecord, Entry
from warlog_server import clock, deadlines
from warlog_server.allowances import Household, too_fast
from warlog_server.feed import Feed
from warlog_server.node import Node
from warlog_server.refusals import Refuse, accepted, damaged, unknown_log
from warlog_server.replica import check_units
from warlog_server.room import Room
from warlog_server.seating import sit_command
from warlog_server.store import shelves
from warlog_server.store.contract import Conflict, Filed, Guest, LogInfo

logger = structlog.get_logger()

_MOST_RECENT = 1000

Mint = Callable[[str], tuple[str, bytes]]
"""From the origin of a `create` request to the new log's id and secret."""


def log_id(origin: str) -> str:
    return b32encode(sha256(origin.encode()).digest()[:10]).decode().lower()


def mint_securely(origin: str) -> tuple[str, bytes]:
    # The id is derived, so that a repeated request finds the battle it already made.
    return log_id(origin), secrets.token_bytes(32)


class Rooms:
    def __init__(self, node: Node, mint: Mint) -> None:
        self.feed = Feed(node)
        self._node, self._store, self._mint = node, node.store, mint
        # A room lives while anything holds it: a follower, a request, a bot, or recent use.
        self._live: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._recent: dict[str, Room] = {}
        self._older: dict[str, Room] = {}
        node.metrics.rooms.set_function(self.__len__)

    def __len__(self) -> int:
        return len(self._live)

    async def find(self, log: str) -> Room:
        room = self._recent.get(log) or self._live.get(log)
        if room is None:
            try:
                filed = await self._store.find(log)
            except BadRecord as error:
                self._node.battle_halted(log, damaged(error))
                raise
            if filed is None:
                raise unknown_log(log)
            room = self._live.setdefault(log, Room(filed.info, self._node))
            if len(self._recent) >= _MOST_RECENT:
                self.sweep()
        self._recent[log] = room
        return room

    async def listings(
        self, guest: Guest | None, request: messages.ListBattles
    ) -> list[messages.Listing]:
        """One guest's battles, or with None the public ones."""
        before = None
        if request.before is not None:
            filed = await self._store.find(request.before)
            mine = filed and guest and guest.id in filed.guests
            if filed is None or (filed.info.visibility == "private" and not mine):
                raise unknown_log(request.before)
            before = filed.info
        shelf = shelves.lobby(guest.id if guest else None, request.status)
        return [filed.listing for filed in await self._store.shelf(shelf, request.limit, before)]

    async def create(
        self, guest: Guest, token: str, household: Household, request: messages.Create
    ) -> messages.Joined:
        if request.lobby and request.visibility == "private":
            raise Refuse("bad_setup", "A private battle cannot have seats that anyone may take.")
        log, secret = self._mint(f"{token}/{request.id}")
        if await self._store.find(log) is None:
            network = household.digest(self._node.key)
            info = LogInfo(
                log, secret, clock.now(), request.lobby, request.visibility, guest.id, network
            )
            async with household.creating:
                await self._check_allowance(info, household)
                await self._store_new(info, *self._open(info, guest, request))
        return await (await self.find(log)).created(guest)

    async def _store_new(self, info: LogInfo, journal: Journal, entries: list[Entry]) -> None:
        due = deadlines.next_due(journal, self._node.settings)
        with suppress(Conflict):
            await self._store.create(Filed(info, journal.summary), entries, due)
            self._node.metrics.battles_created.inc()
            logger.info("battle created", log=info.id, ruleset=journal.summary.ruleset)

    async def _check_allowance(self, info: LogInfo, household: Household) -> None:
        settings = self._node.settings
        for owner, limit, who in (
            (info.creator, settings.max_battles_per_guest, "A guest"),
            (info.network, settings.max_battles_per_address, "One address"),
        ):
            if await self._store.count(shelves.unfinished(owner)) >= limit:
                raise Refuse(
                    "too_many_battles",
                    f"{who} may have {counted(limit, 'unfinished battle')}: end one first.",
                )
        if not household.new_battles.take():
            raise too_fast("new battles from your address")

    def _open(
        self, info: LogInfo, guest: Guest, request: messages.Create
    ) -> tuple[Journal, list[Entry]]:
        settings = self._node.settings
        wanted = {
            "title": request.title,
            "bots": request.bots,
            "options": request.options,
            "chats": settings.max_chats,
            "chat_length": settings.max_chat_length,
        }
        opening = opening_entry(info.id, BATTLE, request.ruleset, wanted, info.secret, info.created)
        entries = [accepted(opening)]
        journal = Journal.open(entries[0])
        check_units(journal.decider.units(journal.state), settings.max_units, "in a battle")
        if request.seat is not None:
            sit = accepted(journal.decider.commands.read(sit_command(guest)))
            step = journal.write(Keys(info.secret), request.seat, "", "", sit, info.created)
            entries.append(accepted(step).entry)
        return journal, entries

    def log_changed(self, log: str, number: int | None) -> None:
        if (room := self._live.get(log)) is not None:
            room.wake(number)

    def lobby_changed(self) -> None:
        self.feed.wake()

    async def poll(self) -> None:
        """Look for whatever a lost wake-up should have told us."""
        self.feed.wake()
        if self._store.shared:
            rooms = [room for room in self._live.values() if room.followers.audiences]
            heads = await self._store.heads([room.info.id for room in rooms])
            for room, head in zip(rooms, heads, strict=True):
                if head != room.head:
                    room.wake(None)

    def sweep(self) -> None:
        self._older, self._recent = self._recent, {}

    async def close(self) -> None:
        await self.feed.close()
        for room in list(self._live.values()):
            await room.close()
