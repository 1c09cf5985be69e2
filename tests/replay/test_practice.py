"""Practice battles, from positions of every kind."""

from copy import deepcopy
from random import Random
from zipfile import ZipFile

import msgspec
import pytest

from tests.support import bulk
from tests.support.logs import LocalBattle, as_sent, check
from tests.support.processes import ROOT
from warlog_engine.damn.ruleset import Damn
from warlog_engine.damn.scenarios import library
from warlog_engine.play import Play
from warlog_engine.view import OMNISCIENT
from warlog_engine.vocabulary import SERVER, Refused
from warlog_replay import logfile, rebuild
from warlog_replay.journal import Journal
from warlog_replay.practice import Position
from warlog_replay.review import review
from warlog_replay.texts import random_salt
from warlog_replay.verify import Verdict

SAMPLES = ROOT / "replays/samples"


def practice(entries, record, seat=0, seed=0):
    position = Position(entries[0])
    position.add_all(entries[1 : record + 1])
    battle = LocalBattle(seed)
    setup = position.setup(seat, "random", 500, 500)
    battle.entries = [position.opening("test", setup, battle.keys.secret, 1000, random_salt)]
    battle.journal = Journal.open(battle.entries[0])
    battle.shadowed(OMNISCIENT, *range(len(setup.seats)))
    battle.do(seat, {"type": "sit", "guest": "guest", "name": "Tryer"})
    battle.do(seat, {"type": "entropy", "value": battle.rng.randbytes(8).hex()})
    battle._on_step = lambda *_: None
    return battle


def conceded(battle):
    while not battle.journal.summary.outcome:
        battle.do(battle.journal.decider.playing(battle.journal.state)[0], {"type": "concede"})
    return battle


def plays_on(battle, records=8):
    battle.play(until=battle.journal.number + records)
    if not battle.journal.summary.outcome:
        assert check(battle.file()).problem is None
        rebuild.replay(logfile.load(battle.file()))
    report = check(conceded(battle).file())
    assert (report.verdict, report.problem, report.texts_removed) == (Verdict.VERIFIED, None, [])
    assert review(logfile.load(battle.file())).turning_points
    return report


def table_of(journal):
    view = as_sent(journal.view(OMNISCIENT))
    pieces = {id: (one["cell"], one["health"], one["tags"]) for id, one in view["pieces"].items()}
    hands = {id: one for id, one in view["zones"].items() if not id.endswith("draw")}
    return pieces, hands, view["board"]["rows"], view["prompts"]


@pytest.mark.parametrize(
    ("ruleset", "options"),
    [
        ("damn", {"preset": "full"}),
        ("damn", {"scenario": "capture-the-relic"}),
        ("damn", {"sides": 4, "placing": 1}),
        ("penance", {"scenario": "pairs", "seats": "per_casket"}),
    ],
)
def test_any_position_is_the_same_and_plays_on(ruleset, options):
    source = LocalBattle(3, ruleset, options).start().play(until=50)
    last = source.journal.number - 1
    for record in bulk([0, 7, 10, last], soak=range(last + 1)):
        battle, then = (
            practice(source.entries, record, 1),
            rebuild.fold(source.entries[: record + 1]),
        )
        if then.summary.status == "running":
            assert table_of(battle.journal) == table_of(then)
        assert plays_on(battle, 4).practice.record == record


@pytest.mark.parametrize("name", ["damn-finished", "penance-finished"])
def test_a_released_battle_and_then_the_practice_itself_can_be_tried(name):
    entries = logfile.read(SAMPLES / f"{name}.warlog").entries
    battle = practice(entries, len(entries) // 2)
    assert table_of(battle.journal) == table_of(rebuild.fold(entries[: len(entries) // 2 + 1]))
    plays_on(battle)
    again = practice(battle.entries, 5, 1)
    assert table_of(again.journal) == table_of(rebuild.fold(battle.entries[:6]))
    plays_on(again)


@pytest.mark.parametrize("name", ["campaign-damn", "campaign-penance", "tournament"])
def test_a_hosts_battle_keeps_none_of_its_names_and_reports_nothing(name):
    with ZipFile(SAMPLES / f"{name}.zip") as archive:
        files = [archive.read(one) for one in archive.namelist() if one.startswith("battles/")]
    entries = max((logfile.load(file).entries for file in files), key=len)
    source, battle = rebuild.fold(entries), practice(entries, len(entries) // 2)
    plays_on(battle)
    assert (battle.journal.deliveries(), battle.journal.summary.terms.host) == ((), "")
    typed = [source.summary.title, *(seat.name for seat in source.summary.seats if seat.guest)]
    assert [text for text in typed if text.encode() in battle.file()] == []


def test_decks_are_shuffled_again_even_in_mid_reaction():
    source = LocalBattle(2, "penance").start()
    while source.journal.decider.waiting(source.journal.state)[0].kind != "react":
        source.play(["sensible"], until=source.journal.number + 1)
    tries = [practice(source.entries, source.journal.number, seed=seed) for seed in (1, 2)]
    assert table_of(tries[0].journal) == table_of(source.journal)
    for pile in ("draw", "wound_deck"):
        orders = [getattr(one.journal.state.game.caskets["B1"], pile) for one in (source, *tries)]
        assert len({tuple(one) for one in orders}) == 3
        assert len({tuple(sorted(one)) for one in orders}) == 1
    plays_on(tries[0])


def test_dealing_again_for_a_seat_changes_only_what_it_cannot_see():
    class Dice:
        def order(self, count):
            return Random(1).sample(range(count), count)

    journal = LocalBattle(2, "penance").start().play(until=20).journal
    rules, game = journal.decider._ruleset, deepcopy(before := journal.state.game)
    rules.deal_again(game, 0, Play(rules.evolve, game, Dice()))
    assert rules.scene(game, 0) == rules.scene(before, 0)
    old, new = before.caskets["B1"], game.caskets["B1"]
    assert (sorted(old.hand) != sorted(new.hand), len(new.hand)) == (True, old.hand_count)
    assert sorted(old.hand + old.draw) == sorted(new.hand + new.draw)


def test_the_games_own_words_are_all_kept():
    lists = [
        {
            "name": "Gang",
            "units": [
                {
                    "unit": "custom",
                    "kind": kind,
                    "damage": 2,
                    "armor": 2,
                    "movement": 2,
                    "notoriety": 2,
                }
            ],
        }
        for kind in ("vehicle", "beast")
    ]
    cases = [{"scenario": id} for id in library.texts()] + [{"squads": lists}]
    for options in [*cases, {"squads": ["squad", "outriders"], "preset": "full", "placing": 1}]:
        setup = as_sent(Damn().prepare(options))
        kept = Damn.for_practice(setup, [])[0]
        if "squads" in options and options["squads"] is lists:
            kept, setup = (
                [one["lines"][0]["profile"]["tags"] for one in s["armies"]] for s in (kept, setup)
            )
        assert kept == setup


ZORB = """
name = "Zorb saga"
text = "Zorb tale"
[[roles]]
name = "Zorb raiders"
objective = "Zorb aim"
home = "Zorb camp"
deploy = [0, 0, 8, 2]
units = [{ unit = "infantry", name = "Zorb hero", count = 2 }]
[[roles]]
name = "Zorb guards"
deploy = [0, 6, 8, 2]
units = [{ kind = "beast", name = "Zorbé", stats = "3D/3A/2M/3N", tags = ["zorb-tag"] }]
[[zones]]
name = "Zorb well"
area = [[3, 3, 2, 2]]
[[counters]]
name = "Zorb count"
[[objects]]
name = "Zorb idol"
at = [[4, 4]]
[[rules]]
name = "Zorb rule"
text = "Zorb prose"
house = "Zorb house"
on = "round_end"
roles = ["Zorb raiders"]
when = ["keeps 1 Zorb hero"]
then = [{ do = "count", counter = "Zorb count", add = 1 }, { do = "say", text = "Zorb news" }]
[[rules]]
name = "Zorb win"
on = "round_end"
roles = ["Zorb raiders"]
when = ["has 3 Zorb count"]
victory = "Zorb glory"
then = { do = "win" }
"""


def test_a_referees_battle_of_an_uploaded_scenario_keeps_its_rules_and_none_of_its_words():
    scenario = 'map = """\n' + "........\n" * 8 + '"""' + ZORB
    terms = {"referee": "Zorb judge"}
    source = LocalBattle(1, options={"scenario": scenario}, title="Zorb title", terms=terms).start()
    source.do(0, {"type": "chat", "text": "Zorb chat"})
    for act in (
        {"type": "narrate", "text": "Zorb story"},
        {"type": "place_unit", "unit": "infantry", "name": "Zorb pet", "to": [7, 3]},
        {"type": "run_neutrals"},
    ):
        source.do(SERVER, act | {"by": "Zorb judge", "reason": "Zorb reason"})

    def until(battle, is_reached):
        while not is_reached():
            (prompt, *_) = battle.journal.decider.waiting(battle.journal.state)
            battle.do(prompt.seat, prompt.default)

    journal = source.journal
    until(source, lambda: journal.state.game.round == 2 and journal.view(None).owed_by(SERVER))
    battle = practice(source.entries, journal.number)
    assert not battle.journal.view(None).owed_by(SERVER)
    until(battle, lambda: battle.journal.summary.outcome)
    assert (battle.journal.summary.outcome.winner, battle.journal.state.game.round) == (0, 3)
    assert b"zorb" not in battle.file().lower()
    plays_on(battle)


def test_a_side_that_is_out_cannot_be_picked():
    source = LocalBattle(1, options={"sides": 3}).start()
    source.do(2, {"type": "concede"})
    with pytest.raises(Refused, match="Green is out"):
        practice(source.entries, source.journal.number, 2)
    plays_on(practice(source.entries, source.journal.number, 1))


def test_any_other_ruleset_keeps_its_secrets(cards):
    source = LocalBattle(1, "cards").start()
    source.do(1, {"type": "bid", "amount": 3})
    battle = practice(source.entries, source.journal.number)
    assert battle.journal.state.game == source.journal.state.game
    plays_on(battle)


def test_a_position_without_the_mark_of_practice_is_no_legal_setup():
    battle = practice(LocalBattle(1).start().entries, 4)
    setup = msgspec.msgpack.decode(battle.entries[0].public)["opening"]["setup"]
    assert battle.journal.decider.open(setup | {"terms": {}}).code == "bad_setup"
