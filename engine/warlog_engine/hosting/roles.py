"""Who may act in a tournament or campaign, and the seat that each is logged under."""

from typing import Literal

ORGANISER, HOST_REFEREE = 0, 1000
"""An entrant's seat is their number. `view.REFEREE` is a battle's own referee, and not this one."""
OFFICIALS: dict[int, Literal["organiser", "referee"]] = {
    ORGANISER: "organiser",
    HOST_REFEREE: "referee",
}

Role = Literal["organiser", "referee", "entrant", "server"]
Link = int | Literal["referee", "sign_up"]
"""Whose it is: the organiser's or an entrant's seat, or one of the two that are shared."""


def official(seat: int) -> str:
    return "the organiser" if seat == ORGANISER else "the referee"
