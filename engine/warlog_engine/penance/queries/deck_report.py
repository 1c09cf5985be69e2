"""A deck as `warlog deck check` reports it, and as an editor holds it."""

from collections.abc import Mapping

import tomli_w
from msgspec import to_builtins

from warlog_engine.penance import decks, lists
from warlog_engine.penance.catalogue import Copies, loadouts
from warlog_engine.penance.model.profiles import Card, Loadout, Pack
from warlog_engine.penance.rules import cards
from warlog_engine.text.names import Index
from warlog_engine.text.strings import counted
from warlog_engine.vocabulary import Json, Refusal, accepted


def report(given: str | Json, pack: Pack | None) -> Json:
    """`lines` is the same in words."""
    (deck, found), known = decks.checked(given, pack), decks.cards_of(pack)
    name, copies = (deck.name, deck.cards) if deck else ("", {})
    lines = [
        *([f"{name}: a deck for the {loadouts()[deck.faction, deck.frame].name}."] if deck else []),
        *(f"{n:>5} × {known[id].name}. {cards.text(known[id])}" for id, n in copies.items()),
        *(fault.sentence for fault in found),
        f"Not legal: {counted(len(found), 'fault')}." if found else "Legal.",
    ]
    facts = {"legal": not found, "name": name, "cost": sum(copies.values()), "measure": "cards"}
    return facts | {"cards": copies, "faults": to_builtins(found), "lines": lines}


def _as_fields(loadout: Loadout, name: str) -> Json:
    about = {"name": name, "faction": loadout.faction.id, "frame": loadout.frame.id}
    return about | {"cards": {card.name: copies for card, copies in loadout.deck}}


def _lost(given: str | Json, known: Mapping[str, Card]) -> Copies:
    """An editor's cards from a pack that it no longer has. Its file keeps them."""
    held = given.get("cards") if isinstance(given, dict) else None
    index = Index("card", {id: (one.name, id) for id, one in known.items()})
    pairs = held.items() if isinstance(held, dict) else ()
    return {name: n for name, n in pairs if isinstance(n, int) and index.get(name) is None}


def draft(given: str | Json, pack: Pack | None) -> Json:
    """A deck as an editor holds it, legal or not, and the cards that it may take."""
    deck, found = decks.checked(given, pack)
    if deck is None and isinstance(given, dict):
        deck, _ = decks.checked(given | {"name": "Unnamed deck"}, pack)
    if deck is None:
        return accepted(Refusal.listing("illegal_list", "That deck cannot be opened.", found))
    known = decks.cards_of(pack)
    allowed = decks.allowance(deck.faction, deck.frame, known)
    fields = _as_fields(decks.built(deck, known), deck.name)
    broken = list(decks.faults(deck, known, ""))
    problems = {fault.problem for fault in broken}
    return {
        "fields": given if isinstance(given, dict) else fields,
        "text": tomli_w.dumps(fields | {"cards": fields["cards"] | _lost(given, known)}),
        "cost": sum(deck.cards.values()),
        "measure": "cards",
        "budget": loadouts()[deck.faction, deck.frame].size,
        "faults": [
            {"problem": fault.problem} for fault in (found if isinstance(given, dict) else broken)
        ],
        "unread": [fault.sentence for fault in found if fault.problem not in problems],
        "cards": [
            {"id": id, "name": known[id].name, "type": known[id].type}
            | {"text": cards.text(known[id]), "most": allowed.get(id, 0)}
            for id in allowed | deck.cards
        ],
    }


def example(name: str, pack: Pack | None) -> Json:
    ready, *_ = accepted(lists.read_caskets(name, pack))
    title = ready.name if ready.is_built else f"My {ready.name}"
    return {"text": tomli_w.dumps(_as_fields(ready, title))}
