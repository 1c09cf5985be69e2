"""A scenario set up by the rules, for tests that move its units by hand and script its dice."""

from tests.support.scripted import RULES, ScriptedTable
from warlog_engine.damn.model import events
from warlog_engine.damn.model.scenario_state import LaidTrap
from warlog_engine.damn.rules import flow, rounds
from warlog_engine.damn.ruleset import context_of
from warlog_engine.view import NEUTRAL, OMNISCIENT, REFEREE, Presentation
from warlog_engine.vocabulary import Refusal, Rolled


class Stage(ScriptedTable):
    """It stands in round 1, with every unit deployed. Neutral units wait for `neutral_turn`.

    `scenario` is an id, or a file's text. `opening` is the dice for setting up and for the first
    `round_start` rules.
    """

    def __init__(self, scenario=None, opening=6, **options):
        setup = RULES.prepare({"scenario": scenario, **options})
        assert not isinstance(setup, Refusal), setup
        self.battle = RULES.open(setup)
        self.events, self.without, self.spare_dice = [], None, False
        RULES.evolve(self.battle, events.NeutralsHandedOver(True))
        self.start(opening)
        while not self.battle.round:
            prompt = RULES.waiting(self.battle)[0]
            assert self.command(prompt.seat, prompt.default, opening) is None

    def side(self, role):
        return self.battle.scenario.sides[role]

    def ids(self, tag, role=None):
        """Of the living units with a tag, such as "infantry" or the slug of a name."""
        return [
            unit.id
            for unit in self.battle.units.values()
            if tag in unit.profile.tags
            and unit.health
            and not unit.is_removed
            and (role is None or unit.side == self.side(role))
        ]

    def one(self, tag, role=None):
        return self.ids(tag, role)[0]

    def put(self, unit_id, cell):
        """No rule sees it go there."""
        RULES.evolve(self.battle, events.Placed(unit_id, cell, self.unit(unit_id).facing, "put"))
        return unit_id

    def remove(self, *unit_ids):
        for unit_id in unit_ids:
            RULES.evolve(self.battle, events.Removed(unit_id, "test"))

    def slay(self, unit_id, dice=6):
        """By the referee's hand, so that its `slain` rules fire."""
        assert self.referee("adjust_unit", dice, unit=unit_id, health=0) is None

    def referee(self, kind, dice=(), **fields):
        return self.command(REFEREE, {"type": kind, "by": "Gm", "reason": "Test", **fields}, dice)

    def lay(self, trap, cell):
        """It becomes the only trap on the table."""
        self.battle.scenario.laid_traps = {"T1": LaidTrap(trap, cell)}

    def use(self, unit_id, rule, dice=(), **order):
        """One of the scenario's actions, by its id."""
        return self.act(unit_id, dice, action="use", using=f"scenario:{rule}", **order)

    def order(self, role, rule, dice=(), **fields):
        mine = (u for u in self.battle.units.values() if u.side == self.side(role))
        unit = next(u for u in mine if self.battle.is_present(u) and not u.is_inert)
        self.give_turn(unit.id)
        return self.command(unit.seat, {"type": "decree", "order": rule, **fields}, dice)

    def give_turn(self, unit_id):
        super().give_turn(unit_id)
        for force in self.battle.forces:
            for id in [id for id in force.ready if self.unit(id).is_inert]:
                del force.ready[id]

    def neutral_turn(self, unit_id, dice=()):
        """The engine plays this one unit."""
        self.give_turn(unit_id)
        unit = self.unit(unit_id)
        assert unit.side == NEUTRAL
        self._run(lambda play: flow.run_neutrals(context_of(self.battle, play), [unit]), dice)

    def end_round(self, dice=6, *, number=None):
        """Ends this round, or the one with that `number`, and begins the next."""
        battle = self.battle
        battle.round, battle.bands, battle.active = number or battle.round, [], None
        for force in battle.forces:
            force.ready.clear()
        self._run(lambda play: rounds.advance(context_of(battle, play)), dice)

    def count(self, counter, role="neutral"):
        return self.battle.scenario.count(counter, self.side(role))

    def cohesion(self, role):
        return self.battle.forces[self.battle.team(self.side(role))[0]].cohesion

    def rolls(self, purpose):
        """Of the last command."""
        return [e for e in self.events if isinstance(e, Rolled) and e.purpose == purpose]

    def story(self):
        """The last command's lines."""
        out = Presentation()
        for event in self.events:
            RULES.present(self.battle, event, OMNISCIENT, out)
        return out.lines

    @property
    def winner(self):
        result = self.battle.result
        return None if result is None else self.battle.scenario.script.roles[result.winner].id
