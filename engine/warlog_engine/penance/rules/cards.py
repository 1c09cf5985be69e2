"""What cards do. A card is data over this vocabulary of effects, and its text is made from it."""

from collections.abc import Callable

from msgspec import Struct

from warlog_engine.grids import hexes
from warlog_engine.penance.model import events
from warlog_engine.penance.model.commands import PlayCard
from warlog_engine.penance.model.profiles import Card, EffectKind
from warlog_engine.penance.model.state import Battle, Casket
from warlog_engine.penance.rules import piles, pilots, stats
from warlog_engine.penance.rules.context import Context
from warlog_engine.penance.rules.taint import gain_heat, gain_taint, lose_taint
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Refusal

PULSE_RADIUS = 3


class Use(Struct, frozen=True):
    context: Context
    user: Casket
    target: Casket
    amount: int
    card: str


def _heal(use: Use) -> None:
    cards = use.user.graveyard[-use.amount :]
    if use.amount and cards and stats.taint_band(use.user) == "safe":
        use.context.emit(events.Healed(use.user.id, cards))


def _pulse(use: Use) -> None:
    for foe in use.context.battle.foes(use.user):
        if hexes.distance(foe.cell, use.user.cell) <= PULSE_RADIUS:
            gain_taint(use.context, foe, use.amount, use.card)


_EFFECTS: dict[EffectKind, tuple[str, Callable[[Use], None]]] = {
    "boost": (
        "your next attack deals +{}",
        lambda u: u.context.add(u.user, "boost", u.amount, u.card),
    ),
    "cleanse": ("lose {} Taint", lambda u: lose_taint(u.context, u.user, u.amount, u.card)),
    "draw": ("draw {}", lambda u: piles.draw(u.context, u.user, u.amount)),
    "guard": (
        "+{} Defense until your next turn",
        lambda u: u.context.add(u.user, "guard", u.amount, u.card),
    ),
    "heal": ("heal {} if your Taint is safe", _heal),
    "immobilise": (
        "the target is immobilised",
        lambda u: u.context.through_next_turn(u.target, "immobilised", u.card),
    ),
    "peek": (
        "see a random card in an enemy's hand",
        lambda u: piles.peek(u.context, u.user, u.target),
    ),
    "pulse": (f"enemies within {PULSE_RADIUS} hexes gain {{}} Taint", _pulse),
    "stun": (
        "the target is stunned",
        lambda u: u.context.through_next_turn(u.target, "stunned", u.card),
    ),
    "taint": (
        "the target gains {} Taint",
        lambda u: gain_taint(u.context, u.target, u.amount, u.card),
    ),
    "taint_self": ("gain {} Taint", lambda u: gain_taint(u.context, u.user, u.amount, u.card)),
    "vent": ("lose {} Heat", lambda u: u.context.add(u.user, "heat", -u.amount, u.card)),
}


def apply_effects(context: Context, user: Casket, card: Card, target: Casket) -> None:
    for effect in card.effects:
        if not user.destroyed:
            _EFFECTS[effect.do][1](Use(context, user, target, effect.amount, card.id))


def take_effect(context: Context, user: Casket, card: Card, target: Casket) -> None:
    """For any card but an attack, whose effects wait for a hit."""
    gain_heat(context, user, card.heat, card.id)
    apply_effects(context, user, card, target)


def text(card: Card) -> str:
    effects = ", ".join(_EFFECTS[effect.do][0].format(effect.amount) for effect in card.effects)
    reach = f"at range {card.range}" if card.is_ranged else "in melee"
    reach += ", reaching 2 hexes" * (card.range == 2)
    parts = {
        "attack": [f"{card.power} damage {reach}", effects and f"on a hit, {effects}"],
        "move": [f"move up to {card.power} hexes", effects],
        "reactive": [f"when hit, {card.power} less damage", effects],
        "support": [effects],
    }[card.type]
    parts += [
        f"+{card.heat} Heat" * (card.heat > 0),
        {"primary": "primary weapon"}.get(card.slot or "", card.slot or ""),
    ]
    price = "Reactive" if card.type == "reactive" else f"{card.cost} SP"
    return f"{price}: {'; '.join(part for part in parts if part)}."


def needs_target(card: Card) -> bool:
    aimed = ("peek", "stun", "immobilise", "taint")
    return card.type == "attack" or any(effect.do in aimed for effect in card.effects)


def find_target(battle: Battle, user: Casket, order: PlayCard) -> Casket | Refusal:
    for foe in battle.foes(user):
        if foe.id == order.target:
            return foe
    return Refusal(
        "bad_target", f"The `target` must be an enemy on the field, not {quoted(order.target)}."
    )


def check_usable(casket: Casket, card: Card) -> Refusal | None:
    if pilots.is_locked(casket, card.type):
        return Refusal("locked", f"A wound has locked this pilot's {card.type} cards for a turn.")
    if card.slot == "primary" and "right_arm" in casket.broken:
        return Refusal("broken", "The primary weapon went with the right arm.")
    if card.slot == "shield" and "left_arm" in casket.broken:
        return Refusal("broken", "The shield went with the left arm.")
    if card.is_ranged and "head" in casket.broken:
        return Refusal("broken", "With its head destroyed, a Casket makes no ranged attacks.")
    return None


def check_playable(casket: Casket, name: str) -> Card | Refusal:
    if name not in casket.hand:
        return Refusal("not_in_hand", f"Your hand holds no {quoted(name)}.")
    card = casket.cards[name]
    if card.type == "reactive":
        return Refusal("wrong_timing", f"{card.name} only answers an enemy's hit.")
    if 2 * card.cost > casket["half_sp"]:
        return Refusal("no_sp", f"{card.name} costs {card.cost} SP.")
    return check_usable(casket, card) or card
