"""What a player may ask for."""

from typing import Literal

from warlog_engine.damn.profiles import Army, Facing
from warlog_engine.view import Cell
from warlog_engine.vocabulary import Command


class PickSquad(Command, frozen=True, tag="pick_squad"):
    squad: str


class Muster(Command, frozen=True, tag="muster"):
    """What `pick_squad` becomes in the log. Clients cannot send it."""

    army: Army

    @property
    def units(self) -> int:
        return len(self.army.units)


class Deploy(Command, frozen=True, tag="deploy"):
    unit: str
    to: Cell | None = None
    facing: Facing | None = None


class DeployRest(Command, frozen=True, tag="deploy_rest"):
    pass


class Activate(Command, frozen=True, tag="activate"):
    """Start a unit's turn, to see its start-of-turn dice before giving orders."""

    unit: str


class Turn(Command, frozen=True, tag="turn"):
    unit: str
    to: Cell | None = None
    facing: Facing | None = None
    action: Literal["attack", "wait"] | None = None
    target: str | None = None
    at: Cell | None = None


COMMANDS = (PickSquad, Muster, Deploy, DeployRest, Activate, Turn)
