import csv
import json
from collections import Counter
from math import log10

import pytest

from tests.support import bulk, race
from tests.support.logs import check
from tests.support.processes import ROOT, warlog
from warlog_client import Refused
from warlog_engine.damn.scenarios import library
from warlog_lab.simulation import comparisons, games, pages, parallel, plans, spreadsheets, text
from warlog_lab.simulation.findings import mean_of
from warlog_lab.simulation.ratings import ratings

PIT = {"name": "Pit", "rows": ["." * 6] * 6, "zones": [[0, 0, 6, 2], [0, 4, 6, 2]]}
QUICK = {"rounds": 6, "map": PIT}
ARMIES = [
    f'name = "{name}"\nunits = [{{ unit = "{unit}", count = {count} }}]\n'
    for name, unit, count in (
        ("=Few", "Infantry", 1),
        ("Beast <b>", "Large Beast", 1),
        ("More", "Infantry", 2),
    )
]
OWN = "tests.support.ownbots"
MARSH, ASH = ((ROOT / f"docs/examples/{name}-pack.toml").read_text() for name in ("marsh", "ash"))


def varied(name, *values, armies=ARMIES[1:], ruleset="damn", options=QUICK, each=4):
    def plan(options):
        return plans.of_armies(ruleset, armies, options, ["sensible"], 7, each)

    return plans.varied(plan, options, name, {str(value): value for value in values})


def swept(name, *values, each=4, **more):
    made = varied(name, *values, each=each, **more)
    played = parallel.games([one for plan in made.values() for one in plan], each, 1)
    return comparisons.sweep(name, made, each, played)


def rows(found):
    return list(csv.DictReader(spreadsheets.as_spreadsheet(found).decode("utf-8-sig").splitlines()))


def test_two_bots_are_as_far_apart_as_the_log_odds_say():
    """With the added draw the odds are 30.5 to 10.5, and Woolf's variance is 1/30.5 + 1/10.5."""
    better, worse = ratings([[0, 30], [10, 0]])
    assert better.value - worse.value == pytest.approx(400 * log10(30.5 / 10.5))
    spread = 1.95996 * 173.718 * (1 / 30.5 + 1 / 10.5) ** 0.5 / 2
    assert (better.high - better.value, better.value + worse.value) == pytest.approx(
        (spread, 3000), 1e-4
    )


def test_ratings_expect_the_points_that_each_bot_scored_even_in_clean_sweeps():
    points = [[0, 9000, 9000, 9000], [0, 0, 9000, 8000], [0, 0, 0, 4000], [0, 1000, 5000, 0]]
    found = [one.value for one in ratings(points)]
    for own, row in zip(found, points, strict=True):
        expected = sum(9001 / (1 + 10 ** ((other - own) / 400)) for other in found) - 9001 / 2
        assert expected == pytest.approx(sum(row) + 1.5)


def test_a_paired_interval_counts_only_the_games_that_changed():
    """Bonett and Price: 8/23 - 2/23, give or take 1.96 * sqrt((10/23 - (6/23)**2) / 23)."""
    before = [True] * 2 + [False] * 7 + [False] * 12
    found = comparisons.paired(before, [True, False] + [True] * 7 + [False] * 12)
    assert (found.value, found.low, found.high) == pytest.approx((6 / 21, 0.0134, 0.5084), abs=1e-4)
    same = comparisons.paired(before, before)
    assert same.low < same.value == 0 < same.high


@pytest.mark.parametrize("scenario", library.texts())
def test_a_scenario_needs_no_armies(scenario):
    experiment = games.design("damn", (), {"scenario": scenario}, ["sensible"], 1)
    assert list(experiment.names) == [role.name for role in library.shipped(scenario).roles]
    for number in range(1, 1 + bulk(0, soak=1)):
        assert {one.seat for one in games.play(experiment, number).pieces} >= {0, 1}


def test_a_scenarios_file_is_reported_by_role(tmp_path):
    file = ROOT / "docs/examples/lost-village.toml"
    arguments = ("--option", "rounds=1", "--games", 1, "--bot", "random", "--json")
    found = json.loads(warlog("simulate", "--scenario", file, *arguments).stdout)
    roles = [role.name for role in library.scenario(file.read_text()).roles]
    assert [one["name"] for one in found["results"]] == [*roles, "Draws"]
    assert {unit["contender"] for unit in found["units"]} == set(roles)


def test_a_team_and_armies_that_the_bots_pick_are_counted_by_side():
    experiment = games.design(
        "damn", (), {"team": [2, 1], "rounds": 1, "size": "solo"}, ["random"], 1
    )
    seats = [one.seat for one in games.play(experiment, 2).pieces]
    assert (experiment.names, seats) == (("Red", "Blue"), [0, 1, 0])


def test_a_basic_ruleset_is_simulated_and_its_bots_rated(monkeypatch, tmp_path):
    race.install(monkeypatch, tmp_path / "site")
    (experiment,) = plan = plans.of_armies("race", (), {}, ["random"], 3, 20)
    (found,) = comparisons.gather(plan, 20, parallel.games(plan, 20, 1))
    assert (found.rounds, set(found.winners), len(rows(found))) == (None, {"1", "2"}, 2)
    assert "decisions" in text.as_text(found)[-1] and b"decisions" in pages.as_page(found)
    assert check(games.play(experiment, 1, keeps_log=True).log).verdict == 0
    with pytest.raises(Refused, match="Race has no lists"):
        games.design("race", ("a", "b"), {}, ["random"], 3)


def test_three_armies_make_a_matrix():
    plan = plans.of_armies("damn", ARMIES, QUICK, ["sensible"], 7, 4)
    played = list(parallel.games(plan, 4, 1))
    assert [game.number for game in played] == list(range(1, 13))
    found = comparisons.together(comparisons.gather(plan, 4, iter(played)))
    wins = {(row["contender"], row["opponent"]): int(row["wins"]) for row in rows(found)}
    assert len(wins) == 6
    assert wins["Beast <b>", "'=Few"] == [game.winner for game in played[:4]].count(1) > 2
    assert wins["More", "Beast <b>"] == [game.winner for game in played[8:]].count(1)
    assert found.standings[-1].name == "=Few"
    page = pages.as_page(found).decode()
    assert ("<b>" in page, page.count("background: hsl")) == (False, 6)
    assert "██" in text.as_text(found)[-3]


def test_a_varied_stat_is_played_on_the_same_seeds():
    found = swept("large beast.damage", 0, 30)
    weak, strong = (one.results[0] for one in found.variants)
    assert (weak.difference, strong.name) == (None, "Beast <b>")
    assert strong.difference.value == (strong.games - weak.games) / 4 > 0
    assert float(rows(found)[3]["difference"]) == strong.difference.value
    assert f"{strong.difference.value:+.1%}" in "".join(text.as_text(found))
    assert "<b>" not in (page := pages.as_page(found).decode()) and "Change in wins" in page


def test_an_option_that_no_game_reaches_changes_no_game():
    short, long = swept("rounds", 90, 100, armies=ARMIES, each=2).variants
    assert short.findings.pairs == long.findings.pairs
    assert [one.difference.value for one in long.results] == [0] * 4


@pytest.mark.parametrize(
    ("ruleset", "pack", "armies", "stat", "read"),
    [
        (
            "damn",
            MARSH,
            ["Fen Patrol", "squad"],
            "reed-stalker.damage",
            lambda game: game["armies"][0]["lines"][1]["profile"]["damage"],
        ),
        (
            "damn",
            MARSH,
            ["Fen Patrol", "squad"],
            "harpoon.armor",
            lambda game: game["armies"][0]["lines"][2]["profile"]["armor"],
        ),
        (
            "penance",
            ASH,
            ["Ash Pilgrim", "elves scout"],
            "Ember Lance.power",
            lambda game: next(
                card["power"]
                for card, _ in game["slots"][0]["loadout"]["deck"]
                if card["name"] == "Ember Lance"
            ),
        ),
    ],
    ids=["unit", "gear", "card"],
)
def test_a_packs_stat_is_varied(ruleset, pack, armies, stat, read):
    made = varied(stat, 4, 6, armies=armies, ruleset=ruleset, options={"pack": pack})
    assert [read(plan[0].setups[0]["game"]) for plan in made.values()] == [4, 6]


@pytest.mark.parametrize(
    ("name", "values", "why"),
    [
        ("infantyr.armor", (1, 2), "Did you mean Infantry"),
        ("infantry.armory2", (1, 2), "try damage, armor"),
        ("infantry.armour", (1, 99), "infantry.armour cannot be 99"),
        ("infantry.armor", (1, "much"), "cannot be much"),
        ("fen witch.armor", (1, 2), "the same battle"),
        ("turns", (1, 2), "unknown field `turns`"),
    ],
)
def test_what_cannot_be_varied_is_refused(name, values, why):
    with pytest.raises(Refused, match=why):
        varied(name, *values, options=QUICK | {"pack": MARSH})


@pytest.mark.parametrize(
    ("bot", "why"),
    [
        ("raising", r"raised ZeroDivisionError: division by zero \(.*ownbots.py, line \d+\)"),
        ("illegal", "was refused: .*run"),
        ("silent", "was refused: A bot returns a command"),
        ("unfinished", "was refused: A bot returns a command.* not Option"),
        ("dithering", "was refused: Its last 50 commands"),
    ],
)
def test_a_bot_that_fails_stops_a_simulation(bot, why):
    experiment = games.design("damn", ARMIES[2:] * 2, QUICK | {"groups": True}, [f"{OWN}:{bot}"], 7)
    with pytest.raises(
        games.Stopped, match=f"Game 1 from seed 7 stopped. The bot {OWN}:{bot} {why}"
    ):
        games.play(experiment, 1)


def test_the_interval_of_a_length_is_never_negative():
    assert mean_of(Counter([4, 20])).low == 0
