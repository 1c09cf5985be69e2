"""Cards on the move. Only here are the secret piles read."""

from typing import Literal

from warlog_engine.penance import events
from warlog_engine.penance.rules.run import Run
from warlog_engine.penance.state import Casket


def readers(casket: Casket) -> tuple[int, ...]:
    """The seats that may see its hand."""
    return tuple(dict.fromkeys((casket.seat, casket.controller)))


def stack(run: Run, casket: Casket, cards: list[str]) -> None:
    # Sorted first, so that the order they came in cannot matter.
    cards = sorted(cards)
    order = run.play.shuffle(len(cards), "deck")
    run.play.emit(events.Stacked(casket.id, [cards[index] for index in order]), audience=())


def shuffle_in(run: Run, casket: Casket, pile: Literal["discard", "hand", "graveyard"]) -> None:
    added = {"discard": casket.discard, "hand": casket.hand, "graveyard": casket.graveyard}[pile]
    cards = casket.draw + added
    run.play.emit(events.Reshuffled(casket.id, pile))
    stack(run, casket, cards)


def _top(run: Run, casket: Casket, count: int) -> list[str]:
    if count > 0 and not casket.draw and casket.discard:
        shuffle_in(run, casket, "discard")
    return casket.draw[: max(0, count)]


def draw(run: Run, casket: Casket, count: int) -> None:
    while cards := _top(run, casket, count):
        run.play.emit(events.Drew(casket.id, len(cards)))
        run.play.emit(events.Took(casket.id, cards), audience=readers(casket))
        count -= len(cards)


def lose(run: Run, casket: Casket, count: int, from_hand: list[str]) -> list[str]:
    """To the graveyard go those named, then the draw pile, then the rest of the hand."""
    lost = list(from_hand)
    if from_hand:
        run.play.emit(events.Lost(casket.id, "hand", from_hand))
    while cards := _top(run, casket, count - len(lost)):
        run.play.emit(events.Lost(casket.id, "draw", cards))
        lost += cards
    if cards := casket.hand[: count - len(lost)]:
        run.play.emit(events.Lost(casket.id, "hand", cards))
    return lost + cards


def discard(run: Run, casket: Casket, cards: list[str], rule: str) -> None:
    if cards:
        run.play.emit(events.Discarded(casket.id, cards, rule))


def holds(casket: Casket, cards: tuple[str, ...]) -> bool:
    return all(cards.count(card) <= casket.hand.count(card) for card in cards)


def peek(run: Run, viewer: Casket, target: Casket) -> None:
    if target.hand:
        card = target.hand[run.play.shuffle(len(target.hand), "peek")[0]]
        audience = tuple(dict.fromkeys((viewer.controller, target.seat)))
        run.play.emit(events.Shown(target.id, [card]), audience)
