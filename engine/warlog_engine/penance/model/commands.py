"""What a player may ask for. A field left as None is one that `options` has yet to ask about."""

from typing import Annotated, Literal

from msgspec import Meta

from warlog_engine.grids.hexes import Direction
from warlog_engine.penance.model.profiles import Component, Loadout, Spend
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Command, Json, tagged

Cards = Annotated[tuple[str, ...], Meta(max_length=60)]
Question = Literal["react", "reroll", "lose"]
MOST_ABOVE = 8


class PickCasket(Command, frozen=True, tag="pick_casket"):
    faction: str
    frame: str | None = None


class PickDeck(Command, frozen=True, tag="pick_deck"):
    """One of the battle's pack's."""

    deck: str | None = None


class BringList(Command, frozen=True, tag="bring_list"):
    text: str | Json
    """Of a deck's file, or the same fields."""
    from_pack: bool = False
    """It may use the battle's homebrew pack."""


class Muster(Command, frozen=True, tag="muster"):
    """What those three become in the log. Clients cannot send it."""

    loadout: Loadout


class Deploy(Command, frozen=True, tag="deploy"):
    to: Cell
    facing: Direction | None = None


class Mulligan(Command, frozen=True, tag="mulligan"):
    redraw: bool


class Move(Command, frozen=True, tag="move"):
    to: Cell | None = None
    facing: Direction | None = None


class PlayCard(Command, frozen=True, tag="play"):
    card: str
    target: str | None = None
    component: Component | None = None
    spends: Annotated[tuple[Spend, ...], Meta(max_length=3)] | None = None
    to: Cell | None = None
    facing: Direction | None = None


class SpendTaint(Command, frozen=True, tag="spend"):
    spend: Spend
    target: str | None = None
    to: Cell | None = None
    facing: Direction | None = None


class EndTurn(Command, frozen=True, tag="end_turn"):
    pass


class React(Command, frozen=True, tag="react"):
    cards: Cards = ()
    ignore_pain: bool = False


class ForceReroll(Command, frozen=True, tag="reroll"):
    dice: Literal[0, 1, 2]


class LoseCards(Command, frozen=True, tag="lose"):
    from_hand: Cards = ()
    """The rest come off the draw pile."""


class Resurrect(Command, frozen=True, tag="resurrect"):
    rise: bool


class SetStanding(Command, frozen=True, tag="standing"):
    """With `ask` false, this seat is given that prompt's default answer without being asked."""

    question: Question | None = None
    ask: bool | None = False
    above: Annotated[int, Meta(ge=0, le=MOST_ABOVE)] = 0
    """If it is not 0, the seat is asked only about more damage than this, whatever `ask` says."""


COMMANDS = tagged(globals(), Command)
