import pytest

from tests.support.war_stage import WarStage

CIPHER, MAZE, CORE, RUIN = (25, 4), (8, 15), (26, 16), (11, 8)
LOCKS = ("north-cipher", "south-cipher", "west-maze", "east-maze")
ROLES = ("mercenaries", "militia", "old-empire", "exiled-crown")


@pytest.fixture
def island():
    return WarStage("cataclysmic-war")


def leader(island, cell, role="mercenaries"):
    return island.put(island.one("leader", role), cell)


def hazard(island, face, tension):
    island.fund(tension=tension - 1)
    island.end_round({"event": face, "damage": 6, "armor": 1}, number=5 * tension - 1)


def test_tension_rises_every_fifth_round(island):
    seen = []
    for number in (3, 4, 5, 9, 14):
        island.end_round({"event": 5}, number=number)
        seen.append(island.count("tension"))
    assert seen == [0, 1, 1, 2, 3]


@pytest.mark.parametrize(("face", "tension", "lost"), [(1, 1, 2), (2, 2, 3), (1, 3, 4)])
def test_an_earthquake_strikes_those_outside_ever_harder(island, face, tension, lost):
    inside, outside = leader(island, CORE), island.one("leader", "militia")
    hazard(island, face, tension)
    assert [island.lost(id) for id in (inside, outside, island.one("warden"))] == [0, lost, 0]


@pytest.mark.parametrize(("face", "tension"), [(3, 1), (4, 2), (3, 3)])
def test_radiation_poisons_ever_further_from_the_core(island, face, tension):
    near = leader(island, (26 - 4 * tension, 17))
    far = leader(island, (25 - 4 * tension, 18), "militia")
    hazard(island, face, tension)
    assert (island.unit(near).conditions, island.unit(far).conditions) == ({"poisoned": 2}, {})


@pytest.mark.parametrize(("face", "tension"), [(5, 1), (6, 2), (5, 3)])
def test_a_surge_burns_those_in_the_facility_or_at_a_lock_ever_more(island, face, tension):
    units = leader(island, CORE), leader(island, MAZE, "militia"), island.one("scout")
    hazard(island, face, tension)
    assert [island.lost(id) for id in units] == [tension, tension, 0]


@pytest.mark.parametrize(
    ("tag", "cell", "rule", "lock"),
    [("leader", CIPHER, "break-a-cipher", LOCKS[0]), ("scout", MAZE, "thread-a-maze", LOCKS[2])],
)
def test_a_lock_is_solved_once_by_three_fives(island, tag, cell, rule, lock):
    solver = island.put(island.one(tag, "mercenaries"), cell)
    island.use(solver, rule, [5, 6, 4, 4, 4])
    assert not island.battle.scenario.closed
    island.use(solver, rule, [5, 6, 5, 1, 1])
    assert (list(island.battle.scenario.closed), island.count("score", "mercenaries")) == (
        [lock],
        3,
    )
    assert island.use(solver, rule) == "not_now"


@pytest.mark.parametrize("helper", ["ally", "engineer"])
@pytest.mark.parametrize(
    ("cell", "rule", "dice"), [(CIPHER, "break-a-cipher", 5), (MAZE, "thread-a-maze", 2)]
)
def test_an_ally_or_an_engineer_adds_two_dice_at_a_lock(island, helper, cell, rule, dice):
    if helper == "ally":
        island.ally("mercenaries", "militia")
    else:
        island.put(island.one("engineer", "mercenaries"), (cell[0] - 3, cell[1]))
    island.use(leader(island, cell), rule, 5)
    assert (island.dice("check"), island.count("score", "mercenaries")) == ([dice + 2], 3)


def test_the_doors_open_when_all_four_locks_are_solved(island):
    scout = island.put(island.one("scout"), (19, 13))
    for solved, is_open in ((LOCKS[:3], False), (LOCKS, True)):
        island.battle.scenario.closed = dict.fromkeys(solved, 99)
        island.end_round()
        assert (CORE in island.reachable(scout)) == is_open


def test_a_ward_stops_a_unit_with_four_dice(island):
    island.lay("ancient-ward", (25, 13))
    unit = leader(island, (21, 13))
    island.act(unit, {"damage": 6, "armor": 1}, to=(26, 13))
    assert (island.cell(unit)[0], island.lost(unit)) == (24, 4)


def test_a_sentry_shoots_at_intruders(island):
    unit = leader(island, (25, 13))
    island.neutral_turn(island.one("sentry"), {"attack": 6, "armor": 1})
    assert island.lost(unit) == 4


@pytest.mark.parametrize(("face", "role"), [(3, "neutral"), (4, "militia")])
def test_an_engineer_overrides_a_sentry(island, face, role):
    sentry, engineer = island.one("sentry"), island.put(island.one("engineer", "militia"), (25, 13))
    island.use(engineer, "override", [1, face], target=sentry)
    assert island.unit(sentry).side == island.side(role)


@pytest.mark.parametrize(("face", "found"), [(2, (1, 0, 3)), (3, (0, 2, 3)), (5, (0, 0, 5))])
def test_a_ruin_is_searched_once_for_a_beast_records_or_a_weapon(island, face, found):
    unit = leader(island, RUIN)
    island.use(unit, "explore", [face])
    assert island.use(unit, "explore") == "not_now"
    dice = island.shoot(unit, target=island.ids("warden")[2])[0]
    beasts = len(island.ids("medium-beast", "neutral"))
    assert (beasts, island.count("score", "mercenaries"), dice) == found


def test_a_warden_is_worth_two_score(island):
    warden = island.one("warden")
    island.unit(warden).health = 1
    island.act(leader(island, CIPHER), {"attack": 6, "armor": 1}, target=warden)
    assert island.count("score", "mercenaries") == 2


@pytest.mark.parametrize(
    ("rule", "counter", "needed"), [("activate", "charge", 7), ("disable", "shutdown", 8)]
)
def test_the_core_is_activated_or_disabled_by_sixes(island, rule, counter, needed):
    assert island.use(leader(island, (25, 16)), rule) == "not_now"
    unit, seen = leader(island, CORE), []
    island.fund("mercenaries", **{counter: needed - 2})
    for face in (5, 6, 6):
        island.use(unit, rule, face)
        seen.append((island.count("score", "mercenaries"), island.winner))
    assert seen == [(0, None), (1, None), (2, "mercenaries")]


@pytest.mark.parametrize(("charge", "left"), [(4, 4), (5, 4)])
def test_disabling_drains_every_side_that_has_five_charge(island, charge, left):
    for role in ROLES:
        island.fund(role, charge=charge)
    island.use(leader(island, CORE, "militia"), "disable", 6)
    assert [island.count("charge", role) for role in ROLES] == [left] * 4


@pytest.mark.parametrize(("face", "number", "lasts"), [(1, 1, False), (2, 3, True), (2, 6, False)])
def test_an_alliance_breaks_on_a_one_or_lapses(island, face, number, lasts):
    island.ally("militia", "old-empire")
    island.end_round({"event": face}, number=number)
    assert island.is_allied("militia") == lasts


def test_traitors_lose_two_score_and_gain_a_die(island):
    island.ally("mercenaries", "militia")
    island.fund("mercenaries", score=3)
    victim = leader(island, (12, 5), "militia")
    assert island.shoot(island.one("leader", "mercenaries"), target=victim)[0] == 3
    assert (island.is_allied("militia"), island.count("score", "mercenaries")) == (False, 1)
    assert island.shoot(island.one("veterans", "mercenaries"), target=victim)[0] == 3 + 1


def test_if_nobody_masters_the_core_the_top_score_wins(island):
    island.fund("exiled-crown", score=1)
    island.end_round(number=16)
    assert island.winner == "exiled-crown"
