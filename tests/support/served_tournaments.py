"""A small tournament through a real server, with an SDK client for everyone."""

import zipfile
from dataclasses import dataclass
from io import BytesIO

from tests.support.wire import CLOSE_QUARTERS
from warlog_client import connect
from warlog_replay.verifyfile import verify_path

NAMES = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")


@dataclass
class ServedTournament:
    host: object
    event: object
    clients: dict
    entrants: dict

    @property
    def matches(self):
        return self.event.view.matches_of(self.event.view.round)

    @property
    def unplayed(self):
        return next((match for match in self.matches if match.battle and not match.result), None)

    async def begin(self):
        await self.event.pair()
        await self.event.begin()
        return self.matches

    async def sit(self, match):
        """Both players' battles, once play has started."""
        battles = []
        for number in match.players:
            await self.entrants[number].reach(self.event.number)
            battles.append(await self.entrants[number].next_battle())
        for battle in battles:
            await battle.next_prompt()
        return battles

    async def settled(self, match):
        """The match, once its battle is sealed."""
        await self.event.until(lambda: self.event.view.matches[str(match.number)].hash)
        return self.event.view.matches[str(match.number)]

    async def play(self, match, winner=0):
        await (await self.sit(match))[1 - winner].concede()
        return await self.settled(match)

    async def verified(self, folder):
        (folder / "event.zip").write_bytes(await self.event.export())
        return verify_path(folder / "event.zip", self.host.server.key)


async def cup(stack, url, players=2, *, ruleset="damn", entrants_at=None, **settings):
    host = await stack.enter_async_context(connect(url, name="Host"))
    settings.setdefault("options", CLOSE_QUARTERS)
    event = await host.organise(ruleset, check_in=False, **settings)
    await event.send("enter", people=[{"name": name} for name in NAMES[:players]])
    clients, entrants = {}, {}
    for number, link in (await event.links()).entrants.items():
        connection = connect(entrants_at or url, name=NAMES[number - 1], json=number == 1)
        clients[number] = await stack.enter_async_context(connection)
        entrants[number] = await clients[number].enter(link)
    return ServedTournament(host, event, clients, entrants)


def unzipped(data):
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
