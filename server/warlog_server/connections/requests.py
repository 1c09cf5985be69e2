"""What each of one connection's requests is answered with."""

from collections.abc import AsyncIterator
from contextvars import copy_context
from functools import partial

from websockets.exceptions import ConnectionClosed

from warlog_engine import __version__
from warlog_engine.files import decoding
from warlog_engine.registry import BATTLE, find_decider, rulesets
from warlog_engine.vocabulary import Refused, accepted
from warlog_protocol import (
    admin,
    matchmaking,
    messages,
    notifications,
    profiles,
    protection,
    removal,
)
from warlog_replay.journal import PLEDGE_REQUIRED
from warlog_replay.records import FORMAT
from warlog_server import clock
from warlog_server.connections import operating
from warlog_server.connections.identity import Identity
from warlog_server.connections.listener import Connection
from warlog_server.connections.requestlimits import RequestLimits
from warlog_server.matchmaking.matchmaker import Matchmaker
from warlog_server.moderation import protecting
from warlog_server.moderation.gate import Gate
from warlog_server.node import Node
from warlog_server.notifications import subscriptions
from warlog_server.removal import owndata
from warlog_server.removal.remover import Remover
from warlog_server.rooms.directory import Rooms
from warlog_server.rooms.outbox import Outbox
from warlog_server.rooms.profiles import Profiles
from warlog_server.rooms.room import Room
from warlog_server.shares import CALLER, Payer

_CHUNK_BYTES = 128 << 10


class Requests:
    def __init__(
        self,
        socket: Connection,
        outbox: Outbox,
        identity: Identity,
        node: Node,
        rooms: Rooms,
        matchmaker: Matchmaker,
        remover: Remover,
    ) -> None:
        self._socket, self._outbox, self._identity, self._node = socket, outbox, identity, node
        self._rooms, self._matchmaker, self._remover = rooms, matchmaker, remover
        self._gate = Gate(node, socket.address)
        self._following: dict[str, Room] = {}
        self.limits = RequestLimits(node.settings, socket.address)
        self.is_greeted = False
        self.context = copy_context()
        """For a request that is answered in a task of its own. It says who pays for the work."""

    async def release(self) -> None:
        """The connection has closed."""
        self._identity.release()
        self._rooms.feed.remove(self._outbox)
        for room in self._following.values():
            room.unfollow(self._outbox)
        await self._matchmaker.release(self._outbox)

    async def reply(self, request: messages.Request | messages.RefusedReply) -> messages.Reply:
        """Moves and witnesses' answers are most of the traffic, so they skip `_answer`."""
        try:
            self.limits.charge(request)
            if isinstance(request, messages.RefusedReply):
                return request
            if type(request) is messages.Identify:
                signer = self._node.signer
                proof = signer.prove_identity(request.nonce)
                return messages.Identity(signer.public_key, proof, signer.successions)
            if not self.is_greeted:
                return await self._hello(request)
            if type(request) is messages.Submit:
                room = await self._rooms.find(request.log)
                await self._gate.check_command(self._identity.guest, room, request)
                if pledge := request.signed and request.signed.pledge:
                    self._identity.check_pledge(pledge)
                number = await room.command(self._identity.guest, request)
                if pledge:
                    await self._identity.note_pledge(pledge)
                self._node.shares.note_play(request.log)
                return messages.Ack(request.id, number)
            if type(request) is messages.Witness:
                await (await self._rooms.battle(request.log)).witness(self._identity.guest, request)
                return messages.Done()
            await self._gate.check(self._identity.guest, request)
            return await self._answer(request)
        except ConnectionClosed:
            raise
        except Exception as error:
            why = self._node.refusal_for(error, request=type(request).__name__)
            return messages.RefusedReply(why.code, why.message, why.heading, why.faults)

    async def _hello(self, request: messages.Request) -> messages.Welcome:
        if not isinstance(request, messages.Hello):
            raise Refused("hello_first", "The first message must be a hello.")
        node, address = self._node, self._socket.address
        address.check_password(node.settings.password, request.password)
        welcome = messages.Welcome(
            __version__, node.signer.public_key, _ruleset_infos(), node.settings.max_message_bytes
        )
        welcome.address, welcome.time, welcome.format = node.address, clock.now(), FORMAT
        welcome.successions, welcome.several_nodes = node.signer.successions, node.store.shared
        welcome.push_key = subscriptions.public_key(node)
        # An earlier hello may have been refused once its guest was known.
        self._identity.release()
        if request.token is not None:
            await self._identity.resume(request.token)
        elif request.name is not None:
            await self._gate.check_address()
            await self._identity.begin(request.name)
            welcome.token = self._identity.token
        if (account := self._identity.account) is not None:
            await self._gate.admit(account.guest, request, welcome)
            welcome.guest, welcome.name = account.id, account.name
            welcome.is_claimed = account.is_claimed
            welcome.player_key = account.key.hex() if account.key else None
            welcome.retired_keys = tuple(key.hex() for key in account.retired_keys)
        CALLER.set(Payer(address.digest(node.keys.address_key), welcome.guest or ""))
        self.context = copy_context()
        self.is_greeted, self._outbox.is_pledging = True, request.pledges
        return welcome

    async def _answer(self, request: messages.Request) -> messages.Reply:
        rooms, identity, address = self._rooms, self._identity, self._socket.address
        match request:
            case messages.AskOptions():
                battle = await rooms.battle(request.log)
                choice = await battle.options(identity.guest, request.partial, self._outbox)
                return messages.Options(choice)
            case messages.Resolve():
                return await (await rooms.battle(request.log)).resolve(
                    identity.guest, request.command
                )
            case messages.Rekey():
                if request.pledge is not None:
                    identity.check_pledge(request.pledge)
                battle = await rooms.battle(request.log)
                return messages.Ack(request.id, await battle.rekey(identity.guest, request))
            case messages.Create():
                is_fit = self._outbox.is_pledging or request.seat is None
                if request.witness == "required" and not is_fit:
                    accepted(PLEDGE_REQUIRED)
                guest = identity.named
                log = await rooms.creator.create(guest, identity.token, address, request)
                return await (await rooms.battle(log)).created(guest)
            case messages.CreatePractice():
                guest = identity.named
                source = await rooms.battle(request.log)
                position = await source.position(guest, request.invitation, request.record)
                about = (request, source.info, position)
                log = await rooms.creator.open_practice(guest, identity.token, address, *about)
                return await (await rooms.battle(log)).created(guest)
            case messages.Join():
                guest, battle = identity.named, await rooms.battle(request.log)
                return await battle.join(
                    guest, request.invitation, pledges=self._outbox.is_pledging
                )
            case messages.Organise():
                guest = identity.named
                log = await rooms.creator.organise(guest, identity.token, address, request)
                return await (await rooms.host(log)).enter(guest, messages.Enter(log))
            case messages.Enter():
                entering = identity.named if request.claim else identity.guest
                return await (await rooms.host(request.log)).enter(entering, request)
            case messages.SignUp():
                guest = identity.named
                return await (await rooms.host(request.log)).sign_up(guest, request)
            case messages.AskHistory():
                return await (await rooms.host(request.log)).history(request)
            case messages.Try():
                return await (await rooms.host(request.log)).trials(request)
            case messages.Follow():
                return await self._follow(request)
            case messages.Unfollow():
                if request.log in self._following:
                    self._following.pop(request.log).unfollow(self._outbox)
                return messages.Done()
            case messages.ListBattles():
                reader = identity.named if request.mine else identity.guest
                return messages.Battles(await rooms.listings(reader, request))
            case messages.Feed(on=True):
                return messages.Feeding(await rooms.feed.add(self._outbox, identity.guest, request))
            case messages.Feed():
                rooms.feed.remove(self._outbox)
                return messages.Feeding(None)
            case messages.AskReceipt():
                room = await rooms.find(request.log)
                return messages.Signed(await room.receipt(identity.guest, request.invitation))
            case messages.AskPresence():
                battle = await rooms.battle(request.log)
                return messages.Presence(await battle.absent(identity.guest, request.invitation))
            case messages.AskPostgame():
                postgame = await rooms.postgame(request.log, identity.guest, request.invitation)
                return messages.Postgame(postgame.info.id)
            case messages.Rematch():
                guest = identity.named
                postgame = await rooms.postgame(request.log, guest, request.invitation)
                return messages.Ack(request.id, await postgame.rematch(guest, address, request))
            case messages.Download():
                return await self._send_file(
                    request.ref, await rooms.download(identity.guest, request)
                )
            case removal.DownloadOwnData():
                pieces = owndata.download(self._node, rooms, await identity.current())
                return await self._send_file(request.ref, pieces)
            case removal.EraseSelf():
                account = await identity.current()
                return await self._remover.erase(account.id, by_operator=False)
            case messages.AskAudit():
                room = await rooms.find(request.log)
                head = await room.receipt(identity.guest, request.invitation)
                return messages.Audited(await room.findings(head, request.record))
            case messages.AskReview():
                battle = await rooms.battle(request.log)
                return messages.Reviewed(await battle.review(identity.guest, request.invitation))
            case messages.Decode():
                decode = partial(decoding.decode, request.data, "That file")
                return messages.Decoded(await self._node.shares.run(decode, "browsing"))
            case messages.Rename():
                await identity.rename(request.name)
                return messages.Done()
            case profiles.AccountRequest():
                return await identity.answer(request)
            case profiles.ProfileRequest():
                return await Profiles(self._node, rooms, self._matchmaker.ladders.ratings).answer(
                    request
                )
            case matchmaking.MatchmakingRequest():
                asker = (self._outbox, identity.guest, address)
                return await self._matchmaker.answer(*asker, request)
            case matchmaking.AskLadder():
                return await self._matchmaker.ladders.page(identity.guest, request)
            case matchmaking.ExportLadder():
                pieces = self._matchmaker.ladders.export(request.ruleset)
                return await self._send_file(request.ref, pieces)
            case admin.OperatorRequest():
                return await operating.answer(self._node, rooms, self._remover, request)
            case protection.ProtectionRequest():
                guest = identity.named
                return await protecting.answer(self._node, guest, address, request)
            case notifications.SetPush(subscription=new):
                await subscriptions.set_own(self._node, identity.named.id, identity.token, new)
                return messages.Done()
            case messages.Ping():
                return messages.Done()
            case messages.Query():
                decider = accepted(find_decider(request.kind, request.ruleset))
                query = partial(decider.query, request.name, request.arguments)
                return messages.Answer(accepted(await self._node.shares.run(query, "browsing")))
            case messages.Hello():
                raise Refused("already_greeted", "A connection says hello once.")
        raise NotImplementedError(f"nothing answers {type(request).__name__}")

    async def _follow(self, request: messages.Follow) -> messages.Following:
        if request.after is not None and request.start is not None:
            raise Refused("malformed", "Give `after` or `start`, not both.")
        limit = self._node.settings.max_follows
        if (earlier := self._following.pop(request.log, None)) is not None:
            earlier.unfollow(self._outbox)
        elif len(self._following) >= limit:
            raise Refused("too_many_follows", f"A connection may follow {limit} battles at once.")
        room = await self._rooms.find(request.log)
        edition = room.info.edition
        following = await room.follow(self._outbox, self._identity.guest, request)
        self._following[request.log], following.edition = room, edition
        if room.info.edition != edition:
            # It was not yet among the followers, when those were told.
            self._outbox.send(removal.Rewritten(request.log))
        return following

    async def _send_file(self, ref: int, pieces: AsyncIterator[bytes]) -> messages.Done:
        offset = 0
        async for piece in pieces:
            for start in range(0, len(piece), _CHUNK_BYTES):
                data = piece[start : start + _CHUNK_BYTES]
                await self._outbox.send_paced(messages.Chunk(ref, offset + start, data))
            offset += len(piece)
        return messages.Done()


def _ruleset_infos() -> list[messages.RulesetInfo]:
    return [
        messages.RulesetInfo(name, ruleset.name, list(accepted(find_decider(BATTLE, name)).bots))
        for name, ruleset in rulesets().items()
    ]
