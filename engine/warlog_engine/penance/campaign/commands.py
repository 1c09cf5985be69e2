"""What a player or the organiser may do with pilots, and the form for each."""

from typing import Annotated, get_args

from warlog_engine.campaign.model import Move
from warlog_engine.forms import Field, Form, choice
from warlog_engine.penance import catalogue
from warlog_engine.penance.campaign.book import Book
from warlog_engine.penance.campaign.sheets import EDITABLES
from warlog_engine.penance.model.profiles import Loadout, Mutation
from warlog_engine.penance.rules import stats
from warlog_engine.penance.words import named
from warlog_engine.text.marks import label

Typed = int | str | list[str] | dict[str, int] | None


class Piloting(Move, frozen=True, kw_only=True):
    faction: str
    frame: str
    loadout: Loadout | None = None
    """The server writes it out."""


class Enlist(Piloting, frozen=True, kw_only=True, tag="enlist"):
    name: Annotated[str, label()]


class Veteran(Piloting, frozen=True, kw_only=True, tag="veteran"):
    senders = ("organiser",)
    name: Annotated[str, label()]
    grit: Typed = None
    missions: Typed = None
    injuries: Typed = None
    traumas: Typed = None
    mutations: Typed = None
    bosses_met: Typed = None
    bosses_beaten: Typed = None


class Refit(Piloting, frozen=True, kw_only=True, tag="refit"):
    pilot: int


OF_A_VETERAN = [id for id in Veteran.__struct_fields__ if id in EDITABLES and id != "name"]


def deeds(book: Book) -> list[Form]:
    known = catalogue.catalogue()
    casket = (
        choice("faction", "Faction", {id: one.name for id, one in known.factions.items()}),
        choice("frame", "Class", {id: one.name for id, one in known.frames.items()}),
    )
    name, match = Field("name", "Name", "text"), Field("match", "Match", "match")
    party = Field("sheets", "Pilots", "sheets", of="pilot")
    challenge = (
        choice("ground", "Where", {id: one.name for id, one in book.grounds.items()}),
        Field("against", "The other player", "entrant", is_optional=True),
        party,
    )
    ids = {"traumas": stats.TRAUMA, "mutations": get_args(Mutation)}
    among = {id: tuple((named(one), named(one)) for one in ids.get(id, ())) for id in OF_A_VETERAN}
    past = (
        Field(id, EDITABLES[id].label, "text", choices=choices, is_optional=True)
        for id, choices in among.items()
    )
    veteran = (Field("entrant", "Whose", "entrant"), name, *casket, *past)
    how = "Up to three pilots a side. Against a boss, the other player is your ally, or go alone."
    return [
        Form("enlist", "Enlist a pilot", "A new pilot has Grit 3.", (name, *casket)),
        Form("challenge", "Challenge", how, challenge),
        Form("accept", "Accept", "In a duel, send as many pilots as they do.", (match, party)),
        Form("decline", "Decline", "Or take your own challenge back.", (match,)),
        Form(
            "refit",
            "Change a Casket",
            "The pilot's sheet stays.",
            (Field("pilot", "Pilot", "sheet", of="pilot"), *casket),
        ),
        Form(
            "veteran",
            "Enter a veteran",
            "Write an injury as: Crushed Spine 2.",
            veteran,
            "organiser",
        ),
    ]
