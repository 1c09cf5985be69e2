import hmac
from fractions import Fraction
from math import comb

import pytest

from tests.support.logs import LocalBattle, find, resigned, rolls
from warlog_engine.chance import dice
from warlog_replay import logfile, wording
from warlog_replay.audit import audit
from warlog_replay.luck import chi_squared_tail, luck


def audited(data):
    return audit(logfile.load(data))


def test_a_stranger_can_recompute_every_roll_from_the_audit_alone(finished):
    found = audited(finished.file())
    salt = dice.salt(found.battle, map(bytes.fromhex, found.entropy))
    streams = {}
    for number, roll in enumerate(found.rolls, 1):
        key = hmac.digest(bytes.fromhex(found.secret), b"key" + dice.u32(roll.key_index), "sha256")
        stream = streams.setdefault(roll.record, dice.Stream(key, salt))
        assert (roll.number, roll.key) == (number, key.hex())
        assert roll.faces == stream.faces(len(roll.faces), roll.sides) == roll.recomputed
    assert [roll.faces for roll in found.rolls] == [r["faces"] for r in rolls(finished.records())]


def test_a_roll_is_explained_with_its_rules_its_outcome_and_their_exact_chances(finished):
    found = audited(finished.file())
    survived = (roll for roll in found.rolls if "slain" not in str(roll.consequences))
    armor = next(roll for roll in survived if len(roll.pool) > 1)
    attack = found.rolls[armor.number - 2]
    assert attack.why.startswith("its attack")
    ours, theirs = len(attack.faces), len(armor.faces)
    damage = max(0, attack.result - armor.result)
    ways = sum(
        comb(ours, hits) * comb(theirs, blocks)
        for hits in range(ours + 1)
        for blocks in range(theirs + 1)
        if max(0, hits - blocks) == damage
    )
    assert Fraction(armor.chance) == Fraction(comb(theirs, armor.result), 2**theirs)
    assert Fraction(armor.consequences[0].chance) == Fraction(ways, 2 ** (ours + theirs))
    words = "\n".join(wording.roll_in_words(found, armor))
    for expected in (
        f"Player {armor.seat} (",
        "its armor against the attack of",
        f"from Armor, +{armor.pool[1].amount} from {armor.pool[1].rule.capitalize()}",
        f"took {damage} damage",
        armor.key,
        "The recomputed faces match",
        "It comes from the secret",
    ):
        assert expected in words


def test_every_kind_of_roll_has_words():
    units = [{"unit": "Veterans", "count": 6, "abilities": ["Venom"]}]
    options = {
        "squads": [{"name": "Adders", "units": units}, "siege-battery"],
        "movement": "rolled",
    }
    reasons = set()
    for seed in range(8):
        battle = LocalBattle(seed, options=options).start().play(("sensible",) * 2)
        reasons |= {roll.why for roll in audited(battle.file()).rolls}
    for phrase in ("roll-off", "attack on", "armor against", "movement", "Poison", "Fire"):
        assert any(phrase in why for why in reasons), phrase


def test_a_running_battle_is_audited_provisionally(unfinished):
    found = audited(unfinished.file())
    assert found.secret is None
    assert {(r.key_promised, r.key_from_secret) for r in found.rolls} == {(True, None)}
    assert "provisional" in "".join(wording.roll_in_words(found, found.rolls[0]))


def test_a_changed_die_is_shown_beside_the_true_one(finished):
    plain = finished.records()
    _, roll = find(plain, "roll", purpose="attack")
    true = list(roll["faces"])
    roll["faces"][0] = true[0] % 6 + 1
    found = audited(resigned(plain))
    disputed = found.rolls[roll["number"] - 1]
    assert (disputed.faces, disputed.recomputed) == (roll["faces"], true)
    assert "do NOT match" in "".join(wording.roll_in_words(found, disputed))
    assert sum("FAILS" in line for line in wording.audit_in_words(found)) == 1


def test_an_absurd_pool_is_recomputed_but_given_no_exact_chance(finished):
    plain = finished.records()
    _, roll = find(plain, "roll", purpose="attack")
    roll["faces"] = [6] * 900
    absurd = audited(resigned(plain)).rolls[roll["number"] - 1]
    assert (absurd.chance, absurd.consequences, len(absurd.recomputed)) == (None, [], 900)


def test_the_luck_report_counts_each_seats_faces(finished):
    found = audited(finished.file())
    for seat, report in enumerate(found.luck):
        faces = [f for r in rolls(finished.records()) if r["seat"] == seat for f in r["faces"]]
        assert report.counts == [faces.count(face) for face in range(1, 7)]
        assert report.expected == len(faces) / 6
    assert sum("p = " in line for line in wording.audit_in_words(found)) == 4


def test_loaded_dice_get_a_small_p_value_and_even_ones_a_large():
    thrown = [dict.fromkeys(range(1, 7), 10), {5: 20, 6: 40}, {6: 1}]
    even, loaded, few = luck((seat, 6, faces) for seat, faces in enumerate(thrown))
    assert (even.p_value, even.mean_p_value, even.rough, few.rough) == (1, 1, False, True)
    assert max(loaded.p_value, loaded.mean_p_value) < 1e-12


def test_luck_on_a_worked_example():
    counts = [5, 8, 9, 8, 10, 20]  # chi-squared is 13.4; the total is 250 against 210
    (report,) = luck([(0, 6, dict(enumerate(counts, 1)))])
    assert report.p_value == pytest.approx(0.0199, abs=1e-4)
    assert report.mean_p_value == pytest.approx(0.00283, abs=1e-5)


@pytest.mark.parametrize(
    ("freedom", "five_percent_point"), [(1, 3.841), (2, 5.991), (5, 11.070), (100, 124.342)]
)
def test_the_chi_squared_tail_matches_the_printed_tables(freedom, five_percent_point):
    assert chi_squared_tail(five_percent_point, freedom) == pytest.approx(0.05, abs=2e-5)
