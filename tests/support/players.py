"""SDK players that can be held to account afterwards."""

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
        send = battle.send

        async def remembering(command, prompt=None):
            self.is_sending = True
            number = await send(command, prompt)
            self.is_sending = False
            self.acknowledged.append((number, prompt or ""))
            return number

        battle.send = remembering

    def check_against(self, entries):
        battle = self.battle
        records = [read_record(entry.public, entry.number) for entry in entries]
        mine = [(r.number, r.prompt) for r in records if r.seat == battle.seat and is_move(r)]
        assert mine[1:] == sorted(self.acknowledged)  # the first is its entropy
        check_shown(battle, entries)


def is_move(record):
    """One that a client sent, in the record where it took effect."""
    return record.resolves is not None or (record.move is not None and record.witnesses is None)


def check_shown(battle, entries):
    """It was shown every record of the final log, once, and no other."""
    assert [update.record for update in battle.history] == [e.public for e in entries[1:]]
