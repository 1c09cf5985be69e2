"""A bot with the secret, all the entropy, the whole log and its own seed names each face early."""

import math
from collections import Counter

from tests.support import bulk
from tests.support.wire import deployed, record_of
from tests.trust.table import ADA, HOST, faces
from warlog_engine.chance import dice
from warlog_replay.records import Record

FACES = bulk(600, soak=30_000)


def foretell(room, values):
    journal, keys = room._replica.journal, room._replica.keys
    salt = dice.witnessed_salt(journal.dice.salt, values) if values else journal.dice.salt
    return dice.Stream(keys.open(journal.dice.keys_used).key, salt).faces(40, 6)


def hits(foretold, rolled):
    return sum(one == other for one, other in zip(foretold[: len(rolled)], rolled, strict=True))


async def test_it_foretells_every_face_when_nobody_is_pledged(server, dial):
    match = await deployed(dial, server.url)
    room = await server.rooms.battle(match.log)
    for _ in range(8):
        foretold = foretell(room, [])
        await match.attack()
        await (player := match.players[0]).head(match.log)
        rolled = faces(Record(0, 0, events=record_of(player.frames[-1])["events"]))
        assert hits(foretold, rolled) == len(rolled) > 0


async def test_it_does_no_better_than_chance_against_a_pledged_player(table, record_property):
    right, total, last = Counter(), 0, bytes(32)
    while total < FACES:
        await table.begin()
        while table.journal.summary.outcome is None and total < FACES:
            adas, own = (table.journal.pledges.state.seats[seat] for seat in (ADA, HOST))
            mine = (HOST, table.key.value(table.battle.id, HOST, own.nonce))
            guesses = {
                "no values": [],
                "its own alone": [mine],
                "her last value": [(ADA, last), mine],
                "her pledged hash": [(ADA, adas.hash), mine],
                "her nonce": [(ADA, adas.nonce), mine],
            }
            foretold = {name: foretell(table.room, values) for name, values in guesses.items()}
            # To show that her value is all that it lacks.
            stolen = table.ada._player.key.value(table.battle.id, ADA, adas.nonce)
            with_her_seed = foretell(table.room, [(ADA, stolen), mine])
            if table.prompt(ADA):
                record = await table.let_ada_attack()
            else:
                record = await table.let_host_attack()
            rolled, last = faces(record), record.answers[ADA].value
            assert hits(with_her_seed, rolled) == len(rolled)
            right.update({name: hits(guess, rolled) for name, guess in foretold.items()})
            total += len(rolled)
    assert max(right.values()) < total / 6 + 4 * math.sqrt(total * 5 / 36)
    record_property("figures", {"faces": total, "foretold by the best guess": max(right.values())})
