"""A bare JSON client, to say things that the SDK never would."""

import asyncio
import base64
import http.client
import itertools
import json
from dataclasses import dataclass

import msgspec
from prometheus_client.parser import text_string_to_metric_families
from websockets.asyncio.client import connect

from warlog_engine.view import apply_patch
from warlog_protocol.sockets import abort

# Two lines of Leaders within range of one another, so that the first turn can be an attack.
CLOSE_QUARTERS = {
    "map": {"name": "Close", "rows": ["." * 8] * 8, "zones": [[0, 0, 8, 2], [0, 6, 8, 2]]},
    "squads": [{"name": "Leaders", "units": [{"unit": "leader", "count": 5}]}] * 2,
    "rounds": 100,
}


class Wire:
    _ids = itertools.count()

    @classmethod
    async def open(cls, url, name=None, *, token=None, greet=True, **options):
        wire = cls()
        wire.socket = await connect(url, subprotocols=["warlog.v1.json"], proxy=None, **options)
        wire.pushes, wire.view = [], None
        if greet:
            wire.welcome = await wire.ask("hello", name=name, token=token)
            wire.token = wire.welcome.get("token") or token
        return wire

    def drop(self):
        abort(self.socket)

    async def send(self, type, **fields):
        await self.socket.send(json.dumps({"type": type, **fields}))

    async def receive(self):
        async with asyncio.timeout(30):
            message = json.loads(await self.socket.recv())
        if message["type"] in ("snapshot", "frame", "chunk"):
            self.pushes.append(message)
            self.view = json.loads(json.dumps(message.get("view") or self.view))
            apply_patch(self.view or {}, message.get("patch", {}))
        return message

    async def reply(self):
        while (message := await self.receive())["type"] in ("snapshot", "frame", "chunk"):
            pass
        return message

    async def ask(self, type, **fields):
        await self.send(type, **fields)
        return await self.reply()

    async def head(self, log):
        """The log's last record. Every push before it has arrived by the time this returns."""
        return (await self.ask("receipt", log=log))["receipt"]["number"]

    def envelope(self, log, command, prompt=None, id=None):
        if prompt is None:
            owed = [p["id"] for p in self.view["prompts"] if p["seat"] == self.view.get("seat")]
            prompt = owed[0] if owed else ""
        return {"log": log, "id": id or f"c{next(self._ids)}", "prompt": prompt, "command": command}

    async def command(self, log, command, prompt=None, id=None):
        await self.head(log)
        return await self.ask("command", **self.envelope(log, command, prompt, id))

    async def download(self, log):
        seen = len(self.pushes)
        assert (await self.ask("download", log=log))["type"] == "done"
        return b"".join(base64.b64decode(p["data"]) for p in self.pushes[seen:] if "data" in p)

    @property
    def frames(self):
        return [push for push in self.pushes if push["type"] == "frame"]


def record_of(frame):
    return msgspec.msgpack.decode(base64.b64decode(frame["record"]))


@dataclass
class Match:
    log: str
    players: list

    async def to_act(self):
        """The player whose turn it is, the other, and a legal attack."""
        for player in self.players:
            await player.head(self.log)
        view = self.players[0].view
        seat = view["prompts"][0]["seat"]
        living = {name: piece for name, piece in view["pieces"].items() if piece["health"]}
        unit = next(
            n for n, piece in living.items() if piece["seat"] == seat and not piece["spent"]
        )
        enemies = [name for name, piece in living.items() if piece["seat"] != seat]
        target = max(enemies, key=lambda name: living[name]["health"])
        attack = {"type": "turn", "unit": unit, "action": "attack", "target": target}
        return self.players[seat], self.players[1 - seat], attack

    async def attack(self, times=1):
        for _ in range(times):
            actor, _, attack = await self.to_act()
            assert (await actor.command(self.log, attack))["type"] == "ack"


async def seated(dial, url, ruleset="damn", options=CLOSE_QUARTERS, *, blue_at=None):
    """Two players who have given their entropy."""
    red, blue = await dial(url, "Red player"), await dial(blue_at or url, "Blue player")
    joined = await red.ask("create", id="1", ruleset=ruleset, options=options)
    log = joined["log"]
    await blue.ask("join", log=log, invitation=joined["invitations"][0]["code"])
    for player in (red, blue):
        await player.ask("follow", log=log, start=0)
    for player in (red, blue):
        await player.command(log, {"type": "entropy", "value": "c0ffee"})
    return Match(log, [red, blue])


async def deployed(dial, url, *, blue_at=None):
    match = await seated(dial, url, blue_at=blue_at)
    for player in match.players:
        assert (await player.command(match.log, {"type": "deploy_rest"}))["type"] == "ack"
    return match


async def get(server, path, **headers):
    """The status and body of a page."""

    def fetch():
        connection = http.client.HTTPConnection(server.url.removeprefix("ws://"), timeout=30)
        try:
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    return await asyncio.to_thread(fetch)


async def metric(server, name, **labels):
    families = text_string_to_metric_families((await get(server, "/metrics"))[1].decode())
    samples = [sample for family in families for sample in family.samples]
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())
