"""A clock that moves only when a test says so."""

HOUR = 3_600_000


class Time:
    now = 1_800_000_000_000
    idle = 0

    async def pass_while_up(self, server, hours=0, *, seconds=0):
        """With no gap in the heartbeat, and then until every deadline has been met."""
        await self.pass_unnoticed(server, hours, seconds=seconds)
        await server._upkeep._meet_deadlines()

    async def pass_unnoticed(self, server, hours=0, *, seconds=0):
        """The server is up, and has yet to look at its deadlines."""
        later = self.now + round(hours * HOUR + 1000 * seconds)
        await server.store.beat(later, gap=100_000 * HOUR)
        self.now = later

    async def pass_while_down(self, server, hours=0, *, seconds=0):
        self.now += round(hours * HOUR + 1000 * seconds)
        await server._upkeep._meet_deadlines()
