"""SDK players that can be held to account afterwards."""

import asyncio
from contextlib import asynccontextmanager

from tests.support import eventually
from warlog_replay.records import read_record

# Close lines, and no objective, so that dice fall from the start and the battles last.
LONG_FIGHT = {
    "map": {"name": "Close", "rows": ["." * 12] * 10, "zones": [[0, 0, 12, 3], [0, 7, 12, 3]]},
    "squads": [{"name": "Leaders", "units": [{"unit": "leader", "count": 5}]}] * 2,
    "rounds": 5,
}


class Player:
    """Plays through the SDK, and remembers every acknowledgement."""

    def __init__(self, battle, bot, rng):
        self.battle, self.bot, self.rng = battle, bot, rng
        self.acknowledged, self.is_sending = [], False
        self.may_answer, self.is_holding = asyncio.Event(), False
        """Clear it to keep the next declaration open."""
        self.may_answer.set()
        send, send_answer = battle.send, battle._send_answer

        async def remembering(command, prompt=None):
            self.is_sending = True
            number = await send(command, prompt)
            self.is_sending = False
            self.acknowledged.append((number, prompt or ""))
            return number

        async def answering(*arguments):
            self.is_holding = not self.may_answer.is_set()
            await self.may_answer.wait()
            self.is_holding = False
            await send_answer(*arguments)

        battle.send, battle._send_answer = remembering, answering

    def check_against(self, entries):
        battle = self.battle
        records = [read_record(entry.public, entry.number) for entry in entries]
        mine = [(r.number, r.prompt) for r in records if r.seat == battle.seat and is_move(r)]
        assert mine[1:] == sorted(self.acknowledged)  # the first is its entropy
        check_shown(battle, entries)


@asynccontextmanager
async def mid_roll(players):
    """Meanwhile at least one declaration is stored, and awaits an answer."""
    for player in players:
        player.may_answer.clear()
    await eventually(lambda: any(player.is_holding for player in players))
    yield
    for player in players:
        player.may_answer.set()


def is_move(record):
    """One that a client sent, in the record where it took effect."""
    return record.resolves is not None or (record.move is not None and record.witnesses is None)


def check_shown(battle, entries):
    """It was shown every record of the final log, once, and no other."""
    assert [update.record for update in battle.history] == [e.public for e in entries[1:]]


def check_witnessed(entries, players, tally, kills=()):
    """Every player pledged, and each declaration was resolved once. Gives the resolutions.

    `kills` are times at which the server was dead.
    """
    records = [read_record(entry.public, entry.number) for entry in entries]
    assert len({record.seat for record in records if record.pledge}) == players
    resolutions = [record for record in records if record.resolves is not None]
    declarations = [record.number for record in records if record.witnesses is not None]
    assert [record.resolves for record in resolutions] == declarations
    for record in records:
        if record.dice is not None:
            tally["witnessed rolls" if len(record.answers) == players else "missed rolls"] += 1
    for record in resolutions:
        since = records[record.resolves].time
        if any(since <= at <= record.time for at in kills):
            tally["declarations cut by a kill"] += 1
    return resolutions
