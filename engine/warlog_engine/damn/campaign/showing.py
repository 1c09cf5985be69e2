"""A campaign's sheets as cards, its commands as forms, and what an organiser may correct."""

from collections.abc import Mapping, Sequence

from warlog_engine.campaign import corrections
from warlog_engine.campaign.context import sheets_of
from warlog_engine.campaign.corrections import Editable
from warlog_engine.campaign.model import MAX_ENTRANTS, Campaign, Sheet
from warlog_engine.campaign.view import Card, Cells
from warlog_engine.damn.campaign import region, roster, sheets
from warlog_engine.damn.campaign.sheets import ArmySheet, Book, IslandSheet, RegionSheet, UnitSheet
from warlog_engine.damn.catalogue import UNIT_GROUPS, catalogue
from warlog_engine.damn.lists import armies, checking
from warlog_engine.damn.model.profiles import STATS
from warlog_engine.forms import Field, Form, choice
from warlog_engine.text.strings import MAX_NAME
from warlog_engine.vocabulary import Json

_ARMY_FACTS = ("points", "supplies", "hunger", "has_acted")
EDITABLES: Mapping[type[Sheet], Mapping[str, Editable]] = {
    UnitSheet: {
        "name": corrections.text("Name", MAX_NAME),
        "xp": corrections.number("XP", 0, 9999),
        **{
            stat: corrections.number(stat.capitalize(), int(stat == "notoriety"), 30)
            for stat in STATS
        },
        "kills": corrections.number("Kills", 0, 9999),
        "battles": corrections.number("Battles", 0, 9999),
        "is_wounded": corrections.flag("Wounded"),
        "is_lost": corrections.flag("Lost"),
    },
    ArmySheet: {
        "name": corrections.text("Name", MAX_NAME),
        "points": corrections.number("Build Points", 0, 9999),
        "supplies": corrections.number("Supplies", 0, 9999),
        "hunger": corrections.number("Days hungry", 0, 99),
        "cohesion_lost": corrections.number("Cohesion lost", 0, sheets.MOST_COHESION_LOST),
        "victories": corrections.number("Victories", 0, 999),
        "has_acted": corrections.flag("Has acted today"),
    },
    IslandSheet: {"owner": corrections.number("Holder's number", 0, MAX_ENTRANTS)},
    RegionSheet: {"day": corrections.number("Day", 1, 99_999)},
}


def cards(state: Campaign, among: Sequence[Sheet]) -> list[Card]:
    by_owner = {army.owner: army for army in sheets_of(state, ArmySheet)}
    return [_card(state, sheet, by_owner.get(sheet.owner)) for sheet in among]


def _card(state: Campaign, sheet: Sheet, army: ArmySheet | None) -> Card:
    book: Book = state.book
    about = (sheet.id, sheet.kind, sheet.name, sheet.owner)
    if isinstance(sheet, UnitSheet) and army is not None:
        unfit = "wounded" * sheet.is_wounded or "the HQ" * sheet.is_hq
        absence = "lost" if sheet.is_lost else unfit
        cells = _of_unit(state, sheet, army, absence)
        facts: Json = {"xp": sheet.xp, **{stat: getattr(sheet, stat) for stat in STATS}}
        return Card(*about, cells, absence, sheet.is_lost, lent_to=sheet.lent_to, facts=facts)
    if isinstance(sheet, ArmySheet):
        facts = {name: getattr(sheet, name) for name in _ARMY_FACTS}
        return Card(*about, _of_army(state, sheet), is_gone=sheet.is_out, facts=facts)
    if isinstance(sheet, IslandSheet):
        near = [
            one.name for one in sheets_of(state, IslandSheet) if region.are_neighbours(one, sheet)
        ]
        hq = army.name if army and army.home == sheet.id else ""
        ground = book.battles[sheet.map].map.name
        cells = (("Ground", ground), ("HQ", hq), ("Next to", ", ".join(near)))
        facts = {"ground": sheet.ground, "has_hq": bool(hq)}
        return Card(*about, cells, place=sheet.place, facts=facts)
    today = sheets.region(state)
    island = state.sheets[today.goal_island].name if today.goal_island else ""
    to_win = ("Islands to win", book.rules.islands // 2 + 1)
    return Card(
        *about, (("Day", today.day), to_win, ("Goal", today.goal), ("Goal's island", island))
    )


def _type(unit: UnitSheet) -> str:
    words = (word for word in unit.profile.id.split("-") if not word.isdigit())
    return "HQ" if unit.profile.id == "hq" else " ".join(words).title()


def _of_unit(state: Campaign, unit: UnitSheet, army: ArmySheet, absence: str) -> Cells:
    book: Book = state.book
    profile = sheets.profile_of(unit, army)
    lent = f"lent to {state.entrants[unit.lent_to].name}" if unit.lent_to else "fit"
    return (
        ("Type", _type(unit)),
        *((stat.capitalize(), getattr(profile, stat)) for stat in STATS),
        ("BP", profile.cost),
        ("XP", unit.xp),
        ("Perks", ", ".join(book.perks[id].name for id in roster.perks_of(book, unit))),
        ("Kills", unit.kills),
        ("Battles", unit.battles),
        ("State", absence or lent),
    )


def _of_army(state: Campaign, army: ArmySheet) -> Cells:
    book: Book = state.book
    units = sheets.roster(state, army.owner)
    standings = (
        f"{state.entrants[int(other)].name} {value} ({sheets.attitude(value)})"
        for other, value in army.reputation.items()
    )
    return (
        ("Today", "out" if army.is_out else "has acted" if army.has_acted else "may act"),
        ("Islands", len(sheets_of(state, IslandSheet, army.owner))),
        ("Build Points", army.points),
        ("Supplies", army.supplies),
        ("Eats a day", sheets.rations(units)),
        ("Days hungry", army.hunger),
        ("Cohesion", sheets.cohesion_of(army, units)),
        ("Full cohesion", sheets.full_cohesion(army, units)),
        ("Victories", army.victories),
        ("Faction", book.factions[army.faction].name if army.faction else ""),
        ("Themes", ", ".join(theme.name for theme in army.themes)),
        ("Trait", book.traits[army.trait].name if army.trait else ""),
        ("Reputation", ", ".join(standings) or f"{sheets.FIRST_REPUTATION} with all"),
    )


def _amount(name: str, label: str, most: int = 9999, least: int = 0) -> Field:
    return Field(name, label, "number", least=least, most=most, is_optional=True)


def _gear() -> tuple[tuple[str, str], ...]:
    book = catalogue()
    return tuple(
        (id, f"{book.abilities[id].name}, {book.pricing[id].cost} BP")
        for id in checking.for_sale("gear")
    )


def deeds(book: Book) -> list[Form]:
    budget, entries = book.rules.budget, catalogue().units.items()
    for_hire = {
        id: f"{e.profile.name}, {e.profile.cost} BP" for id, e in entries if e.group in UNIT_GROUPS
    }
    newcomer = (
        choice("unit", "Unit", for_hire),
        Field("name", "Its own name", "text", is_optional=True),
        Field("gear", "Gear", "text", choices=_gear(), is_optional=True),
    )
    ready = tuple(
        (id, f"{one.name}, {one.cost} BP")
        for id, one in armies.examples().items()
        if one.cost <= budget and not one.rolled_themes
    )
    unit, other = Field("unit", "Unit", "sheet", of="unit"), Field("other", "Player", "entrant")
    match = Field("match", "Match", "match")
    party = Field(
        "sheets",
        "Units (with none, all that the budget allows)",
        "sheets",
        of="unit",
        is_optional=True,
    )
    attack = (
        choice("ground", "Island", {one.ground: one.name for one in region.islands(book)}),
        Field(
            "against",
            "For a free island, a rival (or fight its beasts)",
            "entrant",
            is_optional=True,
        ),
        party,
    )
    perks = choice("perk", "Perk", {id: one.name for id, one in book.perks.items()})
    traits = choice("trait", "Trait", {id: one.name for id, one in book.traits.items()})
    ways = {False: "The day's action", True: f"A gift of {book.rules.gift} BP"}
    pay = choice("pay", "How", ways, default=False)
    past = (
        *(
            _amount(name, label)
            for name, label in (("xp", "XP"), ("kills", "Kills"), ("battles", "Battles"))
        ),
        *(_amount(stat, stat.capitalize(), 30, int(stat == "notoriety")) for stat in STATS),
        Field("perks", "Perks", "text", choices=perks.choices, is_optional=True),
    )
    island = Field("island", "Its island", "sheet", of="island", is_optional=True)
    return [
        Form(
            "muster",
            "Muster an army",
            f"Once, from a list of up to {budget} BP.",
            (Field("list", "Army list", "file", choices=ready),),
        ),
        Form(
            "challenge",
            "Attack an island",
            "The day's action. It must be next to one of yours or an ally's.",
            attack,
        ),
        Form("accept", "Accept", "On your home island, your HQ fights too.", (match, party)),
        Form(
            "decline",
            "Decline",
            "An island that you hold is then yielded. Or take your own challenge back.",
            (match,),
        ),
        Form(
            "rest",
            "Rest and resupply",
            "The day's action: full cohesion, the wounded back, and a day's supplies.",
        ),
        Form(
            "rally",
            "Rally",
            "Once after a battle: 1 cohesion for each success on your leader's Notoriety.",
        ),
        Form(
            "recruit",
            "Recruit",
            "For its cost in Build Points.",
            (*newcomer, _amount("count", "How many", 20, 1)),
            spends=("Build Points",),
        ),
        Form(
            "level",
            "Level up",
            f"{roster.LEVEL_XP} XP for +1.",
            (unit, choice("stat", "Stat", {s: s.capitalize() for s in STATS})),
            spends=("XP",),
        ),
        Form(
            "perk", "Gain a perk", f"It costs {roster.PERK_XP} XP.", (unit, perks), spends=("XP",)
        ),
        Form("trait", "Earn a trait", "Once, with a victory and cohesion 10.", (traits,)),
        Form(
            "diplomacy",
            "Diplomacy",
            "Reputation rises by 1. At 8 you are allies.",
            (other, pay),
            spends=("Build Points",),
        ),
        Form(
            "sabotage",
            "Sabotage",
            "The day's action: destroy supplies, for 2 reputation.",
            (other,),
        ),
        Form(
            "give",
            "Share with an ally",
            "",
            (other, _amount("supplies", "Supplies"), _amount("points", "Build Points")),
            spends=("Supplies", "Build Points"),
        ),
        Form(
            "lend",
            "Lend a unit to an ally",
            "With no player, it is recalled.",
            (unit, Field("other", "Player", "entrant", is_optional=True)),
        ),
        Form("dismiss", "Dismiss a unit", "It eats no more, and is gone for good.", (unit,)),
        Form(
            "veteran",
            "Enter a veteran",
            "It costs nothing.",
            (Field("entrant", "Whose", "entrant"), *newcomer, *past),
            "organiser",
        ),
        Form(
            "end_day",
            "End the day",
            "It ends by itself once all have acted and no match is under way.",
            (),
            "organiser",
        ),
        Form(
            "goal",
            "Set the goal",
            "With an island, any win there but one on points meets it.",
            (Field("text", "Goal", "text"), island),
            "organiser",
        ),
        Form(
            "goal_met",
            "Award the goal",
            "That wins the campaign.",
            (Field("winner", "To", "entrant"),),
            "organiser",
        ),
    ]
