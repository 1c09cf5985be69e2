"""The rules for people to read: `data/reference.toml`, and an entry for all that is catalogued."""

from functools import cache

from warlog_engine.penance.catalogue import catalogue, loadouts
from warlog_engine.penance.model.profiles import Card, EffectKind, Frame, Loadout
from warlog_engine.penance.rules import cards
from warlog_engine.penance.rules.stats import sp_text
from warlog_engine.penance.rules.terrain import GROUNDS
from warlog_engine.reference import Entry, Reference, Stat, read
from warlog_engine.text.strings import listed

_OF_TYPES = {"attack": "attack", "move": "moving", "reactive": "reaction", "support": "cards"}
_OF_EFFECTS: dict[EffectKind, str] = {
    "boost": "boost",
    "cleanse": "taint",
    "draw": "cards",
    "guard": "defense",
    "heal": "health",
    "immobilise": "immobilised",
    "peek": "secrets",
    "pulse": "taint",
    "stun": "stunned",
    "taint": "taint",
    "taint_self": "taint",
    "vent": "heat",
}
_OF_GROUNDS = {
    "forest": "heavy_cover",
    "ruins": "heavy_cover",
    "water": "heat",
    "wall": "sight",
    "smoke": "obscured",
    "tainted": "taint",
}


@cache
def reference() -> Reference:
    book = catalogue()
    terrain = [
        Entry(
            one.id,
            one.name,
            one.text,
            stats=(Stat("Map symbol", mark),),
            see=(_OF_GROUNDS.get(one.id, "moving"),),
        )
        for mark, one in GROUNDS.items()
    ]
    made = {
        "classes": [_class(frame) for frame in book.frames.values()],
        "terrain": terrain,
        "card-list": [_card(card) for card in book.cards.values()],
        "decks": [_deck(loadout) for loadout in loadouts().values()],
    }
    return read("warlog_engine.penance", made)


def _class(frame: Frame) -> Entry:
    sizes = sorted({one.size for one in loadouts().values() if one.frame == frame})
    stats = (
        Stat("Each turn", f"{frame.sp} SP", "sp"),
        Stat("Each hex", sp_text(frame.step), "moving"),
        Stat("Initiative", f"{frame.initiative:+}".replace("-", "−"), "round"),
        Stat("Cards", " or ".join(map(str, sizes)), "health"),
    )
    return Entry(f"class-{frame.id}", frame.name, stats=stats)


def _card(card: Card) -> Entry:
    see = [
        _OF_TYPES[card.type],
        *(_OF_EFFECTS[effect.do] for effect in card.effects),
        *["sp"] * (card.cost > 0),
        *["heat"] * (card.heat > 0),
        *["components"] * (card.slot is not None),
    ]
    stats = (Stat("Type", card.type),)
    return Entry(card.id, card.name, cards.text(card), stats=stats, see=tuple(dict.fromkeys(see)))


def _deck(loadout: Loadout) -> Entry:
    faction, frame = loadout.faction.id, loadout.frame.id
    text = f"Its deck has {listed(f'{copies} {card.name}' for card, copies in loadout.deck)}."
    see = (faction, f"class-{frame}", *loadout.cards)
    stats = (Stat("Cards", str(loadout.size), "health"),)
    return Entry(f"{faction}-{frame}", loadout.name, text, stats=stats, see=see)
