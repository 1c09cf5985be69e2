"""Ada, who is honest, plays the host, who has the server's store, secret and key."""

import asyncio
import secrets
import shutil
import sqlite3
from contextlib import AsyncExitStack, closing, suppress

import msgspec

from tests.support import eventually
from tests.support.logs import check
from tests.support.wire import CLOSE_QUARTERS
from warlog_client import Tampered, connect
from warlog_engine.vocabulary import accepted
from warlog_replay.records import Record
from warlog_replay.signing import PlayerKey, Seen
from warlog_server import clock
from warlog_server.app import running
from warlog_server.settings import Settings

ADA, HOST = 0, 1
CONCEDE, OFFER = {"type": "concede"}, {"type": "offer", "what": "draw"}
CAUGHT = ({"tampered"}, {"invalid"})
MARKS = {"fault", "restored", "missed", "key_changed", "other_history", "warning"}


def written(command):
    return secrets.token_bytes(32) + msgspec.msgpack.encode(command)


class Table:
    def __init__(self, stack, folder):
        self.folder, self.receipts = folder, {}
        self.key = PlayerKey(secrets.token_bytes(32))
        self._stack, self._serving = stack, AsyncExitStack()
        stack.push_async_callback(self._serving.aclose)

    async def serve(self, name, port=0):
        self.settings = Settings(port=port, data=self.folder / name, tick_seconds=60)
        self.server = await self._serving.enter_async_context(running(self.settings))

    async def connect(self, **options):
        opening = connect(self.server.url, entropy=secrets.token_bytes, **options)
        return await self._stack.enter_async_context(opening)

    async def begin(self, **terms):
        """Both are pledged and deployed, and it is Ada's turn."""
        self.battle = await self.ada.create("damn", options=CLOSE_QUARTERS, **terms)
        own = {"seed": self.key.seed.hex(), "entropy": secrets.token_bytes}
        async with connect(self.server.url, name="Host", **own) as host:
            battles = [self.battle, await host.join(self.battle.invitations[0])]
            for battle in battles:
                await battle.next_prompt()
                await battle.send({"type": "deploy_rest"})
            self.room = await self.server.rooms.battle(self.battle.id)
            if not self.prompt(ADA):
                await battles[HOST].send(self.attack(HOST))
        await self.battle.reach(self.journal.number)

    # The host, at work on its own server.

    @property
    def journal(self):
        return self.room._replica.journal

    @property
    def keys(self):
        return self.room._replica.keys

    def prompt(self, seat):
        waiting = self.journal.decider.waiting(self.journal.state)
        return next((prompt.id for prompt in waiting if prompt.seat == seat), "")

    def attack(self, seat, nth=0):
        pieces = self.journal.view(None).pieces.items()
        living = {name: piece for name, piece in pieces if piece.health}
        ready = [name for name, piece in living.items() if piece.seat == seat and not piece.spent]
        enemies = [name for name, piece in living.items() if piece.seat != seat]
        target = max(enemies, key=lambda name: living[name].health)
        return {"type": "turn", "unit": ready[nth], "action": "attack", "target": target}

    def seen(self, seat):
        return Seen(self.battle.id, seat, self.journal.number, self.journal.hash)

    def head(self, seat, **fields):
        return Record(self.journal.number + 1, clock.now(), seat, **fields)

    def signed(self, seat, command):
        """With the host's own key, whatever the seat."""
        data, name = written(command), secrets.token_hex(4)
        prompt = self.prompt(seat) if command["type"] == "turn" else ""
        move = self.key.move(self.seen(seat), prompt, name, data)
        return self.head(seat, id=name, prompt=prompt, move=move, written=data)

    async def log(self, write, *arguments):
        """Append what one of the journal's methods writes, past all of the room's checks."""
        async with self.room._replica.holding() as journal:
            step = accepted(getattr(journal, write)(self.keys, *arguments))
            await self.room._replica.append(journal, step, journal.summary)
        return step.record

    async def decide(self, head):
        return await self.log("decide", head, self.journal.read_written(head.written, 0))

    async def declare(self, nth=0):
        head = self.signed(HOST, self.attack(HOST, nth))
        return await self.log("declare", head, head.written)

    def own_answer(self):
        nonce, declared = self.journal.pledges.state.seats[HOST].nonce, self.journal.declared
        return self.key.answer(self.battle.id, HOST, declared.hash, nonce, secrets.token_bytes(32))

    async def adas_answer(self):
        given = self.room._replica.answers(self.journal.declared)._given
        return (await eventually(lambda: given.get(ADA))).answer

    async def resolve(self, *answers):
        return await self.log("resolve", answers, [], clock.now())

    async def roll_fairly(self):
        await eventually(lambda: self.journal.declared)
        return await self.resolve(await self.adas_answer(), self.own_answer())

    async def let_ada_attack(self):
        attacking = asyncio.create_task(self.battle.send(self.attack(ADA)))
        record = await self.roll_fairly()
        await attacking
        return record

    async def let_host_attack(self):
        await self.declare()
        record = await self.roll_fairly()
        await self.battle.reach(record.number)
        return record

    def intercept(self, handle):
        """Ada's next command goes to `handle`, which gives a record's number or refuses."""

        async def command(guest, request):
            del self.room.command
            return await handle(request, lambda: self.room.command(guest, request))

        self.room.command = command

    def copy_store(self, name):
        (copy := self.folder / name).mkdir()
        shutil.copy(self.settings.data / "signing.key", copy)
        with (
            closing(sqlite3.connect(self.settings.data / "warlog.db")) as source,
            closing(sqlite3.connect(copy / "warlog.db")) as target,
        ):
            source.backup(target)

    async def serve_instead(self, name, *, look_first=False):
        """Ada's client finds that its history is gone, and she comes back with another."""
        port = self.server.port
        await self._serving.aclose()
        await self.serve(name, port)
        with suppress(Tampered):
            await self.battle.result()
        own = {"token": self.ada.token, "seed": self.ada.seed, "receipts": self.receipts}
        self.ada = await self.connect(**own)
        if look_first:
            await self.ada.leave(await self.ada.watch(self.battle.id, start=None))
        self.battle = await self.ada.join(self.battle.id)
        self.room = await self.server.rooms.battle(self.battle.id)

    # What comes to light.

    async def finish(self):
        """Gives what Ada was shown and what `verify` says, each as a set of kinds."""
        if self.journal.summary.outcome is None:
            await self.decide(self.signed(HOST, CONCEDE))
        try:
            await self.battle.result()
            shown = MARKS & {line.kind for one in self.battle.history for line in one.story}
            shown |= {line.kind for line in self.battle.warnings}
        except Tampered:
            shown = {"tampered"}
        self.file = await self.ada.download(self.battle.id)
        self.report = report = check(self.file, key=self.ada.server.key)
        if report.verdict:
            return shown, {report.verdict.name.lower()}
        return shown, {caveat.kind for caveat in report.caveats}


def faces(record):
    events = msgspec.to_builtins(record.events)
    return [face for event in events if event["type"] == "roll" for face in event["faces"]]
