"""Opening battles, finding their rooms, and letting idle ones leave memory."""

import asyncio
import secrets
from base64 import b32encode
from collections.abc import Callable
from hashlib import sha256
from weakref import WeakValueDictionary

import structlog

from warlog_client import messages
from warlog_engine.registry import BATTLE
from warlog_engine.text import quoted
from warlog_replay.dealer import Keys
from warlog_replay.journal import Journal, opening_entry
from warlog_replay.receipts import Signer
from warlog_server.refusals import Refuse, accepted
from warlog_server.replica import now
from warlog_server.room import Room, sit_command
from warlog_server.settings import Settings
from warlog_server.store.contract import Conflict, Guest, LogInfo, Store

logger = structlog.get_logger()

Mint = Callable[[str], tuple[str, bytes]]
"""From the origin of a `create` request to the new log's id and secret."""


def log_id(origin: str) -> str:
    return b32encode(sha256(origin.encode()).digest()[:10]).decode().lower()


def mint_securely(origin: str) -> tuple[str, bytes]:
    # The id is derived, so that a repeated request finds the battle it already made.
    return log_id(origin), secrets.token_bytes(32)


class Rooms:
    def __init__(self, settings: Settings, store: Store, signer: Signer, mint: Mint) -> None:
        self._settings, self._store, self._signer, self._mint = settings, store, signer, mint
        # A room lives while anything holds it: a follower, a request, a bot, or recent use.
        self._live: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._recent: dict[str, Room] = {}
        self._older: dict[str, Room] = {}

    def __len__(self) -> int:
        return len(self._live)

    async def find(self, log: str) -> Room:
        room = self._recent.get(log) or self._live.get(log)
        if room is None:
            info = await self._store.info(log)
            if info is None:
                raise Refuse("unknown_log", f"There is no battle {quoted(log)} on this server.")
            made = Room(info, self._store, self._signer, self._settings.max_records)
            room = self._live.setdefault(log, made)
        self._recent[log] = room
        return room

    async def create(self, guest: Guest, token: str, request: messages.Create) -> messages.Joined:
        log, secret = self._mint(f"{token}/{request.id}")
        created = now()
        wanted = {"title": request.title, "bots": request.bots, "options": request.options}
        entries = [accepted(opening_entry(log, BATTLE, request.ruleset, wanted, secret, created))]
        journal = Journal.open(entries[0])
        if request.seat is not None:
            sit = accepted(journal.decider.commands.read(sit_command(guest)))
            entries.append(
                accepted(journal.write(Keys(secret), request.seat, "", "", sit, created)).entry
            )
        try:
            await self._store.create(
                LogInfo(log, secret, created, request.lobby), entries, journal.summary
            )
            logger.info("battle created", log=log, ruleset=request.ruleset)
        except Conflict:
            pass
        return await (await self.find(log)).created(guest)

    async def sweep(self) -> None:
        while True:
            await asyncio.sleep(self._settings.idle_seconds)
            self._older, self._recent = self._recent, {}

    async def close(self) -> None:
        for room in list(self._live.values()):
            await room.close()
