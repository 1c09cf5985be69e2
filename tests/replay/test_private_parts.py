from hashlib import sha256

import msgspec
import pytest

from tests.support import second_verifier
from tests.support.cards import DECK
from tests.support.logs import LocalBattle, check, resigned
from warlog_replay import logfile, rebuild
from warlog_replay.audit import audit
from warlog_replay.verify import Verdict

pytestmark = pytest.mark.usefixtures("cards")


def bidding(*bids):
    battle = LocalBattle(ruleset="cards").start()
    battle.do(0, {"type": "toss"})
    for seat, amount in enumerate(bids):
        battle.do(seat, {"type": "bid", "amount": amount})
    return battle


def test_every_record_has_a_part_for_each_seat_and_the_keeper():
    assert {len(record["parts"]) for record in bidding(1, 2).records()[1:]} == {3}


def test_a_running_battles_file_has_no_card_bid_secret_or_unused_key():
    battle = bidding(123456789)
    data = battle.file()
    assert not any(card.encode() in data for card in DECK)
    for hidden in (b"amount", b"order", b"luck", battle.keys.secret, battle.keys.open(1).key):
        assert hidden not in data
    assert (check(data).verdict, check(data).rolls) == (Verdict.PARTIAL, 1)
    assert rebuild.replay(logfile.load(data)).view == battle.journal.view(None)


def test_a_finished_battle_shows_and_verifies_everything():
    battle = bidding(1, 20)
    log = logfile.load(battle.file())
    assert check(battle.file()).verdict is Verdict.VERIFIED
    assert second_verifier.check(battle.file())["secret_draws"] == 3
    assert rebuild.fold(log.entries).state == battle.journal.state
    hands = [zone.cards[0] for zone in rebuild.replay(log).view.zones.values()]
    assert hands == battle.journal.state.game.hands
    secret_rolls = audit(log).secret_rolls
    assert [(r.key_index, r.faces == r.recomputed) for r in secret_rolls] == [(1, True), (2, True)]


def forged(battle, number, change, *, recommit):
    plain, parts = battle.records(), [list(entry.parts) for entry in battle.entries]
    keeper = msgspec.msgpack.decode(parts[number][-1][32:])
    change(keeper)
    parts[number][-1] = parts[number][-1][:32] + msgspec.msgpack.encode(keeper)
    if recommit:
        plain[number]["parts"][-1] = sha256(parts[number][-1]).digest()
    report = check(resigned(plain, parts=[tuple(some) for some in parts]))
    assert (report.verdict, report.bad_record) == (Verdict.INVALID, number)
    return report.problem


def test_a_stacked_deck_or_a_changed_bid_is_named():
    def stack(keeper):
        keeper["events"][0]["event"]["order"].reverse()

    def raise_bid(keeper):
        keeper["command"]["amount"] = 99

    assert "committed to" in forged(bidding(1, 2), 4, stack, recommit=False)
    assert "shuffle" in forged(bidding(1, 2), 4, stack, recommit=True)
    assert "rules give" in forged(bidding(1, 2), 6, raise_bid, recommit=True)


def test_a_finished_log_without_its_parts_is_invalid():
    assert "parts are missing" in check(resigned(bidding(1, 2).records())).problem
