"""The catalogue as `warlog catalog` gives it, and its ready-made lists."""

import msgspec

from warlog_engine.penance import decks
from warlog_engine.penance.catalogue import catalogue, loadouts
from warlog_engine.penance.model.profiles import Pack
from warlog_engine.penance.rules import cards
from warlog_engine.vocabulary import Json


def ready_lists() -> Json:
    return {"lists": [[" ".join(pick), one.name] for pick, one in loadouts().items()]}


def catalog(pack: Pack | None) -> Json:
    book = catalogue()
    return {
        "frames": [
            {
                "id": f.id,
                "name": f.name,
                "sp": f.sp,
                "half_sp_a_hex": f.step,
                "initiative": f.initiative,
            }
            for f in book.frames.values()
        ],
        "factions": [msgspec.structs.asdict(faction) for faction in book.factions.values()],
        "cards": [
            {"id": card.id, "name": card.name, "type": card.type, "text": cards.text(card)}
            for card in decks.cards_of(pack).values()
        ],
        "decks": [
            {
                "faction": faction,
                "frame": frame,
                "size": built.size,
                "list": ", ".join(f"{copies} {card.name}" for card, copies in built.deck),
                "cards": {card.id: copies for card, copies in built.deck},
            }
            for (faction, frame), built in loadouts().items()
        ],
        "maps": [{"id": name, "name": table.name} for name, table in book.maps.items()],
        "scenarios": [{"id": name, "name": one.name} for name, one in book.scenarios.items()],
    }
