import pytest

from tests.support.staged import Stage

EAST = 2
FIRST_SQUARE = (10, 5)
"""Of the Interior, where a roll of 1 puts an anomaly."""
HOTEL, OBSERVATORY, HEART = (19, 7), (20, 24), (20, 14)


@pytest.fixture
def island():
    return Stage("island-that-shouldnt-be")


def anomaly(island, face, **dice):
    island.end_round({"event": face, "square": 1, **dice})


def test_the_xenos_and_the_beasts_are_the_books(island):
    profiles = [island.unit(id).profile for id in island.ids("xeno", "xenos")]
    assert [(p.damage, p.armor, p.movement, p.notoriety) for p in profiles] == [(3, 3, 2, 3)] * 6
    assert [len(island.ids(tag, "neutral")) for tag in ("medium-beast", "large-beast")] == [2, 1]


def test_a_gravity_distortion_halves_every_move_for_a_round(island):
    leader = island.put(island.one("leader"), (8, 15))
    anomaly(island, 1)
    assert island.act(leader, to=(12, 15)) == "too_far"
    assert island.act(leader, to=(11, 15)) is None
    anomaly(island, 6)
    assert island.act(leader, to=(17, 15)) is None


def test_a_beast_suddenly_appears_at_a_rolled_square(island):
    anomaly(island, 2)
    *old, new = island.ids("medium-beast", "neutral")
    assert (len(old), island.cell(new)) == (2, FIRST_SQUARE)


def test_healing_spores_give_one_notoriety_and_one_health_within_six_inches(island):
    near, far = island.ids("xeno-seer")
    for id, cell in ((near, (10, 11)), (far, (10, 12))):
        island.unit(island.put(id, cell)).health = 3
    anomaly(island, 3)
    anomaly(island, 6)
    ranks = {id: band.notoriety for band in island.battle.bands for id in band.units}
    assert [(ranks[id], island.unit(id).health) for id in (near, far)] == [(4, 4), (3, 3)]


def test_a_reality_shift_trades_two_blocks_of_ground(island):
    def block(x, y):
        return [row[x : x + 6] for row in island.battle.rows[y : y + 6]]

    before = block(12, 6), block(18, 6)
    anomaly(island, 4, block=10)
    assert (block(18, 6), block(12, 6)) == before


def test_an_explosion_deals_three_to_all_within_four_inches(island):
    units = [island.one("leader"), *island.ids("xeno-seer")]
    for id, cell in zip(units, ((14, 5), (10, 9), (10, 10)), strict=True):
        island.put(id, cell)
    anomaly(island, 5)
    assert [island.unit(id).health for id in units] == [10 - 3, 6 - 3, 6]


def test_a_six_is_no_anomaly(island):
    anomaly(island, 6)
    assert [line for line in island.story() if "Anomalies" in line or "Event" in line] == [
        f"Roll {island.rolls('event')[0].number}, Anomalies: the dice pick what happens.",
        "Event: The island holds still.",
    ]


def test_a_beast_roams_by_its_movement_dice_and_attacks_what_it_meets(island):
    beast = island.one("large-beast")
    leader = island.put(island.one("leader"), (26, 15))
    island.neutral_turn(beast, {"movement": 6, "direction": EAST, "attack": 6, "armor": 1})
    assert (island.cell(beast), island.unit(leader).health) == ((24, 15), 10 - 7)


@pytest.mark.parametrize(("cell", "score"), [((20, 8), 2), ((13, 10), 1)], ids=["tech", "ore"])
def test_salvage_scores_once_it_is_home(island, cell, score):
    leader = island.put(island.one("leader"), cell)
    island.use(leader, "salvage")
    island.act(island.put(leader, (8, 15)), to=(7, 15))
    assert island.count("score", "explorers") == 0
    island.act(leader, to=(5, 19))
    assert (island.count("score", "explorers"), len(island.battle.scenario.items)) == (score, 7)


def test_a_clue_needs_a_five(island):
    seer = island.put(island.one("xeno-seer"), HOTEL)
    island.use(seer, "investigate", [4, 4, 4])
    assert island.count("clues", "xenos") == 0
    island.use(seer, "investigate", [1, 1, 5])
    assert (island.count("clues", "xenos"), island.count("clues", "explorers")) == (1, 0)


def test_three_clues_in_order_uncover_the_origin_for_four_score(island):
    seer, trail, scores = island.one("xeno-seer"), (HOTEL, OBSERVATORY, HEART), []
    for place in trail:
        for other in set(trail) - {place}:
            assert island.use(island.put(seer, other), "investigate") == "not_now"
        island.use(island.put(seer, place), "investigate", 6)
        scores.append(island.count("score", "xenos"))
    assert scores == [0, 0, 4]
    assert island.use(seer, "investigate") == "not_now"


@pytest.mark.parametrize(
    ("scores", "number", "winner"),
    [([7, 0], 1, None), ([8, 8], 1, None), ([7, 8], 1, "xenos"), ([2, 1], 10, "explorers")],
)
def test_a_side_wins_by_leading_with_eight_or_at_the_end(island, scores, number, winner):
    island.battle.scenario.counts["score"][:2] = scores
    island.end_round(number=number)
    assert island.winner == winner
