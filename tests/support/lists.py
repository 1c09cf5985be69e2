"""Random army lists that are legal."""

from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.lists import armies, checking
from warlog_engine.damn.model.profiles import SIZES


def _line(rng, unit):
    book = catalogue()
    line = {"unit": unit, "count": rng.choice([1, 1, 2, 3, 6])}
    if unit == "custom":
        line |= {stat: rng.randint(1, cap) for stat, cap in checking.CAPS.items()}
        line |= {"kind": rng.choice(list(checking.KINDS))}
        line |= {"domain": rng.choice(["land", "land", "sea", "air", "amphibious"])}
    for field, kind in (("gear", "gear"), ("perks", "perk"), ("abilities", "ability")):
        sold = [rule for rule in book.of_kind(kind) if book.pricing[rule].cost is not None]
        line[field] = rng.sample(sold, rng.choice([0, 0, 1, 2]))
    return line


def random_list(rng, size, wanted=()):
    """It starts with the `wanted` units, as far as they are legal together."""
    book = catalogue()
    themes = rng.choice([rng.sample(list(book.themes), 2), "roll", [rng.choice(list(book.themes))]])
    data = {"name": "Random", "size": size, "themes": themes, "units": []}
    cost = armies.checked(data).cost

    def keep(change):
        nonlocal cost
        if is_legal := not (report := armies.checked(data | change)).faults:
            data.update(change)
            cost = report.cost
        return is_legal

    for unit in ["infantry"] * 2 * ("tank" in wanted) + list(wanted):
        keep({"units": [*data["units"], {"unit": unit}]})
    for _ in range(30 + SIZES[size] // 15):
        if cost > SIZES[size] - 6:
            break
        line = _line(rng, rng.choice([*book.units, "custom", "custom", "special-forces"]))
        for plainer in ({}, {"count": 1}, {"count": 1, "gear": [], "abilities": []}):
            if keep({"units": [*data["units"], line | plainer]}):
                break
    if not data["units"]:
        keep({"units": [{"unit": "veterans"}]})
    keep({"trait": rng.choice(list(book.of_kind("trait")))})
    return data
