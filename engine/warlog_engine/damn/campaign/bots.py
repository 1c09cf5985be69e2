"""A general for demonstrations. It reads the view, as any client could."""

from warlog_engine.campaign.view import CampaignView
from warlog_engine.damn.campaign.roster import HIGHEST_STAT, LEVEL_XP
from warlog_engine.damn.catalogue import catalogue
from warlog_engine.grids import hexes
from warlog_engine.vocabulary import Json

_LISTS = ("line-company", "outriders")
_RECRUIT = "veterans"


def suggest(view: CampaignView, entrant: int) -> Json | None:
    if not (own := view.owned_by(entrant, "army")):
        if any(card.kind == "army" and card.owner == entrant for card in view.sheets.values()):
            return None
        ready = [id for id, _ in view.deeds[0].blanks[0].choices]
        return {
            "type": "muster",
            "list": wanted if (wanted := _LISTS[entrant % 2]) in ready else ready[0],
        }
    army, units = own[0], view.owned_by(entrant, "unit")
    fit = [unit for unit in units if not (unit.absence or unit.match)]
    under_way = [match for match in view.matches.values() if match.is_under_way]
    for match in under_way:
        if match.status == "offered" and match.players[1] == entrant:
            is_home = any(
                card.name == match.ground and card.facts["has_hq"]
                for card in view.owned_by(entrant, "island")
            )
            return {"type": "accept" if fit or is_home else "decline", "match": match.number}
    if under_way or sum(card.kind == "army" for card in view.sheets.values()) < len(view.entrants):
        return None
    for unit in fit:
        if unit.facts["xp"] >= LEVEL_XP and unit.facts["damage"] < HIGHEST_STAT:
            return {"type": "level", "unit": unit.id, "stat": "damage"}
    if army.facts["points"] >= catalogue().units[_RECRUIT].profile.cost and len(units) < 30:
        return {"type": "recruit", "unit": _RECRUIT}
    if army.facts["has_acted"]:
        return None
    if 3 * len(fit) < 2 * (len(units) - 1) or not fit or army.facts["hunger"]:
        return {"type": "rest"}
    return _attack(view, entrant)


def _attack(view: CampaignView, entrant: int) -> Json:
    held = [card.place for card in view.owned_by(entrant, "island") if card.place]
    near = [
        card
        for card in view.sheets.values()
        if card.place
        and card.owner != entrant
        and any(hexes.distance(card.place, p) == 1 for p in held)
    ]
    if not near:
        return {"type": "rest"}
    island = min(near, key=lambda card: (card.facts["has_hq"], not card.owner))
    # With no rival fit to fight for a free island, its beasts will do.
    fit = [
        c for c in view.sheets.values() if c.kind == "unit" and c.owner != entrant and not c.absence
    ]
    standing = [card.owner for card in fit if view.owned_by(card.owner, "army")]
    against = island.owner or next(iter(standing), None)
    return {"type": "challenge", "ground": island.facts["ground"], "against": against}
