"""Properties of random battles with every option on: no second way to an act differs."""

import copy
import random
from collections import Counter
from typing import get_args

import pytest
from msgspec.structs import replace

from tests.engine.damn.scenarios.test_whole_scenarios import SCENARIOS, any_act
from tests.engine.damn.test_full_battles import wanted
from tests.support import bulk
from tests.support.lists import random_list
from tests.support.logs import LocalBattle, as_sent
from tests.support.scripted import COMMANDS, RULES
from warlog_engine.choices import random_bot
from warlog_engine.damn.model import commands, events
from warlog_engine.damn.model.events import TrapFound
from warlog_engine.damn.rules import groups, movement, objective_advice, turns
from warlog_engine.damn.ruleset import context_of
from warlog_engine.grids.squares import Facing, squares, within
from warlog_engine.play import Play
from warlog_engine.view import NEUTRAL, REFEREE
from warlog_engine.vocabulary import SERVER, Refusal

SEEDS = range(bulk(4, soak=120))
ODD_ONES = [
    {"unit": "light-infantry", "gear": ["rifle", "grenades"]},
    {"unit": "air-assault", "abilities": ["rapid-fire"]},
    {"unit": "lancer", "abilities": ["rapid-fire"], "gear": ["pistol", "smoke-grenade"]},
    {"unit": "leader"},
    {"unit": "veterans", "count": 3},
]


def positions(seed):
    """The battle and its prompt before each decision, with bots and a meddling referee at play."""
    rng = random.Random(seed)
    options = {"preset": "full", "groups": True, "rounds": bulk(2, soak=4)}
    options |= {"movement": rng.choice(["3in", "3in", "1in", "rolled"])}
    if seed % 4 == 3:
        options["scenario"] = SCENARIOS[seed // 4 % len(SCENARIOS)]
    else:
        options |= {"budget": 500, "map": rng.choice(["crossroads", "ruined-town", "tidewater"])}
        options |= {"weather": rng.choice(["clear", "storm"])}
    battle = LocalBattle(seed, options=options, terms={"referee": "GM"}).start()
    journal, acts = battle.journal, battle.journal.decider.query("acts", {})["acts"]
    for seat in (0, 1) if "map" in options else ():
        for _ in range(20):
            units = random_list(rng, "gang", wanted(seed, seat))["units"][:10] + ODD_ONES
            army = {"type": "bring_list", "list": {"units": units}}
            if not isinstance(battle.attempt(seat, army), Refusal):
                break
    while journal.summary.outcome is None:
        prompt = journal.decider.waiting(journal.state)[0]
        yield journal.state.game, prompt, rng
        if rng.random() < 0.15:
            battle.attempt(SERVER, any_act(rng, journal.view(REFEREE), acts))
        elif prompt.seat == REFEREE:
            battle.do(REFEREE, prompt.default)
        else:
            battle.play((rng.choice(["random", "sensible"]),), until=journal.number + 1)


class SeededDice:
    def __init__(self):
        self.rng, self.rolls = random.Random(0), 0

    def next_roll_number(self):
        self.rolls += 1
        return self.rolls

    def faces(self, count, sides, *, hidden):
        return [self.rng.randint(1, sides) for _ in range(count)]


def trial(game):
    """A copy to try commands on. Every copy has the same dice."""
    fixed = [
        game.setup,
        game.abilities,
        game.scenario.script,
        game.scenario.by_key,
        game.scenario.rules_on,
    ]
    fixed += [part for unit in game.units.values() for part in (unit.profile, unit.kit)]
    memo = {id(part): part for part in fixed} | {id(game.abilities): dict(game.abilities)}
    game = copy.deepcopy(game, memo)
    return context_of(game, Play(RULES.evolve, game, SeededDice()))


def logged(context):
    found = list(context.play.public)
    for item in reversed(context.play.private):
        found.insert(item.place, item.event)
    return found


def turns_in(happened):
    """The events of each whole turn, without those that only say who is asked next."""
    turn = []
    for event in happened:
        if not isinstance(event, events.TurnPassed | events.Activated):
            turn.append(event)
        if isinstance(event, events.TurnEnded):
            yield turn
            turn = []


def order_for(unit, turn):
    """The single order that these events tell of."""
    order = {"action": "wait"}
    for event in (one for one in turn if getattr(one, "unit", None) == unit.id):
        is_walk = isinstance(event, events.Moved) and not event.rule
        if is_walk or isinstance(event, events.MovedHidden):
            order.setdefault("to", event.to)
        elif isinstance(event, events.Attacked):
            order |= {"action": "attack", "using": event.using}
            order |= {"target": event.target, "at": event.at}
        elif isinstance(event, events.Used) and order["action"] == "wait":
            ability = unit.kit.abilities[event.ability]
            if ability.action or ability.weapon:
                action = "use" if ability.action else "attack"
                order |= {"action": action, "using": event.ability, "target": event.target}
    return commands.Turn(unit.id, **order)


def is_cut_short(turn):
    """Its events then do not say what it set out to do."""
    return any(
        isinstance(event, events.Thwarted | TrapFound)
        or (isinstance(event, events.MoraleChecked) and event.rule == "intimidated")
        or (isinstance(event, events.Placed) and event.why == "revealed")
        for event in turn
    )


def plain_attacks(game, prompt, unit):
    """Those on offer where it stands, with an unlimited weapon, that harm only fair game."""
    stay = {"type": "turn", "unit": unit.id, "facing": unit.facing}
    choice = RULES.options(game, prompt, stay)
    for option in () if isinstance(choice, Refusal) else choice.options:
        ability = unit.kit.abilities.get(option.command.get("using"))
        if option.command.get("action") == "attack" and not (ability and ability.uses):
            caught = [game.units[odds.piece] for odds in option.odds]
            if all(
                o.side != unit.side and objective_advice.on_enemy(game, unit.side, o) >= 0
                for o in caught
            ):
                yield option


@pytest.mark.parametrize("seed", SEEDS)
def test_a_group_order_does_what_some_single_orders_could(seed, record_property):
    compared = 0
    for game, prompt, rng in positions(seed):
        seat = game.to_act
        if prompt.kind != "turn" or game.active or game.forces[seat].side == NEUTRAL:
            continue
        ready = list(game.forces[seat].ready)
        kind = rng.choice(["advance", "attack", "attack", "hold"])
        to = rng.choice(squares(game.setup.map.bounds)) if kind == "advance" else None
        order = commands.Group(tuple(rng.sample(ready, min(4, len(ready)))), kind, to)
        together, singly = trial(game), trial(game)
        groups.order_group(together, seat, order)
        for turn in turns_in(logged(together)):
            if is_cut_short(turn):
                break
            unit, before = singly.battle.units[turn[-1].unit], len(logged(singly))
            single, singly.battle.to_act = order_for(unit, turn), seat
            if kind != "hold" or game.setup.movement != "rolled":
                turns.activate(singly, seat, commands.Activate(unit.id))
            if movement.mobility(singly.battle, unit).reach == 0:
                single = replace(single, to=None)  # It was a scenario that marched it.
            if singly.battle.active and kind != "advance" and single.action == "wait":
                assert is_crowded(singly.battle, unit) or not any(
                    plain_attacks(singly.battle, prompt, unit)
                )
            if not any(turns_in(logged(singly)[before:])):
                turns.take_turn(singly, seat, single)
            alone = list(turns_in(logged(singly)))[-1]
            assert alone == turn
            compared += 1
    assert compared > 10
    record_property("figures", {"turns compared": compared})


def is_crowded(game, unit):
    """A group looks only at the six nearest enemies in range."""
    rects, here = game.places.rects, game.rect(unit)
    reach = max(unit.profile.range, 18 * any(a.weapon for a in unit.kit.abilities.values()))
    near = [id for id, rect in rects.items() if within(here, rect, reach + unit.profile.area or 1)]
    return sum(game.units[id].side != unit.side for id in near) > 6


def wild(game, prompt, rng):
    """A command that is made up with no look at the options, and is often legal."""
    force, rects = game.forces[prompt.seat], game.places.rects
    facing = {"facing": rng.choice(get_args(Facing))} if rng.random() < 0.3 else {}

    def near(rect, inches):
        return [max(0, value + rng.randint(-inches, inches)) for value in rect[:2]]

    if prompt.kind == "deploy":
        to = [rng.randrange(36), rng.randrange(24)]
        return {"type": "deploy", "unit": rng.choice(force.units), "to": to} | facing
    unit = game.units[game.active.unit if game.active else rng.choice(list(force.ready))]
    kind = rng.choice(["turn"] * 24 + ["quick"] * 4 + ["group", "standing", "other"])
    if kind in ("group", "standing"):
        among = list(force.ready) if kind == "group" else force.units
        who = {"units": rng.sample(among, rng.randint(0, min(3, len(among))))}
        order = rng.choice(["advance", "attack", "hold", "none"])
        where = {"to": [2 + 4 * rng.randrange(9), 2 + 4 * rng.randrange(6)]}
        who = rng.choice([who, who, {"kind": unit.profile.name}])
        return {"type": kind, "order": order} | who | rng.choice([{}, where])
    if kind == "other":
        decree = {"type": "decree", "order": rng.choice(game.scenario.script.rules).id}
        ally, activate = {"type": "ally", "side": 1}, {"type": "activate", "unit": unit.id}
        return rng.choice(
            [decree, decree | {"unit": unit.id}, ally, activate, {"type": "carry_on"}]
        )
    usable = {rule: one for rule, one in unit.kit.abilities.items() if one.weapon or one.action}
    here, rule = game.rect(unit), rng.choice([None, *usable])
    about = [id for id, rect in rects.items() if within(here, rect, 20)] or list(game.units)
    other = rects.get(rng.choice(about), here)
    aims = [{}, {"at": near(other, 2)}, {"at": near(here, 9)}]
    command = {"type": kind, "unit": unit.id} | ({"using": rule} if rule else {})
    command |= rng.choice(
        aims + [{"target": rng.choice([*about, rng.choice(list(game.units))])}] * 4
    )
    if kind == "quick":
        return command
    command["action"] = "use" if rule and usable[rule].action else "attack"
    if rule == "coordinate":
        own = (
            [id for id in about if game.units[id].seat == unit.seat and within(here, rects[id], 7)]
            if unit.id in rects
            else []
        )
        command["others"] = rng.sample(own, min(2, len(own)))
    if rule == "rapid-fire":
        command |= rng.choice([{}, {"others": [rng.choice(about)]}])
        command |= rng.choice([{}, {"weapon": rng.choice(["own", *usable])}])
    if rng.random() < 0.1:
        command = {"type": "turn", "unit": unit.id, "action": "wait"}
    return command | facing | rng.choice([{}, {}, {"to": near(here, 8)}, {"to": near(other, 2)}])


def leads_to(partial, command, game):
    """Whether a step of the options is on the way to a command."""
    if command["type"] == "activate":
        command = command | {"type": "turn"}
    if partial["type"] in ("turn", "quick") and partial["unit"] in game.units:
        command = {"to": list(game.rect(game.units[partial["unit"]])[:2])} | command
    for field, value in partial.items():
        given = command.get(field)
        fits = {
            "unit": value in ("", given),
            "facing": given in (None, value),
            "target": given in (None, value),
            "kind": value in (given, "*") and not command.get("units"),
            "units": isinstance(value, list) and value == (given or [])[: len(value)],
            "others": isinstance(value, list)
            and set(map(str, value)) <= set(map(str, given or ())),
            "to": value == given or bool(given and "order" in command),
        }
        if not fits.get(field, value == given):
            return False
    return True


def reached(game, prompt, partial, command):
    options = RULES.options(game, prompt, partial).options
    assert options, partial
    yield from (option for option in options if option.done)
    for step in (as_sent(option.command) for option in options if not option.done):
        if leads_to(step, command, game):
            yield from reached(game, prompt, step, command)


def outcome(game, prompt, command):
    context = trial(game)
    refusal = RULES.decide(context.battle, prompt.seat, COMMANDS.read(command), context.play)
    return refusal or logged(context)


def is_offered(game, prompt, command, confirmed):
    """As it is, or in other words that do the same.

    An area is offered once for each set of units that it catches.
    """
    start, unit = {}, game.units.get(command.get("unit"))
    if command["type"] in ("turn", "quick") and turns.opens_with_dice(game, unit):
        # It is short for `activate`, which is offered, and then the order.
        start = {"type": command["type"], "unit": unit.id}
    happened = outcome(game, prompt, command)
    if command["type"] == "activate" and len(happened) == 1:
        return True  # It does nothing that the unit's `turn` does not.
    same = ("type", "unit", "using", "action", "order")
    for option in reached(game, prompt, start, command):
        found = as_sent(option.command)
        if all(found.get(field) == command.get(field) for field in same):
            if "to" in command and found.get("to", command["to"]) != command["to"]:
                continue
            is_area = "at" in command or (unit and unit.profile.area)
            is_alike = (option.label, option.odds) == (confirmed.label, confirmed.odds)
            if is_area and is_alike and command.get("facing") in (None, found.get("facing")):
                return True
            if found == command or (
                sorted(one.piece for one in option.odds)
                == sorted(one.piece for one in confirmed.odds)
                and outcome(game, prompt, found) == happened
            ):
                return True
    return False


@pytest.mark.parametrize("seed", SEEDS)
def test_a_command_is_accepted_exactly_when_the_options_reach_it(seed, record_property):
    accepted = Counter()
    for game, prompt, rng in positions(seed):
        if prompt.kind not in ("deploy", "turn") or prompt.seat == REFEREE or rng.random() < 0.5:
            continue

        def ask(partial, game=game, prompt=prompt):
            return RULES.options(game, prompt, partial)

        offered = random_bot(None, ask, rng)
        assert not isinstance(outcome(game, prompt, offered), Refusal), offered
        untouched, kinds = trial(game), set()
        for command in (wild(game, prompt, rng) for _ in range(40)):
            if isinstance(read := COMMANDS.read(command), Refusal):
                continue
            choice = ask(command)
            if isinstance(choice, Refusal) or choice.kind != "confirm":
                assert RULES.decide(untouched.battle, prompt.seat, read, untouched.play), command
            elif (
                kind := command.get("using") or command.get("action") or command["type"]
            ) not in kinds:
                kinds.add(kind)
                assert not isinstance(outcome(game, prompt, command), Refusal), command
                assert is_offered(game, prompt, command, choice.options[0]), command
        accepted.update(kinds)
    assert accepted.total() > 10
    record_property("figures", {"commands found among the options": accepted.total()})
