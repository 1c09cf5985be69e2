"""A battle logged in process, whose players sign their moves and witness its rolls."""

import random
from collections import Counter

from tests.support.logs import LocalBattle
from tests.support.players import LONG_FIGHT
from warlog_engine.vocabulary import Refusal, accepted
from warlog_replay import records
from warlog_replay.journal import Signed
from warlog_replay.pledges import SeatKey
from warlog_replay.signing import PlayerKey, Seen


class PledgedBattle(LocalBattle):
    def __init__(self, seed=0, ruleset="damn", options=LONG_FIGHT, keyed=(0, 1), **request):
        super().__init__(seed, ruleset, options, **request)
        self.players = {seat: PlayerKey(bytes([seat]) * 32) for seat in keyed}
        self.silent, self.sent, self._salts = set(), Counter(), random.Random(seed)

    def _own(self, seat):
        return self.journal.pledges.state.seats.get(seat, SeatKey())

    def _time(self):
        return self.now or 1001 + self.journal.number

    def _keep(self, step):
        if not isinstance(step, Refusal):
            self.entries.append(step.entry)
        return step

    def seen(self, seat):
        return Seen("test", seat, self.journal.number, self.journal.hash)

    def pledge(self, seat, other_history=None):
        key, own = self.players[seat], self._own(seat)
        missed = key.value("test", seat, own.nonce) if own.value == "missed" else None
        return key.pledge(self.seen(seat), self._salts.randbytes(32), missed, other_history)

    def rekey(self, seat, change):
        id = f"k{self.journal.number}"
        return accepted(
            self._keep(self.journal.write_key(self.keys, seat, id, change, self._time()))
        )

    def attempt(self, seat, command, prompt=None):
        self.sent[seat] += command["type"] != "sit"
        is_signed = seat in self.players and command["type"] != "sit"
        step = self._signed(seat, command) if is_signed else super().attempt(seat, command, prompt)
        if (declared := self.journal.declared) is None:
            return step
        answers = [
            self.players[one].answer(
                "test", one, declared.hash, self._own(one).nonce, declared.hash
            )
            for one in declared.witnesses
            if one not in self.silent
        ]
        return self._keep(self.journal.resolve(self.keys, answers, [], self._time()))

    def _signed(self, seat, command):
        journal, decider, key = self.journal, self.journal.decider, self.players[seat]
        resolved = accepted(decider.resolve(accepted(decider.commands.read(command))))
        admitted = accepted(decider.admit(journal.state, seat, resolved))
        prompt = journal.prompt(seat, None).id if admitted.prompted else ""
        id, written = f"s{journal.number}", self._salts.randbytes(32) + records.encode(admitted)
        is_lapsed = self._own(seat).key != key.public or self._own(seat).value == "void"
        pledge = self.pledge(seat) if is_lapsed else None
        signed = Signed(key.move(self.seen(seat), prompt, id, written), written, pledge)
        return self._keep(
            journal.write(self.keys, seat, id, prompt, resolved, self._time(), signed)
        )

    def roll(self, records=1):
        """Play on until this many more records have rolled."""
        wanted = self.journal.dice.keys_used + records
        while self.journal.dice.keys_used < wanted:
            assert self.journal.summary.outcome is None
            self.play(("sensible",), until=self.journal.number + 1)
        return self
