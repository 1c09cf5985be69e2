import pickle
from collections import Counter
from functools import partial

import pytest

from tests.support import bulk, duels, second_verifier
from tests.support.logs import LocalBattle, check, rolls
from warlog_engine.penance.model import events
from warlog_engine.penance.rules import spends
from warlog_lab import Game
from warlog_lab.checking.inspecting import inspect
from warlog_replay import logfile, rebuild, wording
from warlog_replay.audit import audit

BOTS = [("sensible",), ("sensible", "random"), ("random", "sensible"), ("random",)]
EVERYTHING = {
    *spends.OFFENSIVE,
    *spends.DEFENSIVE,
    *("puppet", "nova", "mutation", "clawed_limb", "third_eye", "void_touched"),
    *(
        f"grit: {cause}"
        for cause in (
            "breach",
            "component",
            "ally_lost",
            "high_taint",
            "boss",
            "severe_injury",
            "trauma",
        )
    ),
    *("flanking", "rear", "higher_ground", "target_helpless", "aiming", "critical_taint"),
    *("heavy_cover", "obscured", "long_range", "sprinted", "overheated", "weapon_destroyed"),
    *(f"{faction} {frame}" for faction in duels.FACTIONS for frame in duels.FRAMES),
}


def happenings(event):
    match event:
        case events.Spent():
            return [event.spend]
        case events.Ruled(table="corruption"):
            return [event.result]
        case events.Ruled(table="grit"):
            return [f"grit: {event.cause}"]
        case events.Mutated():
            return [event.mutation]
        case events.Declared():
            return event.sources_for + event.sources_against
        case events.Mustered():
            return [f"{event.loadout.faction.id} {event.loadout.frame.id}"]
    return []


@pytest.mark.parametrize("seed", range(bulk(4, soak=200)))
def test_a_seeded_battle_keeps_the_rules_and_explains_every_roll(seed):
    start = partial(Game, "penance", duels.mixed_options(seed), seed)
    viewers = bulk((seed % 2,), soak=None)
    file = inspect(start, seed, bots=BOTS[seed % 4], viewers=viewers, share=0.03).file()
    assert second_verifier.check(file)["secret_draws"] >= 4
    assert all(
        roll.who.startswith("Bot") and roll.chance for roll in audit(logfile.load(file)).rolls
    )


def test_a_puppets_master_can_fold_its_hand_from_their_own_events():
    start = partial(Game, "penance", duels.mixed_options(6), 6)
    game = inspect(start, 6, bots=BOTS[2], viewers=(3,), share=0)
    taken = [
        one for step in game.steps for one in step.public if isinstance(one, events.Controlled)
    ]
    assert 3 in [one.seat for one in taken]


def test_a_battle_goes_on_alike_from_a_pickled_state():
    def repickle(battle, _):
        battle.journal.state = pickle.loads(pickle.dumps(battle.journal.state))

    whole, copied = (
        LocalBattle(6, "penance", duels.mixed_options(6), *after).start().play(("sensible",))
        for after in ((), (repickle,))
    )
    assert whole.journal.hash == copied.journal.hash


def test_between_them_the_seeded_battles_use_every_rule_of_the_three_systems():
    seen, telling = Counter(), (4, 5, 11, 13, 15, 17, 30, 33)
    # Those few are enough as the rules stand. The rest are for when they change.
    for seed in (*telling, *range(200)):
        options = duels.mixed_options(seed)
        battle = LocalBattle(
            seed,
            "penance",
            options,
            lambda _, step: seen.update(h for e in step.public for h in happenings(e)),
        )
        battle.start().play(BOTS[seed % 4])
        if set(seen) >= EVERYTHING:
            break
    print(f"Everything had happened by seed {seed}.")
    assert EVERYTHING - set(seen) == set()


def test_the_decks_are_balanced_and_taint_matters():
    """A sample can only catch a gross fault. `make soak` holds the decks to their real bounds."""
    games = bulk(1, soak=60)
    every_deck_once = [
        (frame, pair, game)
        for game, frame in enumerate(duels.FRAMES)
        for pair in (duels.FACTIONS[:2], duels.FACTIONS[2:])
    ]
    fixtures = bulk(every_deck_once, soak=duels.fixtures(games))
    tally = sum((duels.duel(*fixture) for fixture in fixtures), Counter())
    print(bulk(tally, soak=duels.report(tally, games)))
    assert tally["exploited"] > tally["duels"] / 2
    assert bulk(0.04, soak=0.1) <= tally["corrupted"] / tally["duels"] <= bulk(0.6, soak=0.4)
    for frame in bulk((), soak=duels.FRAMES):
        for faction in duels.FACTIONS:
            assert 0.3 <= tally[frame, faction] / (3 * games) <= 0.7, (frame, faction)


def test_the_sensible_bot_beats_the_random_one():
    games, wins = bulk(10, soak=100), 0
    for seed in range(games):
        caskets = [{"faction": duels.FACTIONS[seed % 4], "frame": duels.FRAMES[seed // 4 % 4]}] * 2
        battle = LocalBattle(seed, "penance", {"caskets": caskets}).start()
        battle.play(("random", "sensible") if seed % 2 else ("sensible", "random"))
        wins += battle.journal.summary.outcome.winner == seed % 2
    print(f"The sensible bot won {wins} of {games}.")
    assert wins >= 0.8 * games


def test_a_running_download_replays_as_a_spectator_saw_it_and_a_finished_one_shows_all():
    battle = LocalBattle(1, "penance", {"scenario": "pairs"}).start().play(("sensible",), until=80)
    report = check(battle.file())
    assert (report.verdict, report.rolls) == (
        3,
        sum(bool(r["faces"]) for r in rolls(battle.records())),
    )
    assert rebuild.replay(logfile.load(battle.file())).view == battle.journal.view(None)
    casket = battle.journal.state.game.caskets["B2"]
    hand, draw = list(casket.hand), list(casket.draw)
    zones = rebuild.replay(logfile.load(battle.play(("sensible",)).file()), to=80).view.zones
    assert (zones["B2-hand"].cards, zones["B2-draw"].cards) == (hand, draw)


def test_the_audit_names_each_source_and_the_dice_kept_and_dropped():
    battle = LocalBattle(2, "penance").start().play(("sensible",))
    found = audit(logfile.load(battle.file()))
    roll = next(roll for roll in found.rolls if roll.dropped)
    assert sorted(roll.kept + roll.dropped) == sorted(face - 1 for face in roll.faces)
    words = "\n".join(wording.roll_in_words(found, roll))
    for expected in (
        "dvantage: adds a die)",
        "(dropped",
        f"a total of {sum(roll.kept)}",
        "its chance was",
    ):
        assert expected in words
