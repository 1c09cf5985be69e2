import pytest

from tests.support.staged import Stage
from warlog_engine.vocabulary import pool_size


@pytest.fixture
def city():
    stage = Stage("gangland-showdown")
    stage.battle.scenario.laid_traps = {}
    return stage


@pytest.fixture
def driver(city):
    runner = city.put(city.one("runner", "locals"), (13, 15))
    assert city.use(runner, "hot-wire") is None
    return runner


def dice(city, purpose):
    return pool_size(city.rolls(purpose)[0].pool)


def test_each_gang_costs_350_and_the_leader_is_the_books(city):
    for role in ("locals", "rivals"):
        assert sum(city.unit(id).profile.cost for id in city.ids("ganger", role)) == 350
    boss = city.unit(city.one("leader", "rivals")).profile
    assert (boss.damage, boss.armor, boss.movement, boss.notoriety) == (3, 5, 2, 5)
    assert len(city.ids("hq", "locals")) == 1


@pytest.mark.parametrize(("face", "health"), [(3, 10), (4, 10 - 5)])
def test_a_sniper_fires_on_a_four_at_a_unit_that_moves_through_an_ambush_point(city, face, health):
    boss = city.put(city.one("boss"), (26, 14))
    city.act(boss, {"event": face, "damage": 6, "armor": 1}, to=(20, 14))
    assert (city.cell(boss), city.unit(boss).health) == ((20, 14), health)


@pytest.mark.parametrize(
    ("trap", "owner", "victim"),
    [("nail-bomb", "locals", "rivals"), ("tripwire", "rivals", "locals")],
)
def test_a_gangs_hidden_trap_rolls_six_dice_at_the_other_gang_only(city, trap, owner, victim):
    city.lay(trap, (30, 5))
    assert city.act(city.put(city.one("enforcer", owner), (26, 5)), to=(33, 5)) is None
    enforcer = city.put(city.one("enforcer", victim), (26, 5))
    city.act(enforcer, 1, to=(32, 5))
    assert (city.cell(enforcer), dice(city, "damage")) == ((29, 5), 6)


def test_a_car_gives_one_movement(city, driver):
    city.put(driver, (14, 6))
    assert city.act(driver, 1, to=(33, 5)) == "too_far"
    city.put(driver, (14, 5))
    assert city.act(driver, 1, to=(14 + 3 * (5 + 1), 5)) is None


def test_a_car_gives_one_damage(city, driver):
    city.act(driver, 1, target=city.put(city.one("boss"), (17, 15)))
    assert dice(city, "attack") == 3 + 1


def test_a_car_gives_nothing_on_a_rooftop(city, driver):
    city.act(city.put(driver, (13, 12)), 1, target=city.put(city.one("boss"), (17, 15)))
    assert "scenario:vehicle-combat" not in dict(city.rolls("attack")[0].pool)


def test_either_gang_may_take_the_car_of_a_slain_driver(city, driver):
    boss = city.put(city.one("boss"), (12, 15))
    assert city.use(boss, "hot-wire") == "not_now"
    city.slay(driver)
    assert city.use(boss, "hot-wire") is None


def test_a_shot_from_a_rooftop_has_one_more_damage_and_ignores_cover(city):
    runner = city.put(city.one("runner", "locals"), (13, 12))
    city.act(runner, 1, target=city.put(city.one("boss"), (15, 14)))
    assert (dice(city, "attack"), dice(city, "armor")) == (3 + 1, 5)


def test_the_rivals_win_when_the_hq_burns(city):
    city.slay(city.one("hq"))
    assert city.winner == "rivals"


@pytest.mark.parametrize("boss_first", [True, False])
def test_the_rivals_break_with_no_leader_and_fewer_than_four_units(city, boss_first):
    boss, fourth, *rest = city.ids("ganger", "rivals")
    city.remove(*rest[3 if boss_first else 2 :])
    first, last = (boss, fourth) if boss_first else (fourth, boss)
    city.slay(first)
    assert city.winner is None
    city.slay(last)
    assert city.winner == "locals"


def test_the_locals_win_if_the_hq_stands_after_ten_rounds(city):
    city.end_round(number=10)
    assert city.winner == "locals"
