"""An attack, step by step: declare, roll, react, Defense Dice, reroll, damage."""

from warlog_engine.grids import hexes
from warlog_engine.penance.model import events
from warlog_engine.penance.model.commands import ForceReroll, PlayCard, React
from warlog_engine.penance.model.events import Task
from warlog_engine.penance.model.profiles import Card, Spend
from warlog_engine.penance.model.state import Battle, Casket
from warlog_engine.penance.rules import cards, piles, pools, spends, stats, terrain
from warlog_engine.penance.rules.context import Context
from warlog_engine.penance.rules.taint import gain_heat
from warlog_engine.penance.words import named
from warlog_engine.vocabulary import MAX_DICE, Refusal, pool_size

JAM_HEAT = JAM_PENALTY = 2


def check_target(battle: Battle, attacker: Casket, card: Card, target: Casket) -> Refusal | None:
    if hexes.distance(attacker.cell, target.cell) > card.range:
        return Refusal("out_of_range", f"{card.name} has a range of {card.range}.")
    if not pools.in_front(attacker.cell, attacker.facing, target.cell):
        return Refusal("not_in_front", "A Casket attacks only within its front half.")
    if not terrain.sees(battle.setup.map, attacker.cell, target.cell):
        return Refusal("no_sight", f"{target.name} is out of sight.")
    behind = pools.side_struck(target.cell, target.facing, attacker.cell) == pools.REAR
    if behind and "dread" in attacker.wounds:
        return Refusal("trauma", "Dread keeps this pilot from attacking an enemy's rear.")
    return None


def check(
    battle: Battle, attacker: Casket, card: Card, order: PlayCard
) -> events.Declared | Refusal:
    target = cards.find_target(battle, attacker, order)
    if isinstance(target, Refusal):
        return target
    if refusal := check_target(battle, attacker, card, target):
        return refusal
    intact = stats.intact(target)
    if order.component not in intact and (intact or order.component):
        return Refusal(
            "bad_component", "An attack names one `component` that is not yet destroyed."
        )
    wanted: tuple[Spend, ...] = order.spends or ()
    for spend in wanted:
        if spend not in spends.BEFORE_ROLLING:
            return Refusal("wrong_timing", f"{named(spend)} is not declared with an attack.")
        if wanted.count(spend) > 1:
            return Refusal("already_used", f"{named(spend)} is used once an attack.")
    if refusal := spends.check_price(battle, attacker, target, *wanted):
        return refusal
    side = pools.side_struck(target.cell, target.facing, attacker.cell)
    exposed = "exposed_weakness" in wanted
    return events.Declared(
        attacker.id,
        target.id,
        card.id,
        side,
        pools.damage_sources(attacker, card, side),
        *pools.sources(battle, attacker, target, side, exposed=exposed),
        spends.exploitable(battle, attacker, target),
        order.component,
    )


def declare(context: Context, declared: events.Declared, wanted: tuple[Spend, ...]) -> None:
    context.emit(declared)
    context.then(Task("strike", declared.casket), Task("end_attack"))
    for spend in wanted:
        spends.pay(context, context.attacker, context.defender, spend)
    for counter in ("boost", "fury", "jammed"):
        context.set(context.attacker, counter, 0, "attack")


def strike(context: Context, attacker: Casket, task: Task) -> None:
    declared = context.attack.declared
    pool, keep = pools.attack_pool(declared.sources_for, declared.sources_against)
    rolled = context.roll(attacker, "attack", pool, keep=keep, scores=pools.ATTACK_SCORES)
    tier = pools.tier(rolled.result)
    damage = pools.damage_on(tier, sum(amount for _, amount in declared.damage))
    context.emit(events.Struck(rolled.kept, rolled.dropped, tier, damage))
    if tier == "jam":
        weapons = [card for card in attacker.hand if attacker.cards[card].slot == "primary"]
        piles.discard(context, attacker, sorted(weapons), "jam")
        gain_heat(context, attacker, JAM_HEAT, "jam")
        context.set(attacker, "jammed", JAM_PENALTY, "jam")
    elif tier != "miss":
        context.then(Task("react", declared.target))


def may_play_reactives(battle: Battle) -> bool:
    attack = battle.attack
    return (
        attack is not None
        and attack.struck is not None
        and attack.struck.tier != "execution"
        and (attack.declared.casket, "neural_disruption") not in attack.spent
    )


def _might_hold_reactive(casket: Casket) -> bool:
    """For all that an onlooker knows."""
    face_up = casket.discard + casket.graveyard
    return casket.hand_count > 0 and any(
        card.type == "reactive"
        and copies > face_up.count(card.id)
        and cards.check_usable(casket, card) is None
        for card, copies in casket.loadout.deck
    )


def may_react(battle: Battle, defender: Casket, task: Task) -> bool:
    """It never turns on the cards in the hand, or being asked would betray them."""
    if may_play_reactives(battle) and _might_hold_reactive(defender):
        return True
    return spends.check(battle, defender, defender, "ignore_pain") is None


def check_reaction(battle: Battle, defender: Casket, order: React) -> Refusal | None:
    if not piles.holds(defender, order.cards):
        return Refusal("not_in_hand", "Your hand does not hold those cards.")
    if order.cards and not may_play_reactives(battle):
        return Refusal("no_reaction", "No reactive card can answer this attack.")
    for card in (defender.cards[name] for name in order.cards):
        if card.type != "reactive":
            return Refusal("wrong_timing", f"{card.name} is not a reactive card.")
        if refusal := cards.check_usable(defender, card):
            return refusal
    return spends.check(battle, defender, defender, "ignore_pain") if order.ignore_pain else None


def react(context: Context, defender: Casket, task: Task, order: React | None = None) -> None:
    order, struck = order or React(), context.attack.struck
    if struck is None:
        raise RuntimeError("a reaction needs a hit")
    if order.ignore_pain:
        spends.use(context, defender, defender, "ignore_pain")
    if struck.tier == "execution":
        context.then(Task("resolve", defender.id))
        return
    context.then(Task("reroll", context.attacker.id), Task("resolve", defender.id))
    played = [defender.cards[card] for card in order.cards]
    piles.discard(context, defender, list(order.cards), "reaction")
    defense = pools.defense_against(
        struck.tier, pools.defense(defender, context.attack.declared.side)
    )
    reactive = min(sum(card.power for card in played), max(0, struck.damage - defense))
    parts = [("damage", struck.damage), ("defense", -defense), ("reaction", -reactive)]
    # Boosts can be hoarded without end, and a log holds only so many dice in a roll.
    parts.append(("dice_limit", min(0, MAX_DICE - pool_size(parts))))
    faces = _roll_defense(context, [(rule, amount) for rule, amount in parts if amount], "defense")
    context.emit(events.Defended(defense, reactive, faces))
    for card in played:
        cards.take_effect(context, defender, card, context.attacker)


def _roll_defense(context: Context, pool: list[tuple[str, int]], purpose: str) -> list[int]:
    return context.roll(context.defender, purpose, pool, scores=pools.DEFENSE_SCORES).faces


def _is_block(face: int) -> bool:
    return pools.DEFENSE_SCORES[face - 1] > 0


def blocks(battle: Battle) -> int:
    defended = battle.attack.defended if battle.attack else None
    return sum(map(_is_block, defended.faces)) if defended else 0


def may_reroll(battle: Battle, attacker: Casket, task: Task) -> bool:
    if battle.attack is None or not blocks(battle):
        return False
    target = battle.caskets[battle.attack.declared.target]
    return not target.destroyed and spends.check(battle, attacker, target, "force_reroll") is None


def check_reroll(battle: Battle, order: ForceReroll) -> Refusal | None:
    if order.dice > blocks(battle):
        return Refusal("too_many_dice", "Only Defense Dice that blocked can be rerolled.")
    return None


def reroll(context: Context, attacker: Casket, task: Task, dice: int = 0) -> None:
    if not dice or (before := context.attack.defended) is None:
        return
    spends.pay(context, attacker, context.defender, "force_reroll")
    faces = list(before.faces)
    places = [place for place, face in enumerate(faces) if _is_block(face)]
    rolled = _roll_defense(context, [("force_reroll", dice)], "reroll")
    for place, face in zip(places, rolled, strict=False):
        faces[place] = face
    context.emit(events.Defended(before.defense, before.reactive, faces))


def resolve(context: Context, defender: Casket, task: Task) -> None:
    attack = context.attack
    damage, heat = attack.struck.damage if attack.struck else 0, 0
    if (defended := attack.defended) is not None:
        pierced = min(defended.faces.count(pools.PIERCE), defended.reactive)
        damage = len(defended.faces) - blocks(context.battle) + pierced
        heat = defended.faces.count(pools.HEAT)
    context.then(Task("harm", defender.id, damage, "attack"))
    gain_heat(context, defender, heat, "defense")
    cards.apply_effects(
        context, context.attacker, context.attacker.cards[attack.declared.card], defender
    )
