"""Reading homebrew packs, decks and Penance maps, and the limits that they keep."""

import re
import tomllib

import pytest

from tests.support.logs import LocalBattle, check
from tests.support.packs import ASH, EXAMPLES, MARSH
from tests.support.processes import ROOT
from warlog_engine.damn.rules.context import LONGEST_CHAIN
from warlog_engine.files import located
from warlog_engine.penance.catalogue import loadouts
from warlog_engine.registry import find_decider, rulesets
from warlog_engine.vocabulary import Refused
from warlog_lab import Game

HEADS = {game: f'game = "{game}"\nname = "Mine"\n' for game in EXAMPLES}
OGRE = '[units.ogre]\nstats = "5D/3A/2M/3N"\n'
FORD = 'name = "Ford"\ndeploy = [[0, 0, 1, 2], [5, 0, 1, 2]]\nmap = """\n..~...\n ..~.*.\n"""\n'


def ask(game, name, /, **arguments):
    return rulesets()[game].query(name, arguments)


def faults(game, text):
    found = ask(game, "pack", pack=HEADS[game] + text)["faults"]
    return [f"{fault['place']}: {fault['problem']}" for fault in found]


def test_each_key_and_table_knows_its_line():
    text = (
        'a = """x\n[not]\ny = \\""" """\n# [nor] = "this\n"b.c".d = 1979-05-27 07:32:00\n'
        "[[e]]\n[[e.f]]\n[[ e ]]\n[[e.f]]\n"
        "g = [\n  { h = '#', i = [[1], []] },\n  {},\n]\n[j]\nk = 1"
    )
    data = located.read(text, "file", 1000)
    lines = {key: key.line for table in (data, data["b.c"], data["j"]) for key in table}
    assert data == tomllib.loads(text)
    assert lines == {"a": 1, "b.c": 5, "d": 5, "e": 6, "j": 14, "k": 15}
    assert [(one.line, one["f"][0].line) for one in data["e"]] == [(6, 7), (8, 9)]
    assert [one.line for one in data["e"][1]["f"][0]["g"]] == [11, 12]


def test_every_fault_is_named_with_its_line():
    text = (
        MARSH.replace("range = 8", "rnage = 8")
        .replace('"Healing Touch"', '"Healing Tuch"')
        .replace("by 3 marsh", "by 3 marhs")
        .replace("count = 2", "count = 9")
        .replace('on = "slain"', 'on = "dying"')
        .replace("dice = 4,", "dice = 40,")
        .replace("2 Infantry", "2 Infantri")
    )
    slips = ("rnage", "Tuch", "marhs", "count = 9", "dying", "dice = 40", "Infantri")
    lines = [text[: text.index(slip)].count("\n") + 1 for slip in slips]
    found = ask("damn", "pack", pack=text)["faults"]
    assert [int(re.findall(r"\d+", fault["place"])[0]) for fault in found] == lines
    assert found[1]["problem"].endswith("Did you mean Healing Touch?")


@pytest.mark.parametrize(
    ("game", "text", "told"),
    [
        ("damn", '[units.tank]\nname = "Big"\nstats = [1, 1, 1, 1]', "a pack replaces nothing"),
        ("damn", '[units.x]\nname = "T\u0430nks"\nstats = [1, 1, 1, 1]', "has 'Tank' already"),
        ("damn", '[gear.pistol]\ncost = 1\ntext = ""\nweapon = {}', "has 'Pistol' already"),
        ("damn", OGRE + '[summons.x]\nname = "Ogre"\nstats = [1, 1, 1, 1]', "This pack has 'Ogre'"),
        ("damn", OGRE.replace("units", "summons") + 'gear = ["Voidspawn"]', "cannot summon"),
        ("damn", OGRE + 'tags = "structure airborne"', "There is no tag 'airborne'"),
        ("damn", OGRE + '[lists.x]\nsize = "squad"\nunits = ["7 Ogre"]', "11 more than Squad"),
        ("damn", "".join(OGRE.replace("ogre", f"o{n}x") for n in range(31)), "it may have 30"),
        ("damn", OGRE + 'tags = "aa bb cc dd ee ff gg hh ii"', "It may have 8 tags"),
        ("damn", "", "It adds nothing"),
        ("penance", '[cards.stride]\ntype = "move"\npower = 6', "a pack replaces nothing"),
        ("penance", '[cards.x]\ntype = "support"\neffects = [{ do = "draw" }]', "at least 1 SP"),
        ("penance", '[cards.x]\ntype = "attack"\npower = 1\ndamage = 1', "cost, power"),
        ("penance", '[cards.x]\ntype = "attack"\npower = 11', "from 0 to 10"),
        (
            "penance",
            '[cards.x]\ntype = "move"\npower = 1\neffects = [{ do = "stun" }]',
            "no target",
        ),
    ],
)
def test_a_pack_replaces_nothing_and_keeps_its_limits(game, text, told):
    (fault,) = faults(game, text)
    assert told in fault


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ('bonuses = [{ gives = { notoriety = 1 }, when = "is high" }]', "cannot turn on Notoriety"),
        ('bonuses = [{ gives = { armor = 1 }, when = "by 7" }]', "at most 6″"),
        ("bonuses = [{ gives = { lurks = 1 } }]", "needs an action with a `hide`"),
        ("bonuses = [{ gives = { half_move = -1 } }]", "is given as 1"),
        ('action.effects = [{ do = "summon", unit = "risen" }]', "a number of `uses`"),
        ('action = { aim = "ally", effects = [{ do = "heal", points = 1 }] }', "Say whom"),
        ("uses = 1\nbonuses = [{ gives = { armor = 1 } }]", "`uses` is for a `weapon`"),
        ('when = "not foe vehicle"\nweapon = {}', "before it is aimed"),
        ('action.effects = [{ do = "mark", gives.immune = 1, when = "dark" }]', "has no `when`"),
        ('action.effects = [{ do = "mark", gives.notoriety = 1, when = "dark" }]', "has no `when`"),
        ("action.effects = []", "needs some `effects`"),
        ('action.effects = [{ do = "volley" }]', "the book's own"),
        ('action = { who.side = "enemies", effects = [{ do = "slay" }] }', "needs `within`"),
        ('triggers = [{ on = "hurt", effects = [{ do = "hide" }] }]', "is for an action"),
        ('triggers = [{ on = "hurt", who.side = "target", effects = ["slay"] }]', "no `target`"),
        (
            'triggers = [{ on = "moved", while_hidden = true, effects = ["unmark"] }]',
            "while_hidden",
        ),
        (f"action.effects = {['unmark'] * 9}", "8 effects in all"),
    ],
)
def test_an_ability_that_the_rules_could_not_carry_out_is_refused(fields, told):
    (fault,) = faults("damn", f'[abilities.odd]\ntext = "Odd."\n{fields}')
    assert told in fault


def test_a_pack_that_names_no_game_is_not_read_as_another_games():
    (fault,) = ask("damn", "pack", pack=ASH.replace('game = "penance"', ""))["faults"]
    assert "needs `game`" in fault["problem"]


def test_the_check_says_where_a_list_is_offered():
    text = HEADS["damn"] + OGRE + '[lists.x]\nunits = ["7 Ogre"]'
    assert ask("damn", "pack", pack=text)["lines"][-2].endswith(
        "At 91 BP, it is offered in battles of the size gang."
    )


def test_a_pack_may_say_whatever_the_books_units_and_gear_do():
    folder = ROOT / "engine" / "warlog_engine" / "damn" / "data"
    refused = set()
    for group in ("core", "soldiers", "leaders", "vehicles", "beasts", "gear"):
        for id, row in tomllib.loads((folder / f"{group}.toml").read_text("utf-8"))[
            "abilities"
        ].items():
            fields = {
                name: one for name, one in row.items() if name not in ("aliases", "also", "kind")
            }
            pack = {
                "game": "damn",
                "name": "Copy",
                "lists": [{"name": "Few", "units": ["Infantry"]}],
            }
            if ask("damn", "pack", pack=pack | {"gear": [fields | {"name": "Copy", "cost": 1}]})[
                "faults"
            ]:
                refused.add(id)
    assert refused == {"rapid-fire", "ride-beast", "voidspawn"}


def test_a_list_is_limited_in_what_a_pack_lets_it_summon_and_watch():
    pack = MARSH

    def problems(unit):
        report = ask("damn", "army", text={"units": [unit]}, pack=pack)
        return [fault["problem"] for fault in report["faults"]]

    assert problems({"unit": "Fen Witch", "count": 15}) == []
    assert problems({"unit": "Fen Witch", "count": 21}) == [
        "With the pack it could summon 42 units; the limit is 30."
    ]
    assert "602 effects" in problems({"unit": "Fen Witch", "count": 301})[2]
    pack += (
        '[gear.eye]\ncost = 1\ntext = "It sees."\n'
        'bonuses = [{ gives = { armor = 1 }, to.side = "own", '
        'when = "by 1 or by 2 or by 3 or by 4" }]'
    )
    assert problems({"unit": "Infantry", "count": 40, "gear": "Eye"}) == []
    searching, reaching = problems({"unit": "Reed Stalker", "count": 41, "gear": "Eye"})
    assert "Reed Stalker has 5 tests among near, by" in searching
    assert "41 auras and triggered effects" in reaching


def test_a_unit_keeps_all_its_tags_beside_those_that_it_has_by_default():
    pack = Game("damn", {"pack": HEADS["damn"] + OGRE + 'tags = "aa bb cc dd ee ff gg hh"'}, 1)
    (ogre,) = (read := pack.view(None).pack)["units"].values()
    assert (len(set(ogre["tags"])), ask("damn", "pack", pack=read)["faults"]) == (10, [])


MARK_FOE = '{ do = "mark", who.side = "target", turns = %d, gives.movement = -1 }'


@pytest.mark.parametrize(
    ("effects", "extra"),
    [
        ('{ do = "mark", gives.damage = 1 }, { do = "mark", gives.inches = 1 }', [1, 0]),
        ('{ do = "mark", gives = { damage = 1, armor = 1 } }', [1, 1]),
        ('{ do = "mark", gives = { damage = 1, armor = 1 } }, "unmark"', [0, 0]),
        (MARK_FOE % 0, [2, 0]),
        (MARK_FOE % 3, [2, 0]),
    ],
)
def test_an_abilitys_marks_are_each_kept_found_and_lost(effects, extra):
    """`extra` is the dice that it adds to its unit's attack, and then to its armor."""
    pack = HEADS["damn"] + (
        '[units.hag]\nstats = [1, 9, 0, 2]\nrange = 12\nabilities = ["Jinx"]\n'
        '[abilities.jinx]\ntext = "A jinx."\nquick = true\n'
        'bonuses = [{ gives.damage = 2, when = "foe-marked" }]\n'
        f'action = {{ aim = "enemy", who.side = "own", effects = [{effects}] }}'
    )
    row = {"name": "Row", "rows": ["." * 9] * 5, "zones": [[0, 0, 9, 1], [0, 4, 9, 1]]}
    squads = [{"units": ["Hag"]}, {"units": ["Infantry"]}]
    game = Game("damn", {"pack": pack, "map": row, "squads": squads}, 1)
    for seat in (0, 1):
        game.step({"type": "deploy_rest"}, seat)
    game.step({"type": "quick", "unit": "R1", "using": "pack-2", "target": "B1"})
    added = []
    for unit, target, purpose in (("R1", "B1", "attack"), ("B1", "R1", "armor")):
        step = game.step({"type": "turn", "unit": unit, "action": "attack", "target": target})
        (pool,) = (e.pool for e in step.public if getattr(e, "purpose", "") == purpose)
        added.append(dict(pool).get("pack-2", 0))
    assert added == extra


def test_ease_that_adds_up_to_more_than_enough_ignores_the_ground():
    pack = f'{HEADS["damn"]}{OGRE}abilities = ["Wade"]\n[abilities.wade]\ntext = "It wades."\n'
    pack += 'bonuses = [{ gives.ease = 3, per.side = "all" }]'
    bog = {"name": "Bog", "rows": ["." + ":" * 8 + "."], "zones": [[0, 0, 1, 1], [9, 0, 1, 1]]}
    squads = [{"units": ["Ogre"]}, {"units": ["Infantry"]}]
    game = Game("damn", {"pack": pack, "map": bog, "squads": squads}, 1)
    for seat in (0, 1):
        game.step({"type": "deploy_rest"}, seat)
    options = game.options({"type": "turn", "unit": "R1"}).options
    assert max(one.cell for one in options if one.cell) == (6, 0)


@pytest.mark.parametrize(
    ("typed", "read"), [("All", "all"), ("Allies", "allies"), ("ally", "allies")]
)
def test_all_is_not_read_as_allies(typed, read):
    aura = f'bonuses = [{{ gives.armor = 1, to.side = "{typed}" }}]'
    pack = f'{HEADS["damn"]}{OGRE}[abilities.aura]\ntext = "It shields."\n{aura}'
    (ability,) = Game("damn", {"pack": pack}, 1).view(None).pack["abilities"].values()
    assert ability["bonuses"][0]["to"]["side"] == read


def test_a_chain_of_deaths_stops():
    pack = HEADS["damn"] + (
        '[units.keg]\nstats = [0, 0, 0, 1]\nabilities = ["Fuse"]\n'
        '[abilities.fuse]\ntext = "Bang."\n'
        'action.effects = ["slay"]\n'
        'triggers = [{ on = "slain", who = { side = "all", within = 1 }, effects = ["slay"] }]'
    )
    row = {"name": "Row", "rows": ["." * 30] * 3, "zones": [[0, 0, 30, 1], [0, 2, 30, 1]]}
    squads = [{"units": [{"unit": "Keg", "count": 13}]}, {"units": ["Infantry"]}]
    game = Game("damn", {"pack": pack, "map": row, "squads": squads}, 1)
    for n in range(13):
        game.step({"type": "deploy", "unit": f"R{n + 1}", "to": [n, 0]}, 0)
    game.step({"type": "deploy", "unit": "B1", "to": [29, 2]}, 1)
    if game.seat == 1:
        game.step({"type": "turn", "unit": "B1", "action": "wait"})
    game.step({"type": "turn", "unit": "R1", "action": "use", "using": "pack-2"})
    assert sum(not one.health for one in game.view(None).pieces.values()) == 1 + LONGEST_CHAIN


@pytest.mark.parametrize("game", EXAMPLES)
def test_bots_field_a_pack_and_all_of_it_has_its_text(game):
    battle = LocalBattle(1, game, {"pack": EXAMPLES[game], "rounds": 2}).shadowed()
    view = battle.start().play(["sensible"]).journal.view(None)
    assert check(battle.file()).verdict == 0
    assert view.panels["pack"].text == view.pack["name"] == view.cards["pack"].name
    shown = {rule for one in view.pieces.values() for rule in (one.rule, *one.cards)}
    own = {rule for rule in shown if re.match("unit-pack|pack|deck", rule)}
    assert own and own <= view.cards.keys()
    again = ask(game, "pack", pack=view.pack)
    assert again["lines"] == ask(game, "pack", pack=EXAMPLES[game])["lines"]


@pytest.mark.parametrize(
    ("game", "text", "told"),
    [
        ("damn", OGRE, "A list of 6 × Ogre."),
        ("penance", '[cards.jab]\ntype = "attack"\npower = 2', "Church Warden, with 2 Jab, "),
    ],
)
def test_a_pack_with_no_list_is_given_one(game, text, told):
    *_, sampler, _ = ask(game, "pack", pack=HEADS[game] + text)["lines"]
    assert sampler.startswith("  Pack Sampler. ") and told in sampler


@pytest.mark.parametrize("game", EXAMPLES)
def test_a_pack_is_for_no_rated_battle_campaign_or_locked_list(game):
    options = {"pack": EXAMPLES[game]}
    table = find_decider("battle", game)
    rated = table.open(table.prepare({"options": options, "terms": {"rated": True}}))
    assert rated.message == "A battle with a homebrew pack is never rated."
    request = {"log": "cup", "settings": {"options": options}}
    assert "no homebrew pack" in find_decider("campaign", game).prepare(request).message
    cup = find_decider("tournament", game)
    assert cup.open(cup.prepare(request)).summary.has_pack
    request["settings"]["lists"] = True
    assert "hand in no lists" in cup.open(cup.prepare(request)).message


@pytest.mark.parametrize(
    ("game", "command"),
    [
        ("damn", {"type": "pick_squad", "squad": "pack-8"}),
        ("damn", {"type": "bring_list", "list": {"units": ["Fen Witch"]}, "from_pack": True}),
        ("penance", {"type": "pick_deck", "deck": "pack-3"}),
    ],
)
def test_a_battle_with_no_pack_takes_nothing_from_one(game, command):
    Game(game, {"pack": EXAMPLES[game]}).step(command)
    with pytest.raises(Refused, match="pack"):
        Game(game).step(command)


def test_every_ready_made_deck_keeps_the_house_rules():
    for pick in loadouts():
        text = ask("penance", "example", name=" ".join(pick))["text"]
        assert ask("penance", "army", text=text)["faults"] == []


def test_a_deck_names_each_house_rule_that_it_breaks():
    text = 'name = "Odd"\nfaction = "Elves"\nclass = "scout"\n[cards]\nlunge = 5\nMortar = 1'
    assert ask("penance", "army", text=text)["lines"][3:] == [
        "Line 4, cards: It has 6 cards; a Scout has 25.",
        "Line 4, cards: It has 6 attacks; it needs 8.",
        "Line 5, cards, Lunge: It has 5 of Lunge; it may have 4.",
        "Line 6, cards, Mortar: Mortar is not a card of the Elven Scout.",
        "Not legal: 4 faults.",
    ]
    slip = ask("penance", "army", text=text + "\nfient = 2")["lines"][-2]
    assert slip == "Line 7, cards: There is no card 'fient'. Did you mean Feint?"


def test_a_deck_is_fielded_unless_the_battle_bars_it():
    text = ask("penance", "example", name="Ash Pilgrim", pack=ASH)["text"]
    game = Game("penance", {"pack": ASH})
    game.step(game.options().upload.command | {"text": text})
    assert "4 Ember Lance" in game.view(None).cards[game.view(None).pieces["R1"].rule].text
    barred = Game("penance", {"decks": False})
    assert barred.options().upload is None
    with pytest.raises(Refused, match="only the game's ready-made decks"):
        barred.step({"type": "bring_list", **ask("penance", "example", name="elves scout")})


def test_a_penance_map_is_read_from_its_file():
    board = Game("penance", {"map": FORD}).view(None).board
    assert (board.rows, board.heights) == (("..~...", "..~.*."), ("000000",) * 2)
    assert ask("penance", "scenario", text=FORD + 'heights = ["0"]\nsmoke = 1')["lines"] == [
        "Line 7, heights: The map's `heights` need one digit for each hex.",
        "Line 8: There is no field 'smoke'. Try name, map, deploy, heights.",
        "Not playable: 2 faults.",
    ]
