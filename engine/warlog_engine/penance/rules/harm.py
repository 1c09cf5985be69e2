"""Damage: the cards it costs, the Taint it gives, components, and rising again."""

from warlog_engine.penance import events
from warlog_engine.penance.commands import LoseCards
from warlog_engine.penance.events import Task
from warlog_engine.penance.profiles import Component
from warlog_engine.penance.rules import piles, pilots, spends, stats
from warlog_engine.penance.rules.pools import CRITICAL
from warlog_engine.penance.rules.run import Run
from warlog_engine.penance.rules.taint import gain_taint
from warlog_engine.penance.state import Battle, Casket
from warlog_engine.vocabulary import Refusal

DAMAGE_PER_TAINT = 3
BREACH_TAINT = 3
RISES_WITH = 10
RISING_WOUNDS = 2


def harm(run: Run, casket: Casket, task: Task) -> None:
    amount = task.amount
    if amount and casket["numb"]:
        amount = max(0, amount - casket["numb"])
        run.set(casket, "numb", 0, "ignore_pain")
    run.then(Task("lose", casket.id, min(amount, casket.health), task.rule))


def has_choice_of_losses(battle: Battle, casket: Casket, task: Task) -> bool:
    return casket.hand_count > 0 and 0 < task.amount < casket.health


def check_losses(casket: Casket, task: Task, order: LoseCards) -> Refusal | None:
    if not piles.holds(casket, order.from_hand):
        return Refusal("not_in_hand", "Your hand does not hold those cards.")
    if len(order.from_hand) > task.amount:
        return Refusal("too_many_cards", f"Only {task.amount} cards are lost.")
    return None


def lose(run: Run, casket: Casket, task: Task, from_hand: tuple[str, ...] = ()) -> None:
    lost = piles.lose(run, casket, task.amount, list(from_hand))
    run.add(casket, "damage_taken", len(lost), task.rule)
    if casket.health == 0:
        # The machine has stopped, so nothing more happens to it unless it rises.
        run.then(Task("resurrect", casket.id))
        return
    gain_taint(run, casket, len(lost) // DAMAGE_PER_TAINT, "damage")
    if task.rule == "attack":
        _hit_component(run, casket, sum(casket.cards[card].slot == "primary" for card in lost))


def _hit_component(run: Run, casket: Casket, weapons_lost: int) -> None:
    attack = run.attack
    component = attack.declared.component
    if component is None or attack.struck is None:
        return
    if attack.struck.tier == "execution":
        amount = stats.BREAKS_AT[component]
    else:
        criticals = attack.defended.faces.count(CRITICAL) if attack.defended else 0
        amount = weapons_lost + criticals
        amount += (run.attacker.id, "component_vulnerability") in attack.spent
    damage_component(run, casket, component, amount, "attack")


def damage_component(
    run: Run, casket: Casket, component: Component, amount: int, rule: str
) -> None:
    if casket.destroyed:
        return
    run.set(casket, component, min(stats.BREAKS_AT[component], casket[component] + amount), rule)
    if casket[component] < stats.BREAKS_AT[component]:
        return
    run.play.emit(events.Broke(casket.id, component))
    if component in ("head", "chassis"):
        _breach(run, casket)
    elif component in ("right_arm", "legs"):
        pilots.check_grit(run, casket, "component")


def _breach(run: Run, casket: Casket) -> None:
    nerve = stats.nerve(run.battle, casket)
    if nerve in ("hardened", "unbreakable") and not casket["breach_shrugged"]:
        run.set(casket, "breach_shrugged", 1, "breach")
        return
    if nerve is None:
        pilots.flip_wound(run, casket)
    else:
        pilots.check_grit(run, casket, "breach")
    gain_taint(run, casket, BREACH_TAINT, "breach")


def can_rise(battle: Battle, casket: Casket, task: Task) -> bool:
    return (
        not casket["risen"] and spends.check_price(battle, casket, casket, "resurrection") is None
    )


def resurrect(run: Run, casket: Casket, task: Task, rise: bool = False) -> None:
    if not rise:
        pilots.destroy(run, casket)
        return
    spends.pay(run, casket, casket, "resurrection")
    run.set(casket, "risen", 1, "resurrection")
    piles.shuffle_in(run, casket, "graveyard")
    piles.lose(run, casket, max(0, casket.health - RISES_WITH), [])
    piles.draw(run, casket, stats.HAND_SIZE)
    for _ in range(RISING_WOUNDS):
        pilots.flip_wound(run, casket)
