"""What the laboratory credits each Casket with."""

from tests.support.arena import FLESH, HIT, RULES, Arena, attack_dice


def credited(arena, happened):
    return [one.damage for one in RULES.showings(arena.battle, happened)[1]]


def test_the_cards_that_a_resurrection_leaves_behind_are_not_damage():
    arena = Arena(B1={"taint": 7, "draw": ["blank"] * 2, "graveyard": ["brace"] * 20})
    arena.play("hit-2", HIT)
    happened = list(arena.events)
    arena.do("react", [FLESH] * 2)
    happened += arena.events
    arena.do("resurrect", rise=True)
    assert credited(arena, happened + arena.events) == [2, 0]


def test_a_nova_that_an_attack_sets_off_is_nobodys_damage():
    arena = Arena(B1={"taint": 9})
    arena.play("hit-3", attack_dice(2, 3, 0))
    happened = list(arena.events)
    failed_save, nova, blast = 1, 3, [1, 1, 1]
    arena.do("react", [*[FLESH] * 3, failed_save, nova, *blast])
    assert (arena.lost(), credited(arena, happened + arena.events)) == (9, [3, 0])
