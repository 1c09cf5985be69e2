import pytest

from tests.support.logs import MAPS, LocalBattle
from warlog_engine.damn.catalogue import catalogue, ready_made
from warlog_engine.damn.options import legal_squads
from warlog_replay.journal import opening_entry

PRINTED = {
    "hq": (5, 5, 0, 5, 15, (3, 3)),
    "tank": (6, 5, 2, 2, 15, (2, 2)),
    "artillery": (8, 2, 0, 2, 12, (2, 2)),
    "heavy-cavalry": (4, 4, 4, 3, 12, (2, 2)),
    "light-cavalry": (3, 5, 5, 2, 12, (2, 2)),
    "armored-transport": (0, 5, 3, 2, 10, (2, 2)),
    "veterans": (3, 3, 1, 2, 8, (1, 1)),
    "infantry": (2, 2, 1, 1, 6, (1, 1)),
    "large-beast": (7, 3, 2, 3, 15, (2, 2)),
    "medium-beast": (3, 3, 3, 1, 10, (2, 2)),
    "beast": (2, 2, 2, 2, 8, (1, 1)),
    "air-assault": (4, 3, 5, 3, 15, (2, 3)),
    "leader": (3, 5, 2, 5, 15, (1, 1)),
}


def test_the_core_units_are_as_printed():
    assert {
        unit.id: (unit.damage, unit.armor, unit.movement, unit.notoriety, unit.cost, unit.size)
        for unit in catalogue().units.values()
    } == PRINTED


def test_the_squads_cost_80_and_between_them_field_every_unit_and_ability():
    assert {name: army.cost for name, army in ready_made().items()} == dict.fromkeys(
        catalogue().squads, 80
    )
    units = [unit for army in ready_made().values() for unit in army.units]
    assert {unit.id for unit in units} == set(PRINTED)
    assert {ability.id for unit in units for ability in unit.abilities} == set(
        catalogue().abilities
    )


def test_the_maps_are_even_handed_and_use_every_terrain():
    assert set(catalogue().maps) == set(MAPS)
    for table in catalogue().maps.values():

        def turned(area):
            return (36 - area[0] - area[2], 24 - area[1] - area[3], *area[2:])

        assert table.bounds == (0, 0, 36, 24)
        assert table.rows == tuple(row[::-1] for row in table.rows[::-1])
        assert (turned(table.zones[0]), turned(table.objective)) == (
            table.zones[1],
            table.objective,
        )
    assert set("".join("".join(table.rows) for table in catalogue().maps.values())) == set(
        ".:~=*^+#"
    )


@pytest.mark.parametrize("name", MAPS)
def test_every_squad_offered_for_a_map_deploys_whole_on_both_sides(name):
    offered = legal_squads(LocalBattle(options={"map": name}).journal.state.game.setup, 0)
    assert len(offered) == 5 + (name == "tidewater")
    for squad, army in offered.items():
        battle = LocalBattle(options={"map": name, "squads": [squad, squad]}).start()
        for seat in (0, 1):
            battle.do(seat, {"type": "deploy_rest"})
        assert len(battle.journal.state.game.places.rects) == 2 * len(army.units)


def custom(**changes):
    return {
        "map": {"name": "M", "rows": ["....."] * 8, "zones": [[0, 0, 5, 3], [0, 5, 5, 3]]} | changes
    }


def squad(**line):
    return {"squads": [{"name": "S", "units": [line]}]}


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"map": "moon"}, "unknown_map"),
        ({"rounds": 0}, "malformed"),
        ({"budget": 79}, "bad_setup"),
        ({"squads": ["outriders"] * 3}, "bad_setup"),
        ({"squads": ["tide-callers"]}, "no_room"),
        (squad(unit="tank", count=6), "over_budget"),
        (squad(unit="dragon"), "unknown_unit"),
        (squad(unit="tank", domain="sea"), "bad_setup"),
        (squad(unit="tank", abilities=["luck"]), "unknown_ability"),
        (custom(rows=["....."] * 7 + ["...."]), "bad_setup"),
        (custom(rows=["....?"] * 8), "bad_setup"),
        (custom(zones=[[0, 0, 5, 3]]), "bad_setup"),
        (custom(zones=[[0, 0, 5, 5], [0, 4, 5, 4]]), "bad_setup"),
        (custom(objective=[4, 4, 2, 2]), "bad_setup"),
        (custom(name="\x1b"), "bad_text"),
    ],
)
def test_bad_battle_options_are_refused(options, code):
    assert opening_entry("x", "battle", "damn", {"options": options}, bytes(32), 0).code == code
