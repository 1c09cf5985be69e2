"""Damage: the cards it costs, the Taint it gives, components, and rising again."""

from warlog_engine.penance.model import events
from warlog_engine.penance.model.commands import LoseCards
from warlog_engine.penance.model.events import Task
from warlog_engine.penance.model.profiles import Component
from warlog_engine.penance.model.state import Battle, Casket
from warlog_engine.penance.rules import piles, pilots, spends, stats
from warlog_engine.penance.rules.context import Context
from warlog_engine.penance.rules.pools import CRITICAL
from warlog_engine.penance.rules.taint import gain_taint
from warlog_engine.vocabulary import Refusal

DAMAGE_PER_TAINT = 3
BREACH_TAINT = 3
RISES_WITH = 10
RISING_WOUNDS = 2


def harm(context: Context, casket: Casket, task: Task) -> None:
    amount = task.amount
    if amount and casket["numb"]:
        amount = max(0, amount - casket["numb"])
        context.set(casket, "numb", 0, "ignore_pain")
    context.then(Task("lose", casket.id, min(amount, casket.health), task.rule))


def has_choice_of_losses(battle: Battle, casket: Casket, task: Task) -> bool:
    return casket.hand_count > 0 and 0 < task.amount < casket.health


def check_losses(casket: Casket, task: Task, order: LoseCards) -> Refusal | None:
    if not piles.holds(casket, order.from_hand):
        return Refusal("not_in_hand", "Your hand does not hold those cards.")
    if len(order.from_hand) > task.amount:
        return Refusal("too_many_cards", f"Only {task.amount} cards are lost.")
    return None


def lose(context: Context, casket: Casket, task: Task, from_hand: tuple[str, ...] = ()) -> None:
    lost = piles.lose(context, casket, task.amount, list(from_hand))
    context.add(casket, "damage_taken", len(lost), task.rule)
    if casket.health == 0:
        # The machine has stopped, so nothing more happens to it unless it rises.
        context.then(Task("resurrect", casket.id))
        return
    gain_taint(context, casket, len(lost) // DAMAGE_PER_TAINT, "damage")
    if task.rule == "attack":
        _hit_component(context, casket, sum(casket.cards[card].slot == "primary" for card in lost))


def _hit_component(context: Context, casket: Casket, weapons_lost: int) -> None:
    attack = context.attack
    component = attack.declared.component
    if component is None or attack.struck is None:
        return
    if attack.struck.tier == "execution":
        amount = stats.BREAKS_AT[component]
    else:
        criticals = attack.defended.faces.count(CRITICAL) if attack.defended else 0
        amount = weapons_lost + criticals
        amount += (context.attacker.id, "component_vulnerability") in attack.spent
    damage_component(context, casket, component, amount, "attack")


def damage_component(
    context: Context, casket: Casket, component: Component, amount: int, rule: str
) -> None:
    if casket.destroyed:
        return
    context.set(
        casket, component, min(stats.BREAKS_AT[component], casket[component] + amount), rule
    )
    if casket[component] < stats.BREAKS_AT[component]:
        return
    context.emit(events.Broke(casket.id, component))
    if component in ("head", "chassis"):
        _breach(context, casket)
    elif component in ("right_arm", "legs"):
        pilots.check_grit(context, casket, "component")


def _breach(context: Context, casket: Casket) -> None:
    grit_band = stats.grit_band(context.battle, casket)
    if grit_band in ("hardened", "unbreakable") and not casket["breach_shrugged"]:
        context.set(casket, "breach_shrugged", 1, "breach")
        return
    if grit_band is None:
        pilots.flip_wound(context, casket)
    else:
        pilots.check_grit(context, casket, "breach")
    gain_taint(context, casket, BREACH_TAINT, "breach")


def can_rise(battle: Battle, casket: Casket, task: Task) -> bool:
    return (
        not casket["risen"] and spends.check_price(battle, casket, casket, "resurrection") is None
    )


def resurrect(context: Context, casket: Casket, task: Task, rise: bool = False) -> None:
    if not rise:
        pilots.destroy(context, casket)
        return
    spends.pay(context, casket, casket, "resurrection")
    context.set(casket, "risen", 1, "resurrection")
    piles.shuffle_in(context, casket, "graveyard")
    piles.lose(context, casket, max(0, casket.health - RISES_WITH), [])
    piles.draw(context, casket, stats.HAND_SIZE)
    for _ in range(RISING_WOUNDS):
        pilots.flip_wound(context, casket)
