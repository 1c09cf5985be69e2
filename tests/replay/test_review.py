from fractions import Fraction
from statistics import mean, stdev

import pytest

from tests.support import bulk
from tests.support.duels import mixed_options
from tests.support.logs import IN_THE_OPEN, LocalBattle
from tests.support.processes import ROOT, warlog
from warlog_engine.damn.model import events
from warlog_engine.damn.ruleset import Damn
from warlog_replay import logfile
from warlog_replay.review import review

SAMPLES = ROOT / "replays/samples"


def reviewed(battle):
    return review(logfile.load(battle.file()))


@pytest.mark.parametrize("ruleset", ["damn", "penance"])
def test_luck_averages_nothing_and_the_winner_ends_with_the_lead(ruleset):
    lucks = []
    for seed in range(bulk(8, soak=200)):
        options = IN_THE_OPEN | {"preset": "full"} if ruleset == "damn" else mixed_options(seed)
        battle = LocalBattle(seed, ruleset, options | {"rounds": 4}).start().play(["sensible"])
        found, winner = reviewed(battle), battle.journal.summary.outcome.winner
        lucks += [float(Fraction(one.dealt.luck)) for one in found.sides]
        assert all(abs(sum(one.lead) - 100) < 0.2 for one in found.standings)
        assert winner is None or found.standings[-1].lead[winner] == 100
        records = [one.record for one in found.turning_points]
        assert (records, records[-1]) == (sorted(records), battle.journal.number)
    assert abs(mean(lucks)) < 3 * stdev(lucks) / len(lucks) ** 0.5


def test_the_objective_and_the_score_count_towards_the_lead():
    def reds_share(options, *happened):
        battle = LocalBattle(1, options=options).start()
        while not (game := battle.journal.state.game).round:
            battle.do(Damn().waiting(game)[0].seat, Damn().waiting(game)[0].default)
        before = Damn.lead(game)
        for event in happened:
            Damn.evolve(game, event)
        return [lead[0] / sum(lead) for lead in (before, Damn.lead(game))]

    before, after = reds_share(IN_THE_OPEN, events.ObjectiveHeld(2, 0))
    assert (0.4 < before < 0.6, after > 0.7) == (True, True)
    before, after = reds_share(
        IN_THE_OPEN | {"secrets": True}, events.Counted("score", 1, 3, 3, "")
    )
    assert after < before - 0.05
    before, after = reds_share({"scenario": "war-of-the-tides"}, events.ZoneOwned("arsenal", 0))
    assert after > before + 0.05


def test_any_other_ruleset_is_reviewed_by_its_rolls(cards):
    battle = LocalBattle(1, "cards").start()
    faces = battle.do(0, {"type": "toss"}).public[0].faces
    battle.do(1, {"type": "concede"})
    found = reviewed(battle)
    assert (found.measure, found.seats[0].dealt.expected) == ("rolls", "21/2")
    assert Fraction(found.seats[0].luck) == sum(faces) - Fraction(21, 2)
    assert [one.lead for one in found.standings][-2:] == [[50, 50], [100, 0]]


@pytest.mark.parametrize("name", ["damn-finished", "penance-finished"])
def test_a_released_log_has_turning_points(name):
    found = review(logfile.read(SAMPLES / f"{name}.warlog"))
    assert len(found.turning_points) > 2
    assert all(one.after > one.before and one.text for one in found.turning_points)
    assert all(one.dealt.amount for one in found.sides)


def test_the_command():
    told = warlog("review", SAMPLES / "penance-finished.warlog").stdout
    assert all(words in told for words in ("Turning points", "took the lead", "from the dice"))
    refused = warlog("review", SAMPLES / "damn-unfinished.warlog")
    assert (refused.returncode, "once it has ended" in refused.stderr) == (2, True)
