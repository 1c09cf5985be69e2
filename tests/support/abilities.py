"""Showing that an entry of the catalogue changes the outcome.

A scene is played twice, with the entry and without it. Unless it says otherwise every die shows 5,
so a blow deals its attack dice less the armor dice, and its result shows both pools.
"""

from msgspec.structs import replace

from tests.support.scripted import ScriptedTable
from warlog_engine.damn.model import events
from warlog_engine.damn.model.evolve import evolve

SHOWN = set()
HERE = (10, 10)


def shows(rule, outcome, *, without):
    def make_test(scene):
        def test():
            found = [scene(Stage(rule, is_in_play=is_in_play)) for is_in_play in (True, False)]
            assert found == [outcome, without], f"with it and without it: {found}"
            assert outcome != without

        SHOWN.add(rule)
        return test

    return make_test


class Stage(ScriptedTable):
    """An open table, with R1 at HERE. Stand-ins have D 20, A 0, M 2, N 3 and Health 60."""

    def __init__(self, rule=None, *, is_in_play=True, **options):
        super().__init__(" ".join(["." * 60] * 24), **options)
        self.rule, self.without = rule, None if is_in_play else rule

    def set(self, *rules, **options):
        self.battle.setup = replace(self.battle.setup, rules=rules, **options)
        return self

    def ground(self, symbol, x=10, y=10, width=2, height=2):
        cells = [(x + across, y + down) for across in range(width) for down in range(height)]
        evolve(self.battle, events.Flattened(cells, symbol))
        return self

    def hero(self, kind, **changes):
        self.place("R1", kind, HERE, facing="east", **{"health": 60} | changes)
        return self

    def add(self, unit_id, at, kind="infantry", **changes):
        """`at` is a square, or the inches east of R1."""
        if isinstance(at, int):
            at = (HERE[0] + self.unit("R1").profile.size[0] - 1 + at, HERE[1])
        plain = {"damage": 20, "armor": 0, "movement": 2, "notoriety": 3, "health": 60}
        self.place(unit_id, kind, at, **{"facing": "west", **plain} | changes)
        return self

    def foe(self, at=1, kind="infantry", **changes):
        number = sum(id[0] == "B" for id in self.battle.units) + 1
        return self.add(f"B{number}", at, kind, **changes)

    def friend(self, at=(10, 9), kind="infantry", **changes):
        return self.add(
            f"R{sum(id[0] == 'R' for id in self.battle.units) + 1}", at, kind, **changes
        )

    def wound(self, unit_id, amount):
        evolve(self.battle, events.Damaged(unit_id, amount, self.unit(unit_id).health - amount, ""))
        return self

    def hide(self, unit_id):
        evolve(self.battle, events.Hid(unit_id))
        return self

    def do(self, unit_id="R1", dice=5, **order):
        self.act(unit_id, dice, **order)
        return self

    def use(self, unit_id="R1", dice=5, **order):
        return self.do(unit_id, dice, using=self.rule, **order)

    def quick(self, unit_id="R1", dice=5, **aim):
        self.give_turn(unit_id)
        command = {"type": "quick", "unit": unit_id, "using": self.rule, **aim}
        self.command(self.unit(unit_id).seat, command, dice)
        return self

    def lost(self, *unit_ids):
        lost = [self.unit(id).max_health - self.unit(id).health for id in unit_ids]
        return lost[0] if len(lost) == 1 else tuple(lost)

    def deals(self, attacker="R1", target="B1", dice=5, **order):
        """The damage of one attack, or None if it is refused."""
        before = self.unit(target).health
        aim = {} if "at" in order else {"target": target}
        refusal = self.act(attacker, dice, **aim, **order)
        return None if refusal else before - self.unit(target).health

    def armor(self, unit_id="R1", attacker="B1"):
        """Its armor dice, as a stand-in's attack finds them."""
        return 20 - self.deals(attacker, unit_id)

    def stride(self, unit_id="R1", way=(0, 1)):
        """How far it can go in a straight line: by default south."""
        (x, y), reachable = self.cell(unit_id), self.reachable(unit_id)
        return max(n for n in range(60) if not n or (x + n * way[0], y + n * way[1]) in reachable)

    def inches(self, unit_id="R1"):
        """Its whole move."""
        self.give_turn(unit_id)
        label = self.options({"type": "turn", "unit": unit_id}).label
        return float(label.rpartition(" ")[2].rstrip("″")) if label.startswith("Move") else 0

    def next_round(self):
        """Everyone waits until the next round has begun."""
        self.give_turn("R1")
        this_round = self.battle.round
        while self.battle.round == this_round:
            self.turn(next(iter(self.battle.forces[self.battle.to_act].ready)), dice=5)
        return self
