"""DAMN! armies. Where a rule turns on the outcome of a battle, the outcome is given."""

import pytest

from tests.support.campaigns import ADA, BRAM, CLEO, LocalCampaign
from warlog_engine.damn.campaign import aftermath
from warlog_engine.damn.model import events
from warlog_engine.damn.model.evolve import evolve
from warlog_engine.damn.rules import bonuses, movement
from warlog_engine.decider.deliveries import ReportLost
from warlog_engine.vocabulary import SERVER, plain

LIST = 'name = "{}"\nunits = ["Leader", {{ unit = "Veterans", count = 3 }}, "Large Beast"]\n'
LEADER, FIRST, SECOND, THIRD, BEAST, HQ = range(6)
QUIET = 6
"""On the night's die."""


def founded(names=("Ada", "Bram"), islands=7, text=LIST, **rules):
    saga = LocalCampaign("damn", names, rules={"islands": islands, **rules})
    for number, name in enumerate(names, 1):
        saga.do(number, "muster", list=text.format(f"{name}'s Own"))
    return saga


@pytest.fixture
def saga():
    """Hearthstone is the middle island, next to both homes."""
    return founded()


def army(saga, entrant, *labels):
    return saga.cells(f"{saga.view.name(entrant)}'s Own", *labels)


def correct(saga, entrant, **values):
    saga.correct(f"{saga.view.name(entrant)}'s Own", **values)


def home(saga, entrant):
    return next(one.name for one in saga.view.owned_by(entrant, "island") if dict(one.cells)["HQ"])


def give(saga, island, entrant):
    saga.order("correct", sheet=island, field="owner", value=entrant)


def attack(saga, island="Hearthstone", by=ADA, against=BRAM, **more):
    saga.do(by, "challenge", ground=island, against=against, **more)
    if saga.match.status == "offered":
        saga.do(against, "accept")


def fought(saga, winner=0, dice=(), kills=(), slain=(), lost=0, outright=False, **more):
    """`kills` and `slain` are the attacker's, by place in the party."""
    armies = [{"units": [{} for _ in party]} for party in saga.match.parties]
    armies[0] |= {"cohesion_lost": lost, **more}
    for place, count in dict(kills).items():
        armies[0]["units"][place]["kills"] = count
    for place in slain:
        armies[0]["units"][place]["is_slain"] = True
    saga.outcome({"armies": armies, "is_outright": outright}, winner, dice)


def xp(saga):
    return [
        dict(card.cells)["XP"]
        for card in saga.view.sheets.values()
        if (card.kind, card.owner) == ("unit", ADA)
    ]


def in_battle(saga, id="R1"):
    attack(saga)
    return saga.battle().deploy().game.units[id]


def night(saga, *dice):
    saga.order("end_day", dice=dice or [QUIET])


def test_an_army_musters_with_an_hq_a_home_supplies_and_its_change(saga):
    assert [card.name for card in saga.view.owned_by(ADA, "unit")] == [
        *("Leader", "Veterans 1", "Veterans 2", "Veterans 3", "Large Beast", "HQ"),
    ]
    assert army(saga, ADA, "Islands", "Build Points", "Supplies", "Eats a day") == (
        1,
        80 - 54,
        12,
        2,
    )
    assert saga.attempt(ADA, "muster", list="outriders") == "wrong_phase"
    assert LocalCampaign("damn").attempt(ADA, "muster", list="gang") == "over_budget"


def test_a_real_battles_kills_and_deaths_reach_the_sheets(saga):
    attack(saga)
    game = saga.battle().play(["sensible"]).game
    saga.report()
    slain_by = [
        e.get("by")
        for r in saga.battle().records()
        for e in r.get("events", ())
        if e["type"] == "damaged" and not e["health"]
    ]
    assert slain_by
    for prefix, party in zip("RB", saga.match.parties, strict=True):
        for number, id in enumerate(party, 1):
            kills, state = saga.cells(id, "Kills", "State")
            assert kills == slain_by.count(f"{prefix}{number}")
            assert (state == "fit") == bool(game.units[f"{prefix}{number}"].health)


def test_a_solo_unit_earns_one_xp_a_kill(saga):
    attack(saga)
    fought(saga, None, kills={BEAST: 3, LEADER: 1})
    assert xp(saga) == [1, 0, 0, 0, 3, 0]


def test_a_squad_shares_two_xp_a_kill_and_the_odd_ones_go_to_its_best(saga):
    attack(saga)
    fought(saga, None, kills={THIRD: 2})
    assert xp(saga) == [0, 1, 1, 2, 0, 0]


def test_the_dead_of_a_squad_leave_their_share_to_the_living(saga):
    attack(saga)
    fought(saga, None, [1], kills={FIRST: 2}, slain=[FIRST])
    assert xp(saga) == [0, 0, 2, 2, 0, 0]


@pytest.mark.parametrize(
    ("winner", "secret", "earned"), [(0, False, 3), (1, False, 0), (0, True, 6)]
)
def test_a_leader_earns_three_for_each_objective(saga, winner, secret, earned):
    attack(saga)
    fought(saga, winner, met_its_secret=secret)
    assert xp(saga) == [earned, 0, 0, 0, 0, 0]


@pytest.mark.parametrize("stat", ["damage", "armor", "movement", "notoriety"])
def test_five_xp_raise_a_stat_for_the_next_battle(saga, stat):
    before = saga.cells("Leader", stat.capitalize(), owner=ADA)
    saga.correct("Leader", ADA, xp=9)
    saga.do(ADA, "level", unit="Leader", stat=stat)
    assert saga.attempt(ADA, "level", unit="Leader", stat=stat) == "too_little_xp"
    assert (getattr(in_battle(saga).profile, stat), xp(saga)[0]) == (before + 1, 4)


def test_ten_xp_buy_a_perk_that_works_in_the_next_battle(saga):
    saga.correct("Leader", ADA, xp=9)
    assert saga.attempt(ADA, "perk", unit="Leader", perk="heavy plating") == "too_little_xp"
    saga.correct("Leader", ADA, xp=20)
    saga.do(ADA, "perk", unit="Leader", perk="heavy plating")
    assert saga.attempt(ADA, "perk", unit="Leader", perk="heavy plating") == "not_allowed"
    leader = in_battle(saga)
    assert (bonuses.has(saga.battle().game, leader, "armor"), xp(saga)[0]) == (2, 10)


def test_a_casualty_is_lost_on_a_two_and_on_a_three_is_out_until_its_army_rests(saga):
    attack(saga)
    fought(saga, 1, [2, 3], slain=[FIRST, SECOND])
    night(saga)
    for name in ("Veterans 1", "Veterans 2"):
        assert saga.attempt(ADA, "challenge", ground="Hearthstone", sheets=name) == "absent"
    saga.do(ADA, "rest")
    assert [saga.cells(f"Veterans {n}", "State", owner=ADA) for n in (1, 2)] == ["lost", "fit"]


def test_recruits_are_paid_for_and_fight_within_the_budget(saga):
    saga.do(ADA, "recruit", unit="Tank", name="Bess")
    assert saga.attempt(ADA, "recruit", unit="Tank") == "over_budget"
    assert army(saga, ADA, "Build Points") == 26 - 15
    correct(saga, ADA, points=99)
    saga.do(ADA, "recruit", unit="Heavy Cavalry")
    everyone = [card.id for card in saga.view.owned_by(ADA, "unit") if card.name != "HQ"]
    assert saga.attempt(ADA, "challenge", ground="Hearthstone", sheets=everyone) == "over_budget"
    assert (in_battle(saga, "R6").profile.name, len(saga.match.parties[0])) == ("Bess", 6)


def test_a_unit_is_in_one_battle_at_a_time(saga):
    attack(saga)
    saga.correct("Ada's Own", has_acted=False)
    near = dict(saga.card(home(saga, ADA)).cells)["Next to"].split(", ")[1]
    assert saga.attempt(ADA, "challenge", ground=near, sheets="Leader") == "engaged"
    assert saga.attempt(ADA, "challenge", ground=near) == "too_few"
    assert saga.attempt(ADA, "level", unit="Leader", stat="armor") == "engaged"


def test_a_day_ends_when_all_have_acted_and_brings_income_and_rations(saga):
    saga.do(ADA, "diplomacy", other=BRAM)
    assert saga.attempt(ADA, "rest") == "used_up"
    saga.do(BRAM, "rest", dice=[QUIET])
    assert saga.cells("Outer Isles", "Day") == 2
    assert army(saga, ADA, "Today", "Build Points", "Supplies") == ("may act", 26 + 15, 12 + 1 - 2)
    assert army(saga, BRAM, "Supplies") == 12 + 2 + 1 - 2


def test_without_supplies_movement_is_halved_and_notoriety_falls_by_the_day(saga):
    correct(saga, ADA, supplies=0)
    night(saga), night(saga)
    leader, game = in_battle(saga), saga.battle().game
    assert (leader.profile.notoriety, game.units["R2"].profile.notoriety) == (3, 1)
    assert (
        2 * movement.mobility(game, leader).reach == movement.mobility(game, game.units["B1"]).reach
    )
    saga.order("cancel")
    correct(saga, ADA, supplies=1)
    night(saga)
    assert (army(saga, ADA, "Days hungry"), saga.cells("Leader", "Notoriety", owner=ADA)) == (0, 5)


def test_lost_cohesion_is_carried_into_the_next_battle(saga):
    attack(saga)
    saga.battle().deploy().game.forces[0].cohesion -= 4
    saga.battle().do(0, {"type": "concede"})
    saga.report()
    assert army(saga, ADA, "Cohesion", "Full cohesion") == (2, 6)
    night(saga)
    in_battle(saga)
    assert [force.cohesion for force in saga.battle().game.players] == [2, 6 + 1]


def test_a_victory_restores_three_cohesion_a_rally_its_successes_and_rest_the_whole(saga):
    attack(saga)
    fought(saga, 0, lost=6)
    assert army(saga, ADA, "Cohesion", "Full cohesion") == (4, 7)
    saga.do(ADA, "rally", dice=[6, 4, 3, 2, 1])
    assert (army(saga, ADA, "Cohesion"), saga.attempt(ADA, "rally")) == (6, "not_now")
    night(saga)
    saga.do(ADA, "rest")
    assert army(saga, ADA, "Cohesion") == 7


def test_a_trait_takes_a_victory_and_cohesion_ten_and_works_in_the_next_battle(saga):
    saga.correct("Leader", ADA, notoriety=9)
    assert saga.attempt(ADA, "trait", trait="Iron Will") == "not_now"
    correct(saga, ADA, victories=1, cohesion_lost=2)
    assert saga.attempt(ADA, "trait", trait="Iron Will") == "not_now"
    correct(saga, ADA, cohesion_lost=1)
    saga.do(ADA, "trait", trait="Iron Will")
    assert saga.attempt(ADA, "trait", trait="Swarm Tactics") == "not_allowed"
    veteran = in_battle(saga, "R2")
    assert bonuses.has(saga.battle().game, veteran, "steadfast") == 1


@pytest.mark.parametrize(("winner", "holder"), [(0, ADA), (1, BRAM), (None, 0)])
def test_the_winner_holds_the_island(saga, winner, holder):
    attack(saga)
    fought(saga, winner)
    assert saga.card("Hearthstone").owner == holder


def test_an_attack_is_on_a_neighbour_and_with_no_rival_is_on_its_beasts(saga):
    assert saga.attempt(ADA, "challenge", ground=home(saga, BRAM)) == "too_far"
    saga.do(ADA, "challenge", ground="Hearthstone")
    game = saga.battle().deploy().game
    assert saga.battle().journal.summary.seats[1].bot == "sensible"
    assert {"beast" in game.units[id].profile.tags for id in game.forces[1].units} == {True}
    assert saga.attempt(BRAM, "challenge", ground="Hearthstone") == "engaged"
    fought(saga, 1)
    assert saga.card("Hearthstone").owner == 0


def test_to_decline_yields_an_island_but_a_home_must_be_fought_for(saga):
    give(saga, "Hearthstone", BRAM)
    saga.do(ADA, "challenge", ground="Hearthstone")
    saga.do(BRAM, "decline")
    assert saga.card("Hearthstone").owner == ADA
    saga.do(BRAM, "diplomacy", other=ADA, dice=[QUIET])
    saga.do(ADA, "challenge", ground=home(saga, BRAM))
    assert saga.attempt(BRAM, "decline") == "not_allowed"
    saga.do(BRAM, "accept", sheets="Leader")
    assert [saga.card(id).name for id in saga.match.parties[1]] == ["Leader", "HQ"]


def test_a_challenge_that_comes_to_nothing_gives_the_action_back(saga):
    saga.do(ADA, "challenge", ground="Hearthstone", against=BRAM)
    assert army(saga, ADA, "Today") == "has acted"
    saga.do(BRAM, "decline")
    assert army(saga, ADA, "Today", "Reputation") == ("may act", "5 with all")


def befriend(saga, one=ADA, other=BRAM):
    correct(saga, one, points=30)
    for _ in range(3):
        saga.do(one, "diplomacy", other=other, pay=True)


def test_diplomacy_makes_allies_who_share_supplies(saga):
    assert saga.attempt(ADA, "give", other=BRAM, supplies=3) == "not_allied"
    befriend(saga)
    assert army(saga, BRAM, "Reputation") == "Ada 8 (allied)"
    assert army(saga, ADA, "Build Points", "Today") == (0, "may act")
    saga.do(ADA, "give", other=BRAM, supplies=3)
    assert (army(saga, ADA, "Supplies"), army(saga, BRAM, "Supplies")) == (9, 15)
    assert saga.attempt(ADA, "give", other=BRAM, supplies=10) == "out_of_range"


def test_allies_attack_from_each_others_islands_with_each_others_units():
    saga = founded(("Ada", "Bram", "Cleo"), 19)
    beyond = dict(saga.card(home(saga, CLEO)).cells)["Next to"].split(", ")[0]
    borrowed = saga.card("Large Beast", CLEO).id
    assert saga.attempt(ADA, "challenge", ground=beyond) == "too_far"
    befriend(saga, CLEO, ADA)
    assert saga.attempt(ADA, "challenge", ground=beyond, sheets=[borrowed]) == "absent"
    saga.do(CLEO, "lend", unit=borrowed, other=ADA)
    saga.do(ADA, "challenge", ground=beyond, sheets=[borrowed])
    fought(saga, 0, kills={0: 2})
    assert (saga.cells(borrowed, "XP"), army(saga, ADA, "Reputation")) == (2, "Cleo 9 (allied)")


def test_an_attack_costs_two_reputation_and_an_attack_on_an_ally_makes_it_hostile(saga):
    attack(saga)
    assert army(saga, BRAM, "Reputation") == "Ada 3 (hostile)"
    allied = founded()
    befriend(allied)
    attack(allied)
    assert army(allied, BRAM, "Reputation") == "Ada 3 (hostile)"


@pytest.mark.parametrize("ending", ["cancel", "finish", "lost"])
@pytest.mark.parametrize("relation", ["neutral", "allied", "hostile"])
def test_a_match_that_is_called_off_leaves_every_sheet_as_it_was(relation, ending):
    saga = founded(("Ada", "Bram", "Cleo"))
    befriend(saga, CLEO, ADA)
    saga.do(CLEO, "lend", unit=(borrowed := saga.card("Large Beast", CLEO).id), other=ADA)
    if relation == "allied":
        befriend(saga)
    elif relation == "hostile":
        saga.do(BRAM, "sabotage", other=ADA)
    before = saga.view.sheets
    attack(saga, sheets=[borrowed])
    assert "Cleo 9" in army(saga, ADA, "Reputation")
    if ending == "lost":
        saga.do(SERVER, plain(ReportLost(1))["type"], match=1)
    else:
        saga.order(ending, **{"match": 1} if ending == "cancel" else {})
    assert saga.view.sheets == before


def test_cancelling_a_match_keeps_what_was_done_meanwhile(saga):
    attack(saga)
    saga.do(BRAM, "diplomacy", other=ADA)
    saga.order("cancel", match=1)
    assert army(saga, ADA, "Reputation", "Today") == ("Bram 6 (neutral)", "may act")


def test_a_patch_holds_only_the_fields_that_changed(saga):
    saga.do(ADA, "dismiss", unit=(gone := saga.card("Veterans 3", ADA).id))
    leader = saga.card("Leader", ADA).id
    saga.correct("Leader", ADA, xp=4)
    assert {id: list(card) for id, card in saga.patch["sheets"].items()} == {
        str(leader): ["cells", "facts"]
    }
    saga.do(ADA, "challenge", ground="Hearthstone", against=BRAM, sheets=[leader])
    assert saga.patch["sheets"][str(leader)] == {"match": 1}
    correct(saga, ADA, hunger=1)
    assert str(leader) in saga.patch["sheets"] and str(gone) not in saga.patch["sheets"]


def test_sabotage_destroys_supplies_and_the_hostile_engage_on_sight(saga):
    saga.do(BRAM, "sabotage", other=ADA, dice=[6, 5, 4, 3, 1])
    assert army(saga, ADA, "Supplies", "Reputation") == (12 - 3, "Bram 3 (hostile)")
    saga.do(ADA, "challenge", ground="Hearthstone", against=BRAM)
    assert (saga.match.status, len(saga.match.parties[1])) == ("fighting", 5)


@pytest.mark.parametrize(("hits", "state"), [(4, "wounded"), (3, "fit")])
def test_a_beast_in_the_night_wounds_a_unit_unless_its_armor_holds(saga, hits, state):
    night(saga, 1, ADA, 2, *[6] * hits, *[1] * (7 - hits), 6, 6, 6)
    assert saga.cells("Veterans 1", "State", owner=ADA) == state


def test_an_island_that_shifts_is_fought_over_on_other_ground(saga):
    give(saga, "Hearthstone", BRAM)
    night(saga, 2, BRAM, 1, 1)
    in_battle(saga)
    assert saga.battle().game.setup.map.name == saga.cells("Hearthstone", "Ground") == "River Fords"


def test_mutiny_needs_low_cohesion_and_a_leader_who_fails(saga):
    night(saga, 3, ADA)
    correct(saga, ADA, cohesion_lost=2)
    night(saga, 3, ADA, 1, 1, 1, 1, 4)
    assert len(saga.view.owned_by(ADA, "unit")) == 6
    night(saga, 3, ADA, 1, 1, 1, 1, 3, 4)
    assert saga.cells("Large Beast", "State", owner=ADA) == "lost"


def test_with_events_off_no_die_is_rolled_at_night():
    saga = founded(events=False)
    saga.order("end_day", dice=[])
    assert saga.cells("Outer Isles", "Day") == 2


def test_victory_by_a_majority_of_the_islands(saga):
    free = [card.name for card in saga.view.owned_by(0, "island")][1:3]
    for island in free:
        give(saga, island, ADA)
    assert saga.view.outcome is None
    attack(saga)
    fought(saga, 0)
    assert saga.view.outcome.text == "Ada wins the campaign, holding 4 of the 7 islands."


def test_victory_by_destroying_the_last_enemy_hq_even_in_a_lost_battle(saga):
    give(saga, "Hearthstone", ADA)
    attack(saga, home(saga, BRAM))
    armies = [{"units": [{}] * 5}, {"units": [{}] * 5 + [{"is_slain": True}]}]
    saga.outcome({"armies": armies}, 1, [])
    assert (saga.view.outcome.reason, saga.view.outcome.winner) == ("hq", ADA)


def test_an_hq_moves_when_its_island_falls_and_with_nowhere_to_go_its_army_is_out():
    saga = founded(("Ada", "Bram", "Cleo"), 19)
    first = home(saga, BRAM)
    give(saga, "Hearthstone", BRAM)
    give(saga, first, ADA)
    assert home(saga, BRAM) == "Hearthstone"
    give(saga, "Hearthstone", ADA)
    assert (army(saga, BRAM, "Today"), saga.attempt(BRAM, "rest"), saga.view.outcome) == (
        "out",
        "absent",
        None,
    )


@pytest.mark.parametrize("is_deployed", [True, False])
def test_the_holder_of_the_goals_island_cannot_deny_it_by_declining_or_conceding(saga, is_deployed):
    saga.order("goal", text="Rescue the cartographer", island="Hearthstone")
    give(saga, "Hearthstone", BRAM)
    saga.do(ADA, "challenge", ground="Hearthstone")
    assert saga.attempt(BRAM, "decline") == "not_allowed"
    saga.do(BRAM, "accept")
    (saga.battle().deploy() if is_deployed else saga.battle()).do(1, {"type": "concede"})
    saga.report()
    assert (saga.view.outcome.reason, saga.view.outcome.winner) == ("goal", ADA)


@pytest.mark.parametrize(
    ("reason", "is_outright"), [("objective", True), ("elimination", True), ("round_limit", False)]
)
def test_every_end_but_the_round_limit_is_outright(saga, reason, is_outright):
    attack(saga)
    game = saga.battle().deploy().game
    evolve(game, events.Decided(reason, 0))
    assert aftermath.debrief(game).get("is_outright", False) == is_outright


def test_a_tank_goes_into_battle_only_with_a_crew(saga):
    correct(saga, ADA, points=99)
    saga.do(ADA, "dismiss", unit="Large Beast")
    saga.do(ADA, "recruit", unit="Tank", count=2)
    bare = ["Tank 1", "Veterans 1"]
    assert saga.attempt(ADA, "challenge", ground="Hearthstone", sheets=bare) == "illegal_list"
    attack(saga)
    assert [saga.card(id).name for id in saga.match.parties[0]][-2:] == ["Veterans 3", "Tank 1"]


@pytest.mark.parametrize("outright", [True, False])
def test_victory_by_the_goal_is_an_outright_win_on_its_island(saga, outright):
    saga.order("goal", text="Rescue the cartographer", island="Hearthstone")
    attack(saga)
    fought(saga, 0, outright=outright)
    assert bool(saga.view.outcome) == outright
    if not outright:
        saga.order("goal_met", winner=ADA)
    assert saga.view.outcome.text == "Ada wins the campaign, by its goal: Rescue the cartographer."


def test_a_veteran_is_free_and_brings_its_levels_and_perks(saga):
    past = {
        "unit": "Veterans",
        "name": "Sarge",
        "xp": 4,
        "damage": 6,
        "perks": "Scout, sharpshooter",
    }
    assert saga.attempt(ADA, "veteran", **past) == "not_allowed"
    saga.order("veteran", entrant=ADA, **past)
    sarge = in_battle(saga, "R6").profile
    assert (sarge.damage, {"scout", "sharpshooter"} < set(sarge.abilities)) == (6, True)
    assert (army(saga, ADA, "Build Points"), saga.cells("Sarge", "XP")) == (26, 4)


def test_a_dismissed_unit_eats_no_more(saga):
    assert saga.attempt(ADA, "dismiss", unit="HQ") == "not_allowed"
    saga.do(ADA, "dismiss", unit="Large Beast")
    assert army(saga, ADA, "Eats a day") == 1


@pytest.mark.parametrize(
    ("absent", "seat", "command"),
    [
        ((), 1, {"type": "concede"}),
        ((1,), 1, {"type": "concede"}),
        ((1,), SERVER, {"type": "abandon", "seconds": 60}),
    ],
)
def test_a_defender_who_never_fights_forfeits_the_island(saga, absent, seat, command):
    give(saga, "Hearthstone", BRAM)
    attack(saga)
    battle = saga.battle(absent=absent)
    battle.do(seat, command)
    saga.report()
    (*_, last) = saga.view.history.values()
    assert (last.text, last.battle_record) == ("Forfeited to Ada.", battle.journal.number)
    assert (army(saga, ADA, "Today", "Victories"), xp(saga)[LEADER]) == (("has acted", 0), 0)


def test_taking_back_yesterdays_challenge_gives_no_second_action(saga):
    saga.do(ADA, "challenge", ground="Hearthstone", against=BRAM)
    night(saga)
    saga.do(ADA, "rest")
    saga.do(ADA, "decline")
    assert army(saga, ADA, "Today") == "has acted"


def test_a_small_party_does_not_make_good_the_armys_lost_cohesion(saga):
    saga.correct("Leader", ADA, notoriety=9)
    correct(saga, ADA, cohesion_lost=8)
    attack(saga, sheets="Veterans 1")
    saga.battle().deploy().do(0, {"type": "concede"})
    saga.report()
    assert army(saga, ADA, "Cohesion", "Full cohesion") == (2, 10)


def test_a_borrowed_unit_does_not_fight_its_own_army(saga):
    befriend(saga)
    borrowed = saga.card("Veterans 1", BRAM).id
    saga.do(BRAM, "lend", unit=borrowed, other=ADA)
    challenge = {"ground": "Hearthstone", "against": BRAM}
    assert saga.attempt(ADA, "challenge", sheets=[borrowed], **challenge) == "absent"
    attack(saga)
    assert borrowed not in saga.match.parties[0]
    assert army(saga, ADA, "Reputation") == "Bram 3 (hostile)"


def test_recruits_are_of_the_armys_faction_and_no_other_leader_joins_it():
    saga = founded(text='faction = "The Blightborn Covenant"\n' + LIST)
    correct(saga, ADA, points=99)
    assert saga.attempt(ADA, "recruit", unit="lockhart") == "illegal_list"
    saga.do(ADA, "recruit", unit="Infantry")
    assert in_battle(saga, "R6").profile.tags.count("undead") == 1


def test_the_first_faction_leader_to_be_recruited_sets_the_faction(saga):
    correct(saga, ADA, points=99)
    saga.do(ADA, "recruit", unit="lockhart")
    assert army(saga, ADA, "Faction") == "The Clockwork Dominion"
    assert saga.attempt(ADA, "recruit", unit="tala") == "illegal_list"


def test_a_file_with_no_units_is_not_taken_for_a_ready_made_lists_name(tmp_path):
    (tmp_path / "mine.csv").write_text("Unit,Count")
    assert (
        LocalCampaign("damn").attempt(ADA, "muster", list=tmp_path / "mine.csv") == "illegal_list"
    )
