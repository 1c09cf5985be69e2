"""The quick battle and the tutorial, with their decks written out."""

from warlog_engine.files.datafiles import load
from warlog_engine.penance.catalogue import catalogue
from warlog_engine.vocabulary import Json, plain


def guides() -> Json:
    found = load("warlog_engine.penance", "guides")
    cards = {id: plain(card) for id, card in catalogue().cards.items()}
    cards |= {card["id"]: card for card in found.pop("cards")}
    for guide in found.values():
        for slot in guide["setup"]["slots"]:
            deck = slot["loadout"]["deck"]
            slot["loadout"]["deck"] = [[cards[id], copies] for id, copies in deck.items()]
    return found
