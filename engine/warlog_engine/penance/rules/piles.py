"""Cards on the move. Only here are the secret piles read."""

from typing import Literal

from warlog_engine.penance.model import events
from warlog_engine.penance.model.profiles import Wound
from warlog_engine.penance.model.state import Casket
from warlog_engine.penance.rules.context import Context
from warlog_engine.view import OMNISCIENT, Viewer


def readers(casket: Casket) -> tuple[int, ...]:
    """The seats that may see its hand."""
    return tuple(dict.fromkeys((casket.seat, casket.controller)))


def stack(context: Context, casket: Casket, cards: list[str]) -> None:
    # Sorted first, so that the order they came in cannot matter.
    cards = sorted(cards)
    order = context.play.shuffle(len(cards), "deck")
    context.emit(events.Stacked(casket.id, [cards[index] for index in order]), audience=())


def shuffle_in(
    context: Context, casket: Casket, pile: Literal["discard", "hand", "graveyard"]
) -> None:
    added = {"discard": casket.discard, "hand": casket.hand, "graveyard": casket.graveyard}[pile]
    cards = casket.draw + added
    context.emit(events.Reshuffled(casket.id, pile))
    stack(context, casket, cards)


def deal_again(context: Context, casket: Casket, viewer: Viewer) -> None:
    """Its draw pile and its wounds, and its hand too unless the viewer may see that."""
    if viewer == OMNISCIENT or viewer in readers(casket):
        stack(context, casket, casket.draw)
    else:
        stack(context, casket, casket.draw + casket.hand)
        hand = casket.draw[: casket.hand_count]
        context.emit(events.DealtAgain(casket.id, hand), audience=readers(casket))
    stack_wounds(context, casket, sorted(casket.wound_deck))


def stack_wounds(context: Context, casket: Casket, wounds: list[Wound]) -> None:
    order = context.play.shuffle(len(wounds), "wounds")
    context.emit(events.WoundsStacked(casket.id, [wounds[index] for index in order]), audience=())


def _top(context: Context, casket: Casket, count: int) -> list[str]:
    if count > 0 and not casket.draw and casket.discard:
        shuffle_in(context, casket, "discard")
    return casket.draw[: max(0, count)]


def draw(context: Context, casket: Casket, count: int) -> None:
    while cards := _top(context, casket, count):
        context.emit(events.Drew(casket.id, len(cards)))
        context.emit(events.Took(casket.id, cards), audience=readers(casket))
        count -= len(cards)


def lose(context: Context, casket: Casket, count: int, from_hand: list[str]) -> list[str]:
    """To the graveyard go those named, then the draw pile, then the rest of the hand."""
    lost = list(from_hand)
    if from_hand:
        context.emit(events.Lost(casket.id, "hand", from_hand))
    while cards := _top(context, casket, count - len(lost)):
        context.emit(events.Lost(casket.id, "draw", cards))
        lost += cards
    if cards := casket.hand[: count - len(lost)]:
        context.emit(events.Lost(casket.id, "hand", cards))
    return lost + cards


def discard(context: Context, casket: Casket, cards: list[str], rule: str) -> None:
    if cards:
        context.emit(events.Discarded(casket.id, cards, rule))


def holds(casket: Casket, cards: tuple[str, ...]) -> bool:
    return all(cards.count(card) <= casket.hand.count(card) for card in cards)


def peek(context: Context, viewer: Casket, target: Casket) -> None:
    if target.hand:
        card = target.hand[context.play.shuffle(len(target.hand), "peek")[0]]
        audience = tuple(dict.fromkeys((viewer.controller, target.seat)))
        context.emit(events.Peeked(viewer.id, target.id))
        context.emit(events.Shown(target.id, [card]), audience)
