"""One connection: who it is, and its requests, answered one at a time and in order."""

import asyncio
from contextlib import suppress

import structlog
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from warlog_client import messages
from warlog_engine import __version__
from warlog_engine.registry import BATTLE, find_decider, rulesets
from warlog_replay.receipts import Signer
from warlog_replay.records import BadRecord
from warlog_server import identity
from warlog_server.outbox import Outbox
from warlog_server.refusals import Refuse, accepted
from warlog_server.room import Room
from warlog_server.rooms import Rooms
from warlog_server.settings import Settings
from warlog_server.store.contract import Guest, Store, StoreError

logger = structlog.get_logger()

_CHUNK_BYTES = 128 << 10


class Session:
    def __init__(
        self, outbox: Outbox, settings: Settings, store: Store, rooms: Rooms, signer: Signer
    ) -> None:
        self._outbox, self._settings = outbox, settings
        self._store, self._rooms, self._signer = store, rooms, signer
        self._greeted = False
        self._guest: Guest | None = None
        self._token = ""
        self._following: dict[str, Room] = {}

    async def run(self, socket: ServerConnection) -> None:
        silence = asyncio.get_running_loop().call_later(
            self._settings.hello_seconds, self._close_if_silent
        )
        read = self._outbox.codec.read_request
        try:
            with suppress(ConnectionClosed):
                while True:
                    request = read(await socket.recv(decode=False))
                    reply = (
                        request
                        if isinstance(request, messages.Denied)
                        else await self._reply(request)
                    )
                    reply.ref = request.ref
                    self._outbox.send(reply)
                    if type(reply) is not messages.Ack:
                        # Nothing above need have waited, and a burst must not hold up other rooms.
                        await asyncio.sleep(0)
        finally:
            silence.cancel()
            for room in self._following.values():
                room.unfollow(self._outbox)

    def _close_if_silent(self) -> None:
        if not self._greeted:
            self._outbox.close(CloseCode.POLICY_VIOLATION, "no hello")

    async def _reply(self, request: messages.Request) -> messages.Reply:
        try:
            if not self._greeted:
                return await self._hello(request)
            if type(request) is messages.Submit:
                room = await self._rooms.find(request.log)
                return messages.Ack(request.id, await room.command(self._guest, request))
            return await self._answer(request)
        except Refuse as refusal:
            return messages.Denied(refusal.code, refusal.message)
        except StoreError as error:
            logger.error("store failed", problem=str(error))
            return messages.Denied("unavailable", "The server's store is failing; try again.")
        except BadRecord as error:
            return messages.Denied(
                "damaged", f"The stored log of this battle is damaged at {error}."
            )
        except ConnectionClosed:
            raise
        except Exception:
            logger.exception("request failed", request=type(request).__name__)
            return messages.Denied("fault", "The server failed on this request.")

    async def _hello(self, request: messages.Request) -> messages.Welcome:
        if not isinstance(request, messages.Hello):
            raise Refuse("hello_first", "The first message must be a hello.")
        welcome = messages.Welcome(
            __version__, self._signer.public_key, _ruleset_infos(), self._settings.max_message_bytes
        )
        if request.token is not None:
            self._guest = await identity.returning_guest(self._store, request.token)
            self._token = request.token
        elif request.name is not None:
            self._guest, self._token = await identity.new_guest(self._store, request.name)
            welcome.token = self._token
        if self._guest is not None:
            welcome.guest, welcome.name = self._guest.id, self._guest.name
        self._greeted = True
        return welcome

    async def _answer(self, request: messages.Request) -> messages.Reply:
        match request:
            case messages.AskOptions():
                room = await self._rooms.find(request.log)
                return messages.Options(await room.options(self._guest, request.partial))
            case messages.Create():
                return await self._rooms.create(self._named(), self._token, request)
            case messages.Join():
                room = await self._rooms.find(request.log)
                return await room.join(self._named(), request.invitation)
            case messages.Follow():
                return await self._follow(request)
            case messages.Unfollow():
                if request.log in self._following:
                    self._following.pop(request.log).unfollow(self._outbox)
                return messages.Done()
            case messages.ListBattles():
                guest = self._named().id if request.mine else None
                return messages.Battles(
                    await self._store.listings(request.status, guest, request.limit, request.before)
                )
            case messages.AskReceipt():
                return messages.Signed(await (await self._rooms.find(request.log)).receipt())
            case messages.Download():
                return await self._download(request)
            case messages.Query():
                decider = accepted(find_decider(BATTLE, request.ruleset))
                answer = await asyncio.to_thread(decider.query, request.name, request.arguments)
                return messages.Answer(accepted(answer))
        raise Refuse("already_greeted", "A connection says hello once.")

    def _named(self) -> Guest:
        if self._guest is None:
            raise Refuse("guest_required", "For this, say hello with a name or a token.")
        return self._guest

    async def _follow(self, request: messages.Follow) -> messages.Following:
        if request.after is not None and request.start is not None:
            raise Refuse("malformed", "Give `after` or `start`, not both.")
        limit = self._settings.max_follows
        if self._following.pop(request.log, None) is None and len(self._following) >= limit:
            raise Refuse("too_many_follows", f"A connection may follow {limit} battles at once.")
        room = await self._rooms.find(request.log)
        following = await room.follow(self._outbox, self._guest, request)
        self._following[request.log] = room
        return following

    async def _download(self, request: messages.Download) -> messages.Done:
        data = await (await self._rooms.find(request.log)).download()
        for offset in range(0, len(data), _CHUNK_BYTES):
            chunk = messages.Chunk(request.ref, offset, data[offset : offset + _CHUNK_BYTES])
            await self._outbox.send_paced(chunk)
        return messages.Done()


def _ruleset_infos() -> list[messages.RulesetInfo]:
    return [
        messages.RulesetInfo(name, ruleset.name, list(accepted(find_decider(BATTLE, name)).bots))
        for name, ruleset in rulesets().items()
    ]
