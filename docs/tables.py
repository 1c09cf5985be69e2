"""Rewrites the tables of the DAMN! pages from its data. Each stands between two comments."""

import re
from pathlib import Path

from warlog_engine.damn.catalogue import UNIT_GROUPS
from warlog_engine.damn.lists.armies import describe
from warlog_engine.damn.model.profiles import STATS, Army
from warlog_engine.damn.model.terrain import GROUNDS
from warlog_engine.damn.queries.listing import listing
from warlog_engine.damn.scenarios import library
from warlog_engine.damn.setup.islands import TABLES


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def unit_row(unit):
    notes = [
        *([f"{unit['area']}×{unit['area']} area"] if unit["area"] else []),
        *([unit["domain"]] if unit["domain"] != "land" else []),
        *([f"M {unit['land_movement']} on land"] if unit["land_movement"] else []),
        *(tag for tag in unit["tags"] if tag not in ("people", "named")),
    ]
    parts = [f"**{one['name']}**: {one['text']}" for one in unit["abilities"] + unit["gear"]]
    size = "×".join(map(str, unit["size"]))
    numbers = [*(unit[stat] for stat in STATS), unit["cost"], size, unit["range"] or "melee"]
    return [unit["name"], *numbers, ", ".join(notes), "<br>".join(parts)]


def tables():
    book = listing()

    def columns(section, **heads):
        return table(list(heads.values()), [[row[name] for name in heads] for row in book[section]])

    heads = ["Unit", "D", "A", "M", "N", "BP", "Size", "Range", "It is", "Abilities"]
    found = {
        group: table(heads, [unit_row(unit) for unit in book["units"] if unit["group"] == group])
        for group in UNIT_GROUPS
    }
    for section in ("gear", "perks", "abilities"):
        found[section] = columns(section, name="Name", cost="BP", **{"for": "For"}, text="Effect")
    sizes = [
        [one["name"], one["cost"], "×".join(map(str, TABLES[one["id"]]))] for one in book["sizes"]
    ]
    return found | {
        "sizes": table(["Size", "BP", "Table"], sizes),
        "terrain": table(
            ["Mark", "Terrain", "Effect"], [[f"`{s}`", g.name, g.text] for s, g in GROUNDS.items()]
        ),
        "traits": columns("traits", name="Trait", text="Effect"),
        "rules": columns("rules", name="Rule", option="Option", text="Effect"),
        "factions": columns(
            "factions", name="Faction", leader="Leader", makes="Makes its people and beasts"
        ),
        "themes": columns(
            "themes",
            roll="5d6",
            name="Theme",
            **dict(zip(STATS, "DAMN", strict=True)),
            makes="Makes its units",
            clashes="Clashes with",
        ),
    }


def special_rules(scenario):
    return [
        f"- **{one.name}**{' (secret)' * getattr(one, 'secret', False)}. {one.text}"
        + f" **House:** {one.house}" * bool(one.house)
        for one in (*scenario.rules, *scenario.traps)
        if one.text
    ]


def scenario_section(id):
    one = library.shipped(id)
    forces = [(role.name, role.units, role.objective) for role in one.roles]
    forces += [("Neutral", one.neutrals, "")] * bool(one.neutrals)
    rows = [[name, describe(Army(name, units)), aim] for name, units, aim in forces]
    facts = f"`{id}`: {len(one.map[0])}×{len(one.map)}, {one.rounds} rounds. {one.text}"
    roles = table(["Role", "Forces", "Objective"], rows)
    return "\n\n".join([f"### {one.name}", facts, roles, "\n".join(special_rules(one))])


def scenario_tables():
    extras = [library.shipped(id, "extras") for id in ("events", "secrets", "tokens")]
    return {
        "extras": "\n".join(line for one in extras for line in special_rules(one)),
        "scenarios": "\n\n".join(map(scenario_section, library.texts())),
    }


PAGES = {
    Path(__file__).with_name("damn.md"): tables,
    Path(__file__).with_name("scenarios.md"): scenario_tables,
}


def rewritten(page):
    made = PAGES[page]()
    text = re.sub(
        r"(?s)<!-- table (\w+) -->.*?<!-- end -->",
        lambda match: f"<!-- table {match[1]} -->\n{made.pop(match[1])}\n<!-- end -->",
        page.read_text("utf-8"),
    )
    if made:
        raise LookupError(f"The page has no place for: {', '.join(made)}")
    return text


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(rewritten(page), "utf-8")
