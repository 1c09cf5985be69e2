"""The example packs, and random ones that use every word of each game's vocabulary."""

from typing import get_args

from tests.support.processes import ROOT
from warlog_engine.damn.catalogue import catalogue
from warlog_engine.damn.model import abilities
from warlog_engine.damn.packs import reading
from warlog_engine.penance import packs as penance_packs
from warlog_engine.penance.model.profiles import CardType, EffectKind

MARSH_FILE = ROOT / "docs" / "examples" / "marsh-pack.toml"
ASH_FILE = ROOT / "docs" / "examples" / "ash-pack.toml"
MARSH, ASH = MARSH_FILE.read_text("utf-8"), ASH_FILE.read_text("utf-8")
EXAMPLES = {"damn": MARSH, "penance": ASH}

_TESTS = (
    *("is high", "foe low", "is hurt", "foe vehicle or is airborne", "in forest", "near 2 rough"),
    *("by 3", "by 6 high", "enemy-within 4", "fields 2 soldier", "beyond 3", "within 3", "round 2"),
    *("weapon fire", "melee", "ranged", "with-it", "own-weapon", "direct", "flanking", "moved"),
    *("charging", "running", "escaping", "can-land", "hidden", "concealed", "covered", "dark"),
    *("outranks", "foe-marked", "unused", "fresh", "cohesive", "shaken", "is manned", "is chief"),
)
_STATS = get_args(abilities.Stat)
_ANYWHERE = ("harm", "heal", "mark", "afflict", "resist", "slay", "push", "reveal", "revive")
_PARTS = [
    *[("bonus", ""), ("weapon", "")] * 3,
    *(("action", do) for do in (*_ANYWHERE, "summon", "zone", "hide", "leap", "control", "fly")),
    *(("trigger", do) for do in (*_ANYWHERE, "attack", "attack", "harm", "slay")),
]
_SUMMONED = {"name": "Imp", "stats": "2D/0A/2M/1N"}


def _when(rng):
    return [rng.choice(["", "not "]) + rng.choice(_TESTS) for _ in range(rng.random() < 0.25)]


def _who(rng):
    side = rng.choice(["self", "self", "target", "target", "own", "allies", "enemies", "all"])
    if side in ("self", "target"):
        return {"side": side}
    who = {
        "side": side,
        "others": rng.random() < 0.3,
        "when": _when(rng),
        "most": rng.choice([0, 2]),
    }
    of = rng.choice(["self", "self", "aim", "path"])
    return who | ({"within": rng.choice([0, 2, 6, 12]), "of": of} if rng.random() < 0.8 else {})


def _gives(rng):
    stats = rng.sample(_STATS, rng.randint(1, 2))
    return {stat: rng.choice([1, 1, 1, 2, 3, -2, 6, -6]) for stat in stats}


def _effect(rng, depth=0):
    def inner():
        return [_effect(rng, depth + 1)] if depth < 2 else []

    n = rng.randint(1, 6)
    kinds = {
        "harm": lambda: {"dice": 2 * n, "friends_in_full": n > 3, "worse_armor": n == 1},
        "heal": lambda: {"dice": n - 1, "points": 1, "cures": n > 3},
        "mark": lambda: {"gives": _gives(rng), "turns": n % 3, "when": _when(rng)},
        "afflict": lambda: {"condition": rng.choice(get_args(abilities.Condition)), "turns": n},
        "resist": lambda: {"stat": rng.choice(["armor", "notoriety"]), "otherwise": inner()},
        "chance": lambda: {"need": 2, "then": inner()},
        "push": lambda: {"inches": rng.choice([-12, -2, 1, 12])},
        "summon": lambda: {"unit": "Imp", "count": n % 4, "then": inner() * (n > 3)},
        "hide": lambda: {"for_a_round": n > 3},
        "reveal": lambda: {"within": 2 * n},
        "zone": lambda: (
            {"radius": n, "rounds": n % 3, "gives": _gives(rng), "dice": n % 2, "smoke": n == 2}
            | {"affects": rng.choice(["allies", "enemies"])}
        ),
        "fly": lambda: {"airborne": n == 1},
        **dict.fromkeys(("unmark", "slay", "leap", "control", "revive", "attack", "board"), dict),
    }
    do = rng.choice(list(kinds))
    return {"do": do, **kinds[do]()} | ({"who": _who(rng)} if rng.random() < 0.25 else {})


def _action(rng):
    aim = rng.choice(["none", "none", "enemy", "ally", "fallen", "area", "place"])
    action = {"aim": aim, "range": rng.choice([0, 3, 12]), "who": _who(rng), "on": _when(rng)}
    effects = [_effect(rng) for _ in range(rng.randint(1, 2))]
    usual = {
        "area": {"area": 3, "who": {"side": "all", "of": "aim", "within": 0}},
        "place": {"who": {}, "effects": [{"do": "leap"}, *effects]},
        "fallen": {"who": {"side": "target"}, "effects": [{"do": "revive"}, *effects]},
    }
    return action | {"effects": effects} | usual.get(aim, {})


def _trigger(rng):
    trigger = {"on": rng.choice(get_args(abilities.Hook)), "who": _who(rng), "when": _when(rng)}
    trigger |= {"of": _who(rng)} if rng.random() < 0.3 else {"while_hidden": rng.random() < 0.2}
    return trigger | {"effects": [_effect(rng) for _ in range(rng.randint(1, 2))]}


def _ability(rng, part):
    fields = {"text": "Random.", "uses": rng.choice([0, 1, 3])}
    if part == "bonus":
        reach = rng.choice(
            [{}, {}, {"to": {"side": _who(rng)["side"], "within": 6}}, {"per": _who(rng)}]
        )
        return fields | {"bonuses": [{"gives": _gives(rng), "when": _when(rng), **reach}]}
    if part == "trigger":
        return fields | {"triggers": [_trigger(rng)]}
    fields |= {"quick": rng.random() < 0.4, "rests": rng.random() < 0.2, "when": _when(rng)}
    if part == "action":
        return fields | {"action": _action(rng)}
    shape = rng.choice([{}, {"area": 2}, {"radius": 3}])
    weapon = {"dice": rng.choice([0, 12, "own", "half"]), "range": rng.choice([0, 8]), **shape}
    return fields | {"weapon": weapon, "triggers": [_trigger(rng)] * (rng.random() < 0.5)}


def _passing(read, make):
    while isinstance(read(pack := make()), list):
        pass
    return pack


def random_damn_pack(rng):
    head = {"game": "damn", "name": "Fuzz", "summons": {"imp": _SUMMONED}}
    trial = [{"name": "Trial", "units": ["Infantry"]}]
    book = catalogue()
    printed = [rule for rule, one in book.abilities.items() if one.kind in ("ability", "gear")]

    def ability():
        # The effect is chosen first, or those with the fewest conditions would crowd out the rest.
        part, do = rng.choice(_PARTS)

        def make():
            while do and f"'do': '{do}'" not in str(found := _ability(rng, part)):
                pass
            gift = found if do else _ability(rng, part)
            return head | {"abilities": {"gift": gift}, "lists": trial}

        return _passing(reading.read, make)["abilities"]["gift"]

    def unit(names):
        return {
            "stats": [
                rng.choice([0, 3, 12]),
                rng.choice([0, 3]),
                rng.choice([0, 2, 12]),
                rng.randint(1, 6),
            ],
            "cost": 8,
            "range": rng.choice([0, 12]),
            "size": rng.choice([[1, 1], [1, 1], [2, 3]]),
            "domain": rng.choice(["land", "land", "air", "amphibious"]),
            "tags": rng.choice(["soldier", "leader", "beast", "vehicle gun", "vehicle transport"]),
            "abilities": rng.sample(names, 3),
            "gear": [rng.choice(printed)],
        }

    gifts = {f"gift-{letter}": ability() for letter in "abcdef"}

    def make():
        units = {f"thing-{letter}": unit(list(gifts)) for letter in "abc"}
        lists = [{"name": "Things", "units": [f"2 {name}" for name in units]}]
        return head | {"abilities": gifts, "units": units, "lists": lists}

    return _passing(reading.read, make)


def random_penance_pack(rng):
    head = {"game": "penance", "name": "Fuzz"}

    def card():
        kind = rng.choice(get_args(CardType))
        kinds = rng.sample(get_args(EffectKind), rng.randint(0, 3))
        return {
            "type": kind,
            "cost": rng.choice([0, 0, 1, 6]),
            "power": 0 if kind == "support" else rng.choice([1, 6, 10]),
            "range": rng.choice([1, 12]) if kind == "attack" else 1,
            "heat": rng.choice([0, 4]),
            "effects": [{"do": do, "amount": rng.choice([1, 4])} for do in kinds],
        } | rng.choice([{}, {"slot": "primary"}, {"slot": "shield"}])

    def legal_card():
        return _passing(penance_packs.read, lambda: head | {"cards": {"one": card()}})["cards"][
            "one"
        ]

    cards = {f"card-{letter}": legal_card() for letter in "abcde"}
    copies = dict(zip(cards, (4, 4, 3, 3, 3), strict=True)) | {"twin-knives": 4, "needle-rifle": 4}
    deck = {"faction": "church", "frame": "scout", "cards": copies}
    return head | {"cards": cards, "decks": {"heap": deck}}
