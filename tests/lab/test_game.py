"""A game in process, and its copies."""

import pickle
from collections import Counter
from copy import deepcopy

import pytest
from msgspec.structs import replace

from tests.support import bulk, race
from tests.support.logs import check
from warlog_client import connect
from warlog_engine import registry
from warlog_engine.choices import random_bot
from warlog_engine.damn.lists import armies
from warlog_engine.damn.model import events
from warlog_engine.grids.squares import within
from warlog_engine.view import OMNISCIENT
from warlog_engine.vocabulary import Refused, Rolled, Shuffled
from warlog_lab import Game
from warlog_replay.copies import copied
from warlog_replay.journal import Journal

SNEAKS = {"name": "Sneaks", "units": [{"unit": "Special Forces", "count": 3}, {"unit": "Leader"}]}
SECRETS = {
    "lists": ({"rounds": 1}, {events.ListHeld}),
    "units": (
        {"squads": [SNEAKS, SNEAKS], "groups": True, "secrets": True, "rounds": 4},
        {events.MovedHidden, events.SecretDealt, events.StandingSet},
    ),
    "traps": ({"scenario": "gangland-showdown", "rounds": 1}, {events.TrapHidden}),
}


def advanced(game, steps, bot="random"):
    for _ in range(steps):
        if game.outcome is None:
            game.step(game.choose(bot))
    return game


def faces(game, since=0):
    rolls = (one for step in game.steps[since:] for one in step.public if type(one) is Rolled)
    return [face for roll in rolls for face in roll.faces]


def refusal(work, *arguments, **named):
    with pytest.raises(Refused) as caught:
        work(*arguments, **named)
    return caught.value.code


@pytest.mark.parametrize("ruleset", ["damn", "penance", "race", "cards"])
def test_any_ruleset_is_played_to_a_log_that_verifies(ruleset, cards, monkeypatch, tmp_path):
    race.install(monkeypatch, tmp_path / "site")
    options = {"rounds": 2} if ruleset in ("damn", "penance") else None
    game, again, other = (Game(ruleset, options, seed) for seed in (1, 1, None))
    for one in (game, again, other):
        assert one.play("random") == one.outcome == one.view(None).outcome
    game.save(path := tmp_path / "game.warlog")
    report = check(path.read_bytes())
    assert (report.verdict, report.outcome, game.seat) == (0, game.outcome.text, None)
    assert again.file() == path.read_bytes() != other.file()
    assert refusal(game.options) == refusal(game.step, {"type": "concede"}, 0) == "ended"


def test_a_refusal_names_its_cause_and_changes_nothing():
    game = advanced(Game("penance", seed=1), 8)
    before, waits = game.file(), 1 - game.seat
    assert refusal(game.step, {"type": "end_turn"}, waits) == "not_your_turn"
    assert refusal(game.step, {"type": "dance"}) == "unknown_command"
    assert refusal(game.step, game.options().options[0]) == "malformed"
    assert refusal(game.step, {"type": "move", "to": [99, 99], "facing": "east"})
    assert refusal(game.view, 2) == refusal(game.copy, as_seen_by=OMNISCIENT) == "unknown_seat"
    assert refusal(game.copy, seed=1) == "malformed"
    assert refusal(game.play, "clever") == "unknown_bot"
    assert refusal(game.play) == "bad_setup"
    assert refusal(Game, "chess") == "unknown_ruleset"
    assert (game.file(), check(before).problem) == (before, None)
    game.step({"type": "concede"}, waits)
    assert game.outcome.winner == 1 - waits


@pytest.mark.parametrize("ruleset", ["damn", "penance"])
def test_a_plain_copy_has_the_same_future_whatever_other_copies_do(ruleset):
    game = advanced(Game(ruleset, {"rounds": 3}, 2), 12, "sensible")
    copy, astray = game.copy(), deepcopy(game)
    astray.play("random")
    game.copy(as_seen_by=0).play("random")
    assert game.play("sensible") == copy.play("sensible")
    assert game.file() == copy.file() != astray.file()
    assert check(copy.file()).verdict == check(astray.file()).verdict == 0


def test_a_game_that_was_pickled_goes_on_to_the_same_log():
    game = advanced(Game("damn", {"rounds": 1}, 1), 1)
    sent = pickle.loads(pickle.dumps(game))
    assert (sent.play("sensible"), sent.file()) == (game.play("sensible"), game.file())


def with_other_secrets(game, seat, changed):
    """The same DAMN! battle, had each event that the seat did not see been another."""
    other, journal = game.copy(), Journal.open(game.entries[0])
    lies = {
        events.ListHeld: {"army": armies.example("solo")},
        events.MovedHidden: {"to": (0, 0), "facing": "west"},
        events.TrapHidden: {"cell": (0, 0)},
        events.SecretDealt: {"rule": "another"},
        events.StandingSet: {"order": events.Order("advance", (1, 1))},
    }
    shown = game.journal.state.game.scenario.disclosed
    for step in game.steps:
        unseen = [id(one.event) for one in step.private if seat not in one.audience]
        for event in step.seen_by(OMNISCIENT):
            if type(event) in (Rolled, Shuffled):
                continue
            is_out = type(event) is events.SecretDealt and event.side in shown
            if id(event) in unseen and not is_out:
                changed.add(type(event))
                event = replace(event, **lies[type(event)])
            journal.decider.evolve(journal.state, copied(event))
    other.journal.state = journal.state
    return other


def assert_same_copies(game, other, seat):
    assert game.view(seat) == other.view(seat)
    one, two = (each.copy(as_seen_by=seat, seed=5) for each in (game, other))
    assert one.journal.state.game == two.journal.state.game
    assert one.view(seat) == game.view(seat)
    if any(prompt.seat == seat for prompt in game.prompts):
        assert (one.seat, one.options()) == (seat, game.options(seat=seat))
    assert advanced(one, 2).steps == advanced(two, 2).steps


@pytest.mark.parametrize(("options", "kinds"), SECRETS.values(), ids=SECRETS)
def test_a_seats_copy_of_damn_does_not_turn_on_what_the_seat_cannot_see(options, kinds):
    changed = set()
    for seed in range(bulk(1, soak=20)):
        game = Game("damn", options, seed)
        for steps in (1, 1, *[bulk(7, soak=3)] * bulk(3, soak=20)):
            for seat in (0, 1) if advanced(game, steps).outcome is None else ():
                assert_same_copies(game, with_other_secrets(game, seat, changed), seat)
    assert changed >= kinds


def test_a_seats_copy_of_penance_does_not_turn_on_the_cards_that_it_cannot_see():
    game = advanced(Game("penance", seed=3), 6)
    for _ in range(5):
        other = advanced(game, 5, "sensible").copy()
        own, enemy = other.journal.state.game.mustered()
        cards = (enemy.hand + enemy.draw)[::-1]
        enemy.hand, enemy.draw = cards[: enemy.hand_count], cards[enemy.hand_count :]
        for pile in (own.draw, own.wound_deck, enemy.wound_deck):
            pile.reverse()
        assert other.view(1) != game.view(1)
        assert_same_copies(game, other, 0)


def test_each_copy_hides_a_unit_afresh_where_it_could_be():
    game = advanced(Game("damn", {"squads": [SNEAKS, SNEAKS]}, 1), 2, "sensible")
    battle, places = game.journal.state.game, set()
    for _ in range(10):
        pieces = game.copy().copy(as_seen_by=0).view(OMNISCIENT).pieces
        assert len({piece.cell for piece in pieces.values()}) == len(pieces)
        assert within((*pieces["B1"].cell, 1, 1), battle.setup.map.zones[1], 0)
        places.add(pieces["B1"].cell)
    assert game.view(0).pieces["B1"].cell is None and len(places) > 5


def test_a_copys_dice_tell_nothing_of_the_real_ones(monkeypatch, tmp_path):
    race.install(monkeypatch, tmp_path)
    pairs = Counter()
    for seed in range(180):
        game = Game("race", seed=seed)
        copy = game.copy(as_seen_by=0, seed=seed if seed % 2 else None)
        pairs[faces(advanced(game, 1))[0] == faces(advanced(copy, 1))[0]] += 1
    assert 15 <= pairs[True] <= 45
    one, two = (Game("race", seed=seed).copy(as_seen_by=0, seed=9) for seed in (1, 2))
    assert faces(advanced(one, 8)) == faces(advanced(two, 8))


def test_a_seats_copy_cannot_be_saved(tmp_path):
    copy = Game("damn", seed=1).copy(as_seen_by=0)
    for one in (copy, copy.copy()):
        assert refusal(one.save, tmp_path / "copy.warlog") == "not_allowed"
    assert not list(tmp_path.iterdir())


def test_a_game_with_secrets_and_no_hook_gives_no_seat_a_copy(cards):
    game = Game("cards", seed=1)
    assert refusal(game.copy, as_seen_by=0) == "not_allowed"
    assert refusal(game.choose, lambda view, ask, rng, game: {}) == "not_allowed"


def spy(seen):
    def bot(view, ask, rng, game):
        hand = game.view(OMNISCIENT).zones.get("R1-hand")
        seen.append((game.seat, game.view(view.seat) == view, hand and hand.cards))
        game.step(command := random_bot(view, ask, rng))
        return command

    return bot


async def test_a_house_bot_gets_its_seats_copy_and_a_clients_bot_is_told_it_cannot(
    server, monkeypatch
):
    monkeypatch.setitem(registry.rulesets()["penance"].bots, "spy", spy(seen := []))
    hands = [None, []]

    def player(view, ask, rng, game=None):
        hands.append((hand := view.zones.get("R1-hand")) and hand.cards)
        return random_bot(view, ask, rng)

    async with connect(server.url, name="Ada") as client:
        battle = await client.create("penance", bots=[None, "spy"], options={"rounds": 2})
        with pytest.raises(Refused, match="needs a `game`"):
            await battle.play(spy([]))
        await battle.play(player)
        assert check(await client.download(battle.id)).verdict == 0
    assert {one[:2] for one in seen} == {(1, True)}
    dealt = [hand for *_, hand in seen if hand]
    assert dealt and not any(hand in hands for hand in dealt if len(hand) > 3)
