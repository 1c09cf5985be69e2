"""Finding a command among the options that a prompt offers."""

from collections.abc import Callable, Iterable

from warlog_engine.choices import Ask, Option
from warlog_engine.penance.model.profiles import Card, Spend
from warlog_engine.vocabulary import Json


class Menu:
    def __init__(self, ask: Ask) -> None:
        self.ask = ask
        self.options = ask({}).options

    def offered(self, **wanted: object) -> Option | None:
        return next((one for one in self.options if wanted.items() <= one.command.items()), None)

    def complete(self, option: Option, worth: Callable[[Json], float] = lambda _: 0) -> Json:
        """By taking the best option at every step that is left, and the first of equals."""
        while not option.done:
            option = max(self.ask(option.command).options, key=lambda one: worth(one.command))
        return option.command

    def play(self, cards: Iterable[Card]) -> Json | None:
        """The first of these that is offered."""
        options = (self.offered(type="play", card=card.id) for card in cards)
        return next((self.complete(option) for option in options if option), None)

    def spend(self, spend: Spend, **wanted: object) -> Json | None:
        option = self.offered(spend=spend, **wanted)
        return option.command if option else None

    def aim(self, card: Card, target: str) -> Option | None:
        """An attack, with its component and its spends still to choose."""
        start = self.offered(type="play", card=card.id)
        aimed = self.ask(start.command).options if start else []
        return next((one for one in aimed if one.piece == target), None)
