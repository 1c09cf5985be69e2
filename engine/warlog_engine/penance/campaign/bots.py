"""A player for demonstrations. It reads the view, as any client could."""

from msgspec import convert

from warlog_engine.campaign.view import CampaignView
from warlog_engine.penance import catalogue
from warlog_engine.penance.campaign.book import Rules
from warlog_engine.vocabulary import Json


def suggest(view: CampaignView, entrant: int) -> Json | None:
    pilots = view.owned_by(entrant, "pilot")
    wanted = min(2, convert(view.settings.rules, Rules).pilots)
    if len(pilots) < wanted:
        book, turn = catalogue.catalogue(), len(view.sheets)
        faction = list(book.factions)[turn % len(book.factions)]
        return {
            "type": "enlist",
            "name": f"No. {turn + 1}",
            "faction": faction,
            "frame": "warden",
        }
    free, fought = [one.id for one in pilots if not one.match], len(view.matches)
    for match in view.matches.values():
        if match.status == "offered" and match.players[1] == entrant:
            return {
                "type": "accept",
                "match": match.number,
                "sheets": free[: len(match.parties[0])],
            }
    rival = entrant % len(view.entrants) + 1
    is_due = (
        fought % len(view.entrants) + 1 == entrant and len(view.owned_by(rival, "pilot")) >= wanted
    )
    if not is_due or any(match.is_under_way for match in view.matches.values()):
        return None
    grounds = next(deed for deed in view.deeds if deed.type == "challenge").blanks[0].choices
    ground = grounds[fought % len(grounds)][0]
    return {"type": "challenge", "ground": ground, "against": rival, "sheets": free[:1]}
