"""Who may attack which island, and with what."""

from msgspec import convert
from msgspec.structs import replace

from warlog_engine.campaign.context import Context
from warlog_engine.campaign.rules import Fielded, Gauntlet, Party
from warlog_engine.campaign.view import Match
from warlog_engine.damn.campaign import days, region, relations, sheets
from warlog_engine.damn.campaign.sheets import (
    ALLIED_FROM,
    HOSTILE_UP_TO,
    ArmySheet,
    Book,
    IslandSheet,
    UnitSheet,
)
from warlog_engine.damn.lists import checking
from warlog_engine.damn.lists.expansion import tags_in_faction
from warlog_engine.damn.model.abilities import Ability, Bonus
from warlog_engine.damn.model.profiles import Army, Line, Profile
from warlog_engine.damn.rules import mustering
from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Refused, accepted, plain

FOR_AN_ATTACK, FOR_HELP = -2, 1
_HUNGRY = {
    "hungry": Ability("Hungry", "It moves half as far.", "rule", bonuses=(Bonus({"half_move": 1}),))
}


def island_at(context: Context, ground: str) -> IslandSheet:
    every = {one.ground: one for one in context.all(IslandSheet)}
    if ground not in every:
        raise Refused(
            "unknown_ground", f"There is no island {quoted(ground)}; try {', '.join(every)}."
        )
    return every[ground]


def allow(
    context: Context, entrant: int, ground: str, against: int | None, party: Party
) -> Gauntlet:
    army, island = region.army(context, entrant), island_at(context, ground)
    days.check_action(army)
    context.free(IslandSheet, island.id)
    if island.owner == entrant:
        raise Refused("bad_target", f"You already hold {island.name}.")
    if not any(
        one.owner
        and (
            one.owner == entrant
            or (one.owner != island.owner and army.standing_with(one.owner) >= ALLIED_FROM)
        )
        and region.are_neighbours(one, island)
        for one in context.all(IslandSheet)
    ):
        raise Refused("too_far", f"{island.name} is not next to an island of yours or an ally's.")
    if island.owner and against not in (None, island.owner):
        raise Refused(
            "bad_target", f"{island.name} is held by {context.state.entrants[island.owner].name}."
        )
    if len(context.all(ArmySheet)) < 2:
        raise Refused("too_few", "Battles begin once two armies have mustered.")
    foe = island.owner or against
    is_hostile = (
        foe is not None and region.army(context, foe).standing_with(entrant) <= HOSTILE_UP_TO
    )
    chosen = _party(context, army, island, 0, foe, party)
    is_binding = is_hostile and _can_answer(context, foe, island, entrant)
    return Gauntlet(island.name, foe, chosen, (island.id,), is_binding)


def _can_answer(context: Context, foe: int | None, island: IslandSheet, attacker: int) -> bool:
    try:
        return bool(foe and _party(context, region.army(context, foe), island, 1, attacker, ()))
    except Refused:
        return False


def answer(context: Context, ground: str, match: Match, party: Party) -> Party:
    attacker, defender = (region.army(context, one) for one in match.players)
    return _party(context, defender, island_at(context, ground), 1, attacker.owner, party)


def _absence(
    context: Context,
    army: ArmySheet,
    unit: UnitSheet,
    island: IslandSheet,
    seat: int,
    foe: int | None,
) -> str:
    book: Book = context.state.book
    is_borrowed = unit.lent_to == army.owner and army.standing_with(unit.owner) >= ALLIED_FROM
    lender = sheets.army_of(context.state, unit.owner)
    if not (is_borrowed or unit.owner == army.owner) or lender is None or lender.is_out:
        return "is not yours"
    if unit.owner == foe:
        return "will not fight its own army"
    if unit.is_lost or unit.is_wounded:
        return "is lost" if unit.is_lost else "is wounded"
    if unit.is_hq and island.id != army.home:
        return "fights only on its home island"
    alone = Army(unit.name[:40], (Line(unit.profile),))
    return (
        "has nowhere to stand there"
        if mustering.check_room(book.battles[island.map], seat, alone)
        else ""
    )


def _party(
    context: Context, army: ArmySheet, island: IslandSheet, seat: int, foe: int | None, party: Party
) -> Party:
    """With none named, as many as the budget allows, in the order of the roster."""
    book: Book = context.state.book
    hq = [one for one in context.all(UnitSheet, army.owner) if one.is_hq and island.id == army.home]
    units = [unit for id in party if (unit := context.free(UnitSheet, id)) not in hq]
    for unit in units:
        if absence := _absence(context, army, unit, island, seat, foe):
            raise Refused("absent", f"{unit.name} {absence}.")
    cost = sum(unit.profile.cost for unit in units)
    candidates = [one for one in context.all(UnitSheet) if army.owner in (one.owner, one.lent_to)]
    for unit in () if party else candidates:
        is_free = not (unit.is_hq or unit.id in context.state.engaged) and unit.lent_to in (
            0,
            army.owner,
        )
        if (
            is_free
            and cost + unit.profile.cost <= book.rules.budget
            and not _absence(context, army, unit, island, seat, foe)
        ):
            units.append(unit)
            cost += unit.profile.cost
    while problem := checking.crew_fault([Line(unit.profile) for unit in units]):
        if party:
            raise Refused("illegal_list", problem)
        units.remove(next(unit for unit in reversed(units) if unit.has("crewed")))
    if cost > book.rules.budget:
        raise Refused("over_budget", f"Those cost {cost} BP; a battle allows {book.rules.budget}.")
    if not (units or hq):
        raise Refused("too_few", f"{army.name} has no unit that is fit and free to fight there.")
    return tuple(unit.id for unit in (*units, *hq))


def _army(context: Context, entrant: int, party: Party) -> Army:
    book: Book = context.state.book
    army, notes, lines = region.army(context, entrant), context.state.notes, []
    known = {army.trait: book.traits[army.trait]} if army.trait else {}
    shared = list(known)
    for unit in (context.get(UnitSheet, id) for id in party):
        own = sheets.army_of(context.state, unit.owner) or army
        learned = {id: one for perk in unit.perks for id, one in book.perks[perk].abilities.items()}
        learned |= _HUNGRY if own.hunger else {}
        known |= learned
        profile = sheets.profile_of(unit, own)
        if own.faction and (tag := book.factions[own.faction].tag) not in profile.tags:
            profile = replace(profile, tags=tags_in_faction(profile, tag))
        abilities = tuple(dict.fromkeys((*profile.abilities, *learned, *shared)))
        # The HQ is outside the budget, and so scores nothing either.
        lines.append(
            Line(replace(profile, abilities=abilities, cost=profile.cost * (not unit.is_hq)))
        )
    summons = {
        key.removeprefix("summons/"): convert(value, Profile)
        for key, value in notes.items()
        if key.startswith("summons/")
    }
    for profile in (*(line.profile for line in lines), *summons.values()):
        known |= {
            id: convert(notes[f"ability/{id}"], Ability)
            for id in profile.abilities
            if id not in known
        }
    return Army(
        army.name,
        tuple(lines),
        known,
        summons,
        army.themes,
        bond=army.bond,
        cohesion_lost=army.cohesion_lost,
    )


def field(context: Context, ground: str, match: Match) -> Fielded:
    book: Book = context.state.book
    armies = [_army(context, *pair) for pair in zip(match.players, match.parties, strict=True)]
    setup = replace(
        book.battles[island_at(context, ground).map], armies=(*armies, book.garrison)[:2]
    )
    accepted(mustering.check_army(setup, 0, armies[0]))
    return Fielded(plain(setup), (0, 1))


def challenged(context: Context, ground: str, match: Match) -> None:
    days.use_action(context, region.army(context, match.players[0]), match.number)


def opened(context: Context, ground: str, match: Match) -> None:
    if len(match.players) > 1:
        _offend(context, match)
    for entrant, party in zip(match.players, match.parties, strict=True):
        for ally in sorted({context.get(UnitSheet, id).owner for id in party} - {entrant}):
            relations.shift(
                context, entrant, ally, FOR_HELP, f"fighting together at {match.ground}"
            )


def _offend(context: Context, match: Match) -> None:
    attacker, defender = match.players
    standing = region.army(context, defender).standing_with(attacker)
    if standing >= ALLIED_FROM:
        relations.shift(
            context, attacker, defender, HOSTILE_UP_TO - standing, f"betrayal at {match.ground}"
        )
    else:
        relations.shift(context, attacker, defender, FOR_AN_ATTACK, f"the attack on {match.ground}")


def declined(context: Context, ground: str, match: Match) -> None:
    island, (attacker, defender) = island_at(context, ground), match.players
    armies = [sheets.army_of(context.state, one) for one in match.players]
    if island.owner != defender or not all(army and not army.is_out for army in armies):
        withdrawn(context, match)
        return
    if region.army(context, defender).home == island.id:
        raise Refused("not_allowed", "An army must fight for its home island.")
    if sheets.region(context.state).goal_island == island.id:
        raise Refused("not_allowed", "An army must fight for the island of the campaign's goal.")
    _offend(context, match)
    region.hand_over(context, island, attacker, "Yielded to")


def withdrawn(context: Context, match: Match) -> None:
    army = sheets.army_of(context.state, match.players[0])
    if army and army.challenge == match.number:
        context.change(army, "", has_acted=False)
    if fixture := context.state.fixtures.get(match.number):
        for before, after in reversed(fixture.changes):
            if isinstance(before, ArmySheet) and isinstance(after, ArmySheet):
                relations.undo(context, before, after, f"match {match.number} is off")
