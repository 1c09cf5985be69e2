"""What a question means, and why a card cannot be played. Only the seat that is asked sees them."""

from warlog_engine.choices import Option
from warlog_engine.grids import hexes
from warlog_engine.penance.model.commands import PlayCard
from warlog_engine.penance.model.profiles import Card
from warlog_engine.penance.model.state import Battle, Casket
from warlog_engine.penance.rules import cards, stats
from warlog_engine.penance.rules.decide import judge
from warlog_engine.vocabulary import Refusal

AIMING = (
    "A hit costs the target the same cards wherever you aim. The part takes only 1 point for each"
    " critical Defense Die or primary-weapon card lost, but a total of 10 breaks it."
)
_QUESTIONS = {
    "react": "A reactive card from your hand takes off some of the damage, and costs no SP.",
    "lose": "Damage costs you cards. Lose them from your draw pile, or pick some from your hand.",
    "reroll": "The enemy has so much Taint that you can spend it to make them roll blocks again.",
}
_NO_REACTION = "No card in your hand can help. You are asked so that the enemy cannot tell."
_REASONS = {
    "out_of_range": "Too far",
    "not_in_front": "Not facing it",
    "no_sight": "Out of sight",
    "no_sp": "Too little SP",
    "wrong_timing": "Only when hit",
}


def on_question(kind: str, options: list[Option]) -> str:
    is_helpless = kind == "react" and not any(one.card for one in options)
    return _NO_REACTION if is_helpless else _QUESTIONS.get(kind, "")


def why_unplayable(battle: Battle, casket: Casket, card: Card) -> str:
    """Of a card that is not on offer. One that needs a target is tried on the nearest."""
    order, foes = PlayCard(card.id), battle.foes(casket)
    if cards.needs_target(card) and foes:
        foe = min(foes, key=lambda one: hexes.distance(casket.cell, one.cell))
        part = next(iter(stats.intact(foe)), None) if card.type == "attack" else None
        order = PlayCard(card.id, target=foe.id, component=part)
    verdict = judge(battle, casket.controller, order)
    if not isinstance(verdict, Refusal) or verdict.code == "incomplete":
        return "Nowhere to go"
    return _REASONS.get(verdict.code, verdict.message)
