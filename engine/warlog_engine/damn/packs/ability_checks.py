"""Which of the things that an ability's words could say the rules can carry out, and in bounds.

The built-in abilities keep to all this without being checked.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from warlog_engine.damn.lists import workload
from warlog_engine.damn.model import abilities as fx
from warlog_engine.damn.model.abilities import SELF, ActionSpec, Bonus, Trigger, Who
from warlog_engine.damn.model.pack import PackAbility
from warlog_engine.damn.rules import predicates
from warlog_engine.damn.rules.legality import MOST_SUMMONS
from warlog_engine.damn.rules.paths import MOST_EASE
from warlog_engine.files.parser import entry, within
from warlog_engine.vocabulary import Fault

MOST_BONUSES, MOST_TRIGGERS, MOST_EFFECTS, MOST_TESTS = 4, 3, 8, 8
MOST_GIVEN = 40
"""Of a stat, by all of a pack's abilities together."""
LONGEST_LEAP = 12
FURTHEST = 6

_AMOUNTS = ("damage", "armor", "movement", "notoriety", "inches", "foe_damage")
_MOST = {"hits": 3, "ease": MOST_EASE, "carries": 6}
"""Any stat that is in neither is a switch, and given as 1."""
_OWN_BONUS_ONLY = ("carries", "crew", "lurks")
_OF_THE_BOOK = (fx.Volley, fx.Coordinate, fx.Board, fx.Unload, fx.Reload, fx.Regroup, fx.Enact)
_OF_ACTIONS = (fx.Summon, fx.Lay, fx.Hide, fx.Leap, fx.Fly)
_GENTLE = (fx.Boost, fx.Unmark, fx.Heal, fx.Chance, fx.Hide)
"""These may reach a whole army, since they say nothing of where a hidden unit is."""
_WITH_A_FOE = ("charged", "struck", "wounded", "slew")
_WATCHED = ("turn_start", "turn_end", "slew", "moved")
_IN_HIDING = ("round_start", "turn_start", "hurt", "slew")
_RANKS = ("high", "low", "outranks")
_AROUND = ("near", "by", "enemy-within")
_OF_AN_ATTACK = {
    *("foe", "foe-marked", "outranks", "flanking", "within", "at-least", "beyond"),
    *("melee", "ranged", "weapon", "direct"),
}
_ONE = ("self", "target")

Source = ActionSpec | Trigger


def _found(place: str, problems: Mapping[str, object]) -> Iterator[Fault]:
    return (Fault(place, problem) for problem, is_so in problems.items() if is_so)


def faults(ability: PackAbility, place: str) -> Iterator[Fault]:
    action, weapon = ability.action, ability.weapon
    tests = [one for test in ability.tests for one in predicates.split(test)]
    searches = workload.searches(ability)
    does = ability.bonuses or ability.triggers or action or weapon or ability.armor
    rerolls = any("reroll_miss" in one.gives and "unused" in one.when for one in ability.bonuses)
    makes = any(isinstance(one, fx.Summon | fx.Lay) for one in ability.effects)
    yield from _found(
        place,
        {
            "It does nothing. Give it `bonuses`, a `weapon`, an `action` or `triggers`.": not does,
            "Gear and perks need a `cost`.": ability.kind != "ability" and ability.cost is None,
            "It has a `weapon` or an `action`, not both.": weapon and action,
            "A weapon has an `area` or a `radius`, and an `area` needs a `range`.": weapon
            and weapon.area
            and (weapon.radius or not weapon.range),
            "Its own `when`, `quick` and `rests` are for a `weapon` or an `action`. A bonus or a "
            "trigger has a `when` of its own.": not (weapon or action)
            and (ability.when or ability.quick or ability.rests),
            "Its own `when` is tested before it is aimed, and so knows no foe or attack. An "
            "action's `on` tests the unit aimed at.": any(
                one[0] in _OF_AN_ATTACK for test in ability.when for one in predicates.split(test)
            ),
            "`uses` is for a `weapon`, an `action` or `triggers`.": ability.uses
            and not (weapon or action or ability.triggers or rerolls),
            "To summon or to lay a zone, it needs a number of `uses`.": makes and not ability.uses,
            f"It may have {MOST_BONUSES} bonuses.": len(ability.bonuses) > MOST_BONUSES,
            f"It may have {MOST_TRIGGERS} triggers.": len(ability.triggers) > MOST_TRIGGERS,
            f"It may have {MOST_EFFECTS} effects in all.": len(ability.every_effect) > MOST_EFFECTS,
            f"It may have {MOST_TESTS} tests in all.": len(tests) > MOST_TESTS,
            f"It has {searches} {workload.TOO_MANY_SEARCHES}": searches > workload.MOST_SEARCHES,
            f"A test looks at most {FURTHEST}″ for units or ground.": any(
                word in _AROUND and int(words[0]) > FURTHEST for word, words, _ in tests
            ),
        },
    )
    for number, bonus in enumerate(ability.bonuses[:MOST_BONUSES], 1):
        yield from _of_bonus(ability, bonus, within(place, entry("bonuses", number)))
    if action:
        yield from _of_action(action, within(place, "action"))
    for number, trigger in enumerate(ability.triggers[:MOST_TRIGGERS], 1):
        yield from _of_trigger(trigger, within(place, entry("triggers", number)))


def of_all(abilities: list[PackAbility]) -> Iterator[Fault]:
    total = Counter[str]()
    for ability in abilities:
        gifts = [(one.gives, one.per is not None) for one in ability.bonuses]
        for one in ability.every_effect:
            if isinstance(one, fx.Boost | fx.Lay):
                gifts.append((one.gives, isinstance(one, fx.Boost) and not one.turns))
        for gives, grows in gifts:
            total.update(
                {s: max(0, n) * (fx.MOST_GROWTH if grows else 1) for s, n in gives.items()}
            )
    for stat in (stat for stat in (*_AMOUNTS, "hits") if total[stat] > MOST_GIVEN):
        yield Fault(
            "", f"Its abilities give {total[stat]} `{stat}` in all; they may give {MOST_GIVEN}."
        )


def _of_gift(gives: fx.Gives, place: str, by: Literal["own", "others", "mark"]) -> Iterator[Fault]:
    for stat, amount in gives.items():
        most = _MOST.get(stat, 1)
        yield from _found(
            within(place, "gives"),
            {
                f"`{stat}` is given as 1{f' to {most}' * (most > 1)}.": stat not in _AMOUNTS
                and not 1 <= amount <= most,
                "`veiled` is the rules' own. Use `hide` with `for_a_round`.": stat == "veiled",
                "Only a `mark` gives `immune`.": stat == "immune" and by != "mark",
                f"Only a unit's own bonus gives `{stat}`.": stat in _OWN_BONUS_ONLY and by != "own",
                "An aura or a zone cannot give `notoriety`.": stat == "notoriety"
                and by == "others",
            },
        )


def _of_bonus(ability: PackAbility, bonus: Bonus, place: str) -> Iterator[Fault]:
    to, per, is_aura = bonus.to, bonus.per, bonus.to.side != "self"
    words = {w for test in bonus.when for one in predicates.split(test) for w in (one[0], *one[1])}
    yield from _of_gift(bonus.gives, place, "others" if is_aura else "own")
    yield from _found(
        place,
        {
            "It gives nothing.": not bonus.gives,
            "Its `to` has a `side` of own, allies, enemies or all, and may have `within` and "
            "`others`. To test whom it reaches, use the bonus's own `when`.": to != SELF
            and (to.side in _ONE or to != Who(to.side, to.within, others=to.others)),
            "Its `per` has a `side` of own, allies, enemies or all.": isinstance(per, Who)
            and per.side in _ONE,
            "An aura, or a bonus to `notoriety`, has no `per`.": per
            and (is_aura or "notoriety" in bonus.gives),
            "A bonus to `notoriety` cannot turn on Notoriety.": "notoriety" in bonus.gives
            and words.intersection(_RANKS),
            "`lurks` needs an action with a `hide` effect, in the same ability.": "lurks"
            in bonus.gives
            and not any(isinstance(one, fx.Hide) for one in ability.effects),
        },
    )


def _of_action(action: ActionSpec, place: str) -> Iterator[Fault]:
    aim, who, first = action.aim, action.who, next(iter(action.effects), None)
    yield from _found(
        place,
        {
            "It needs some `effects`.": first is None,
            'An `aim` of "area" goes with an `area`, and with a `who` that has `of = "aim"`.': (
                (aim == "area") != bool(action.area) or (aim == "area" and who.of != "aim")
            ),
            f'An `aim` of "place" is for a first effect of `leap`, by itself, with a `range` up '
            f"to {LONGEST_LEAP}.": aim == "place"
            and not (first == fx.Leap() and who == SELF and action.range <= LONGEST_LEAP),
            'An `aim` of "fallen" is for a first effect of `revive`, on its `target`.': aim
            == "fallen"
            and not (first == fx.Revive() and who == Who("target")),
            'Say whom it affects, as with `who.side = "target"`. Otherwise that is itself.': aim
            in ("enemy", "ally")
            and who == SELF
            and any(
                not one.who and not isinstance(one, fx.Lay | fx.Summon) for one in action.effects
            ),
        },
    )
    yield from _of_who(who, action, within(place, "who"))
    yield from _of_effects(action.effects, who, action, place, "effects")


def _of_trigger(trigger: Trigger, place: str) -> Iterator[Fault]:
    of, on, effects = trigger.of, trigger.on, fx.every_effect(trigger.effects)
    is_watching = of.side != "self"
    whos = [trigger.who, *(one.who for one in effects if one.who)]
    is_gentle = all(isinstance(one, _GENTLE) for one in effects)
    is_placeless = is_gentle and all(who.within is None for who in (of, *whos))
    yield from _found(
        place,
        {
            "It needs some `effects`.": not effects,
            "Its `of` has a `side` of own, allies, enemies or all.": of != SELF and of.side in _ONE,
            f"It can watch other units only on {', '.join(_WATCHED)}.": is_watching
            and on not in _WATCHED,
            "A trigger that watches others affects only its `target` or itself.": is_watching
            and any(who.side not in _ONE for who in whos),
            "Its `of` needs `within`, unless it only marks or heals friends, and not on `moved`.": (
                is_watching
                and of.within is None
                and (of.side in ("enemies", "all") or on == "moved" or not is_gentle)
            ),
            f"`while_hidden` is for marking or healing, with no `within`, on "
            f"{', '.join(_IN_HIDING)}.": trigger.while_hidden
            and not (is_placeless and on in _IN_HIDING),
        },
    )
    yield from _of_who(trigger.who, trigger, within(place, "who"))
    yield from _of_effects(trigger.effects, trigger.who, trigger, place, "effects")


def _of_who(who: Who, source: Source, place: str) -> Iterator[Fault]:
    if isinstance(source, Trigger):
        has_target = source.on in _WITH_A_FOE or source.of.side != "self"
        has_aim, has_path = False, source.on == "moved"
    else:
        has_target = source.aim in ("enemy", "ally", "fallen")
        has_aim, has_path = source.aim != "none", False
    yield from _found(
        place,
        {
            "There is no `target` here.": who.side == "target" and not has_target,
            "There is no `aim` here.": who.of == "aim" and not has_aim,
            "Only a trigger on `moved` has a `path`.": who.of == "path" and not has_path,
            "`of` needs `within`.": who.of != "self" and who.within is None,
            "It needs a `side` of own, allies, enemies or all.": who.side in _ONE
            and (who.within is not None or (who.side == "self" and who != SELF)),
        },
    )


def _of_effects(
    effects: Sequence[fx.AnyEffect], usual: Who, source: Source, above: str, field: str
) -> Iterator[Fault]:
    for number, effect in enumerate(effects[:MOST_EFFECTS], 1):
        place = within(above, entry(field, number))
        who = effect.who or usual
        is_inner = field != "effects"
        is_first = number == 1 and not is_inner
        yield from _found(place, _problems(effect, who, source, is_first, is_inner))
        if effect.who:
            yield from _of_who(effect.who, source, within(place, "who"))
        if isinstance(effect, fx.Boost | fx.Lay):
            by: Literal["mark", "others"] = "mark" if isinstance(effect, fx.Boost) else "others"
            yield from _of_gift(effect.gives, place, by)
        name = "otherwise" if isinstance(effect, fx.Resist) else "then"
        inner = fx.inner_effects(effect)
        yield from _of_effects(
            inner, SELF if isinstance(effect, fx.Summon) else who, source, place, name
        )


def _problems(
    effect: fx.AnyEffect, who: Who, source: Source, is_first: bool, is_inner: bool
) -> dict[str, object]:
    do = f"`{effect.__struct_config__.tag}`"
    on, aim = (source.on, "") if isinstance(source, Trigger) else ("", source.aim)
    is_foe = who.side == "enemies" or (who.side == "target" and aim == "enemy")
    is_friend = who.side in ("self", "own", "allies") or (who.side == "target" and aim == "ally")
    is_watching = isinstance(source, Trigger) and source.of.side != "self"
    is_reborn = isinstance(source, Trigger) and isinstance(source.effects[0], fx.Revive)
    problems: dict[str, object] = {
        f"{do} is the book's own. Give a unit the built-in ability instead.": isinstance(
            effect, _OF_THE_BOOK
        ),
        f"{do} is for an action, and goes directly in its `effects`.": isinstance(
            effect, _OF_ACTIONS
        )
        and (on or is_inner),
        "A step within an effect has no `who` of its own.": is_inner and effect.who,
        f"For {do}, its `who` needs `within`, of at most {FURTHEST}″.": not isinstance(
            effect, _GENTLE
        )
        and who.side not in _ONE
        and (who.within is None or who.within > FURTHEST),
        "The unit is slain by then. Give a `who`, or `revive` it first.": on == "slain"
        and who == SELF
        and not is_reborn,
    }
    match effect:
        case fx.Harm():
            problems["It needs some `dice`."] = not effect.dice
        case fx.Heal():
            problems["It needs `dice`, `points` or `cures`."] = not (
                effect.dice or effect.points or effect.cures
            )
        case fx.Boost():
            problems["A mark that gives `notoriety` or `immune` has no `when`."] = effect.when and (
                "notoriety" in effect.gives or "immune" in effect.gives
            )
        case fx.Afflict():
            problems["It needs some `turns`."] = not effect.turns
        case fx.Summon():
            problems[f"Its `count` is from 1 to {MOST_SUMMONS}."] = not (
                1 <= effect.count <= MOST_SUMMONS
            )
        case fx.Leap():
            problems['`leap` comes first, in an action with `aim = "place"`.'] = not (
                is_first and aim == "place"
            )
        case fx.Revive():
            is_placed = aim == "fallen" or (on == "slain" and who == SELF)
            problems[
                '`revive` comes first, with `aim = "fallen"` or for itself on `slain`.'
            ] = not (is_first and is_placed)
        case fx.Control():
            problems["`control` is for an action, on enemies."] = on or not is_foe
        case fx.Hide():
            problems["`hide` is for itself or its friends."] = not is_friend
        case fx.Fly():
            problems["`fly` only lands the unit itself."] = effect.airborne or who != SELF
        case fx.Push():
            problems["`push` is for an action, or for the `target` of a trigger on `wounded`."] = (
                on and (on, who.side, is_watching) != ("wounded", "target", False)
            )
        case fx.FreeAttack():
            problems["`attack` is for a trigger, on its `target` or on enemies."] = (
                not on or who.side not in ("target", "enemies")
            )
    return problems
