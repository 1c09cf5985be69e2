"""What a player or the organiser may do with pilots, and the form for each."""

from warlog_engine.campaign.model import Move
from warlog_engine.campaign.view import Deed
from warlog_engine.forms import Blank
from warlog_engine.penance import catalogue
from warlog_engine.penance.campaign.book import Book
from warlog_engine.penance.campaign.sheets import EDITABLES
from warlog_engine.penance.model.profiles import Loadout

OF_A_VETERAN = (
    "grit",
    "missions",
    "injuries",
    "traumas",
    "mutations",
    "bosses_met",
    "bosses_beaten",
)


Typed = int | str | list[str] | dict[str, int] | None


class Piloting(Move, frozen=True, kw_only=True):
    faction: str
    frame: str
    loadout: Loadout | None = None
    """The server writes it out."""


class Enlist(Piloting, frozen=True, kw_only=True, tag="enlist"):
    name: str


class Veteran(Piloting, frozen=True, kw_only=True, tag="veteran"):
    senders = ("organiser",)
    name: str
    grit: Typed = None
    missions: Typed = None
    injuries: Typed = None
    traumas: Typed = None
    mutations: Typed = None
    bosses_met: Typed = None
    bosses_beaten: Typed = None


class Refit(Piloting, frozen=True, kw_only=True, tag="refit"):
    pilot: int


def deeds(book: Book) -> list[Deed]:
    known = catalogue.catalogue()
    casket = (
        Blank(
            "faction",
            "Faction",
            "choice",
            choices=tuple((id, one.name) for id, one in known.factions.items()),
        ),
        Blank(
            "frame",
            "Class",
            "choice",
            choices=tuple((id, one.name) for id, one in known.frames.items()),
        ),
    )
    name, match = Blank("name", "Name", "text"), Blank("match", "Match", "match")
    party = Blank("sheets", "Pilots", "sheets", of="pilot")
    grounds = tuple((id, one.name) for id, one in book.grounds.items())
    challenge = (
        Blank("ground", "Where", "choice", choices=grounds),
        Blank("against", "The other player", "entrant", is_optional=True),
        party,
    )
    past = (Blank(id, EDITABLES[id].label, "text", is_optional=True) for id in OF_A_VETERAN)
    veteran = (Blank("entrant", "Whose", "entrant"), name, *casket, *past)
    how = "Up to three pilots a side. Against a boss, the other player is your ally, or go alone."
    return [
        Deed("enlist", "Enlist a pilot", "A new pilot has Grit 3.", (name, *casket)),
        Deed("challenge", "Challenge", how, challenge),
        Deed("accept", "Accept", "In a duel, send as many pilots as they do.", (match, party)),
        Deed("decline", "Decline", "Or take your own challenge back.", (match,)),
        Deed(
            "refit",
            "Change a Casket",
            "The pilot's sheet stays.",
            (Blank("pilot", "Pilot", "sheet", of="pilot"), *casket),
        ),
        Deed(
            "veteran",
            "Enter a veteran",
            "Write an injury as: Crushed Spine 2.",
            veteran,
            "organiser",
        ),
    ]
