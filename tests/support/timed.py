"""Battles with clocks: in process, with every patch and fold checked, and through a server."""

from dataclasses import dataclass

from tests.support.logs import LocalBattle
from tests.support.wire import CLOSE_QUARTERS
from warlog_client import TimeControl, connect
from warlog_engine.table.clocks import run_down
from warlog_engine.vocabulary import SERVER, plain
from warlog_replay.records import read_record


class TimedBattle(LocalBattle):
    def __init__(self, ruleset="damn", options=None, *, seed=0, bots=(), terms=(), **clock):
        options = (CLOSE_QUARTERS if ruleset == "damn" else {}) if options is None else options
        terms = {"clock": clock, **dict(terms)}
        super().__init__(seed, ruleset, options, terms=terms, bots=list(bots))
        self.now = 1000
        self.shadowed(0)

    @property
    def view(self):
        return self.journal.view(None)

    @property
    def alarm(self):
        return self.journal.decider.alarm(self.journal.state)

    @property
    def clocks(self):
        return run_down(self.view.clocks, self.now)

    @property
    def banks(self):
        return [bank / 1000 for bank in self.clocks.banks]

    @property
    def to_act(self):
        return self.view.prompts[0].seat

    @property
    def ending(self):
        outcome = self.view.outcome
        return outcome and (outcome.reason, outcome.winner)

    def deployed(self):
        self.start()
        for seat in range(len(self.view.seats)):
            self.do(seat, {"type": "deploy_rest"})
        return self

    def wait(self, seconds):
        """Each alarm on the way rings on the dot."""
        until = self.now + round(1000 * seconds)
        while self.alarm is not None and self.alarm.at <= until:
            self.ring()
        self.now = until

    def ring(self):
        self.now = self.alarm.at
        return self.do(SERVER, plain(self.alarm.command))

    def move(self):
        prompt = self.journal.decider.waiting(self.journal.state)[0]
        return self.do(prompt.seat, prompt.default)

    def official(self, type, **fields):
        return self.attempt(SERVER, {"type": type, "by": "Judge", "reason": "Because", **fields})


@dataclass
class Duel:
    clients: list
    battles: list
    refereed: object

    def in_turn(self):
        """The player who owes a move, and the other."""
        seat = max(self.battles, key=lambda battle: battle.number).view.prompts[0].seat
        return self.battles[seat], self.battles[1 - seat]

    async def move(self):
        latest = max(battle.number for battle in self.battles)
        for battle in self.battles:
            await battle.reach(latest)
        await _wait_with_a_unit(self.in_turn()[0])

    async def catch_up(self):
        for battle in self.battles:
            await battle.receipt()


async def _wait_with_a_unit(battle):
    pieces = battle.view.pieces.items()
    unit = next(name for name, one in pieces if one.seat == battle.seat and not one.spent)
    await battle.send({"type": "turn", "unit": unit, "action": "wait"})


async def duel(stack, url, blue_at=None, *, host=None, delay=0, **clock):
    """Two SDK players who have deployed. A `host` is their referee."""
    clients = [
        await stack.enter_async_context(connect(at, name=name))
        for at, name in ((url, "Red player"), (blue_at or url, "Blue player"))
    ]
    terms = {"options": CLOSE_QUARTERS, "clock": TimeControl(**clock), "delay": delay}
    made = await (host or clients[0]).create("damn", seat=None, referee=bool(host), **terms)
    battles = [await one.join(link) for one, link in zip(clients, made.invitations, strict=True)]
    for battle in battles:
        await battle.next_prompt()
        await battle.send({"type": "deploy_rest"})
    fight = Duel(clients, battles, made)
    await fight.catch_up()
    return fight


def commands(followed):
    records = (read_record(update.record, update.number) for update in followed.history)
    return [record.command["type"] for record in records if record.command]
