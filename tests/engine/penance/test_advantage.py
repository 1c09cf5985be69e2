"""System 1: Dice Pool Advantage."""

from collections import Counter
from fractions import Fraction

import pytest
from msgspec.structs import replace

from tests.support import bulk
from tests.support.arena import FLESH, RULES, Arena, attack_dice
from tests.support.logs import LocalBattle, check
from warlog_engine.chance.dice import Stream
from warlog_engine.penance.model import events
from warlog_engine.penance.rules import pools
from warlog_engine.vocabulary import Rolled


def struck(arena, *values, **fields):
    """An attack of no damage, so that only its Attack Dice matter."""
    total = sum(sorted(values)[-2:])
    arena.play("hit-0", attack_dice(*values), **fields)
    assert total < 5, "script a miss"
    return arena.last(events.Declared), arena.last(events.Struck)


def test_a_straight_roll_adds_two_attack_dice_and_hits_on_5():
    arena = Arena()
    arena.play("hit-1", attack_dice(1, 3))
    assert (arena.last(events.Struck).tier, arena.lost()) == ("miss", 0)
    arena.play("hit-1", [*attack_dice(1, 4), FLESH])
    assert (arena.last(events.Struck).kept, arena.lost()) == ([4, 1], 1)


FOR = {
    "flanking, side 3": ("flanking", {"B1": {"facing": "southeast"}}),
    "flanking, side 5": ("flanking", {"B1": {"facing": "northeast"}}),
    "rear attack": ("rear", {"B1": {"facing": "east"}}),
    "higher ground": ("higher_ground", {"heights": {(3, 4): 1}}),
    "target stunned": ("target_helpless", {"B1": {"stunned": 1}}),
    "target immobilised": ("target_helpless", {"B1": {"immobilised": 1}}),
    "stunned and immobilised count once": (
        "target_helpless",
        {"B1": {"stunned": 1, "immobilised": 1}},
    ),
    "aiming": ("aiming", {"R1": {"held_still": 1}}),
    "target at critical taint": ("critical_taint", {"B1": {"taint": 8}}),
}
AGAINST = {
    "heavy cover, forest": ("heavy_cover", {"terrain": {(4, 4): "*"}}),
    "heavy cover, ruins": ("heavy_cover", {"terrain": {(4, 4): "+"}}),
    "obscured, in smoke": ("obscured", {"terrain": {(4, 4): ":"}}),
    "obscured, behind smoke": ("obscured", {"terrain": {(4, 4): ":"}, "B1": {"at": (5, 4)}}),
    "long range": ("long_range", {"B1": {"at": (10, 4)}}),
    "extreme range counts once": ("long_range", {"R1": {"at": (0, 4)}, "B1": {"at": (11, 4)}}),
    "moved 6 hexes": ("sprinted", {"R1": {"hexes_moved": 6}}),
    "5 heat": ("overheated", {"R1": {"heat": 5}}),
    "primary weapon destroyed": ("weapon_destroyed", {"R1": {"broken": ["right_arm"]}}),
}


@pytest.mark.parametrize("case", FOR)
def test_advantage_rolls_three_and_keeps_the_highest_two(case):
    source, situation = FOR[case]
    arena = Arena(**situation)
    declared, dice = struck(arena, 2, 0, 1)
    assert (declared.sources_for, declared.sources_against) == ([source], [])
    assert (dice.kept, dice.dropped) == ([2, 1], [0])
    assert arena.roll("attack").pool == [("attack", 2), (source, 1)]


@pytest.mark.parametrize("case", AGAINST)
def test_disadvantage_rolls_three_and_keeps_the_lowest_two(case):
    source, situation = AGAINST[case]
    arena = Arena(**situation)
    arena.play("hit-4", attack_dice(5, 1, 3))
    declared, dice = arena.last(events.Declared), arena.last(events.Struck)
    assert (declared.sources_for, declared.sources_against) == ([], [source])
    assert (dice.kept, dice.dropped, dice.tier) == ([1, 3], [5], "miss")


@pytest.mark.parametrize(
    "situation",
    [
        {"B1": {"at": (9, 4)}},
        {"R1": {"hexes_moved": 5, "heat": 4, "held_still": 1}},
        {"heights": {(3, 4): 1, (4, 4): 1}},
        {"heights": {(4, 4): 2}},
        {"terrain": {(3, 4): ":"}, "B1": {"taint": 7}},
    ],
)
def test_just_short_of_a_source_is_a_straight_roll(situation):
    assert struck(Arena(**situation), 1, 1)[1].dropped == []


@pytest.mark.parametrize("terrain", [{}, {(4, 4): ":"}])
def test_darkness_obscures_every_target_and_counts_once_with_smoke(terrain):
    arena = Arena(terrain=terrain, R1={"mutations": ["third_eye"]})
    arena.battle.setup = replace(arena.battle.setup, darkness=True)
    arena.play("hit-4", attack_dice(5, 1, 3))
    assert arena.last(events.Declared).sources_against == ["obscured"]
    assert arena.last(events.Struck).kept == [1, 3]


def test_darkness_is_a_battle_option_that_the_view_shows():
    seen = []
    options = {"darkness": True, "rounds": 4}
    battle = LocalBattle(1, "penance", options, lambda _, step: seen.extend(step.public))
    battle.start().play(("sensible",))
    assert {"obscured" in e.sources_against for e in seen if isinstance(e, events.Declared)} == {
        True
    }
    assert "in darkness" in battle.journal.view(None).panels["round"].text
    assert check(battle.file()).verdict == 0


def test_exposed_weakness_is_a_source_of_advantage():
    arena = Arena(B1={"taint": 5})
    declared, _ = struck(arena, 1, 0, 1, spends=["exposed_weakness"])
    assert (declared.sources_for, arena["B1"]["taint"]) == (["exposed_weakness"], 4)


def test_aiming_takes_a_whole_turn_without_moving_and_ends_with_a_move():
    arena = Arena()
    assert arena.preview()[0].pools[0].dice == 2
    arena.do("move", to=(3, 4), facing="northeast")
    arena.do("end_turn")
    arena.give_turn("R1")
    assert arena.preview()[0].pools[0].sources[1] == ("Aiming (Advantage: adds a die)", 1)
    arena.do("move", to=(2, 4), facing="east")
    arena.do("end_turn")
    arena.give_turn("R1")
    assert arena.preview()[0].pools[0].dice == 2


def test_six_hexes_of_any_moves_in_one_turn_are_a_sprint():
    arena = Arena(R1={"frame": "scout"})
    arena.do("move", to=(0, 4))
    arena.do("move", to=(3, 4), facing="east")
    arena.play("hit-4", attack_dice(5, 1, 3))
    assert arena.last(events.Declared).sources_against == ["sprinted"]


def test_critical_advantage_rolls_four_however_many_sources_there_are():
    arena = Arena(heights={(3, 4): 1}, R1={"held_still": 1})
    assert struck(arena, 0, 2, 1, 0)[1].dropped == [0, 0]
    arena["B1"].counters["stunned"] = 1
    assert struck(arena, 0, 2, 1, 0)[1].kept == [2, 1]
    assert arena.roll("attack").pool[-1] == ("pool_limit", -1)


def test_critical_disadvantage_rolls_four_and_keeps_the_lowest_two():
    arena = Arena(terrain={(4, 4): "*"}, R1={"heat": 5, "hexes_moved": 6})
    arena.play("hit-4", attack_dice(5, 1, 5, 2))
    assert (arena.last(events.Struck).kept, arena.last(events.Struck).dropped) == ([1, 2], [5, 5])


def test_sources_cancel_one_for_one_and_the_roll_records_them_all():
    arena = Arena(heights={(3, 4): 1}, R1={"held_still": 1, "heat": 5})
    assert struck(arena, 0, 2, 1)[1].kept == [2, 1]
    pool = [("attack", 2), ("higher_ground", 1), ("aiming", 1), ("overheated", -1)]
    assert arena.roll("attack").pool == pool
    arena["R1"].counters["hexes_moved"] = 1
    assert struck(arena, 1, 1)[1].dropped == []


TRUE_ODDS = {
    -2: ("25/144", "13/324", "1/1296", "19/144"),
    -1: ("23/72", "23/216", "1/216", "2/27"),
    0: ("7/12", "5/18", "1/36", "1/36"),
    1: ("29/36", "113/216", "2/27", "1/216"),
    2: ("131/144", "25/36", "19/144", "1/1296"),
}


@pytest.mark.parametrize("net", TRUE_ODDS)
def test_the_odds_are_exactly_the_true_table(net):
    odds = [Fraction(p) for p in RULES.query("odds", {"advantage": net})["total"].values()]
    assert (sum(odds[5:]), sum(odds[7:]), odds[10], odds[0]) == tuple(map(Fraction, TRUE_ODDS[net]))
    assert (len(odds), sum(odds)) == (11, 1)


@pytest.mark.parametrize("net", TRUE_ODDS)
def test_seeded_rolls_agree_with_the_odds(net):
    pool, keep = pools.attack_pool(["for"] * max(0, net), ["against"] * max(0, -net))
    stream, count = Stream(b"key", bytes([net + 2])), bulk(5000, soak=100_000)
    totals = Counter(
        Rolled(
            0, "", pool, stream.faces(2 + abs(net), 6), 6, keep=keep, scores=pools.ATTACK_SCORES
        ).result
        for _ in range(count)
    )
    for total, chance in pools.totals(net).items():
        assert (
            abs(totals[total] - count * chance)
            < 4 * float(count * chance * (1 - chance)) ** 0.5 + 1
        )


def test_the_preview_shows_the_pool_that_is_then_rolled():
    arena = Arena(terrain={(4, 4): "*"}, B1={"facing": "southwest"})
    totals, damage = arena.preview("hit-1")
    cover = ("Heavy Cover (Disadvantage: adds a die)", 1)
    assert totals.pools[0].sources == [("Attack Dice", 2), cover]
    assert totals.chances == RULES.query("odds", {"advantage": -1})["total"]
    assert damage.pools[0].sources == [("Hit", 1), ("On the Weapon Side", 1)]
    # Only a critical, 3 ways in 216, can deal 4; and only if none of its 4 Defense Dice blocks.
    assert Fraction(damage.chances["4"]) == Fraction(3, 216) * Fraction(2, 3) ** 4
