"""A stage for the large scenarios, which turn on funds, ground that is owned, and alliances."""

from tests.support.staged import Stage
from warlog_engine.damn.rules import movement


class WarStage(Stage):
    """It starts with no traps on the table."""

    def __init__(self, scenario, **options):
        super().__init__(scenario, **options)
        self.battle.scenario.laid_traps = {}

    def fund(self, role="neutral", **counts):
        for counter, value in counts.items():
            self.battle.scenario.counts[counter][self.side(role)] = value

    def hand(self, role, *zones):
        """No rule sees them change hands."""
        self.battle.scenario.owners |= dict.fromkeys(zones, self.side(role))

    def ally(self, role, other):
        for one, to in ((role, other), (other, role)):
            leader = self.one("leader", one)
            self.give_turn(leader)
            offer = {"type": "ally", "side": self.side(to)}
            assert self.command(self.unit(leader).seat, offer) is None

    def is_allied(self, role):
        return bool(self.battle.scenario.allies(self.side(role)))

    def inches(self, unit_id):
        return movement.mobility(self.battle, self.unit(unit_id)).reach / 2

    def lost(self, unit_id):
        return self.unit(unit_id).max_health - self.unit(unit_id).health

    def dice(self, purpose):
        """How many were in each such roll of the last command."""
        return [len(roll.faces) for roll in self.rolls(purpose)]

    def shoot(self, unit_id, **aim):
        """An attack that misses. Returns the numbers of attack and armor dice."""
        assert self.act(unit_id, 1, **aim) is None
        return (*self.dice("attack"), *self.dice("armor"))
