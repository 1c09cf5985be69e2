"""Whatever a battle shows has an entry in its game's rules, and the docs say the same."""

import ast
import runpy
from collections import Counter
from fnmatch import fnmatchcase
from functools import cache
from typing import get_args

import pytest
from msgspec import convert

from tests.support import bulk
from tests.support.logs import LocalBattle
from tests.support.processes import ROOT
from warlog_engine.choices import Choice
from warlog_engine.damn.model.abilities import Condition
from warlog_engine.damn.model.profiles import RULES
from warlog_engine.damn.rules import bonuses
from warlog_engine.damn.scenarios import library
from warlog_engine.penance.model.profiles import Mutation, Spend, Wound
from warlog_engine.penance.showing import scene
from warlog_engine.reference import Reference
from warlog_engine.registry import rulesets
from warlog_engine.table.decider import Table
from warlog_engine.view import OMNISCIENT
from warlog_engine.vocabulary import Rolled

each_game = pytest.mark.parametrize("game", ["damn", "penance"])


@cache
def reference(game):
    return convert(rulesets()[game].query("reference", {}), Reference)


def ids(game):
    return [id for entry in reference(game).entries() for id in (entry.id, *entry.covers)]


def unexplained(game, wanted):
    known = set(ids(game))
    families = [id for id in known if id.endswith("*")]
    return {id for id in set(wanted) - known if not any(fnmatchcase(id, f) for f in families)}


def test_the_docs_are_written_from_the_games_data():
    tables = runpy.run_path(str(ROOT / "docs" / "tables.py"))
    for page in tables["PAGES"]:
        assert tables["rewritten"](page) == page.read_text("utf-8"), "run `make docs`"


@each_game
def test_each_id_leads_to_one_entry_and_each_link_leads_somewhere(game):
    entries = list(reference(game).entries())
    assert [id for id, count in Counter(ids(game)).items() if count > 1] == []
    assert [one.id for one in entries if not (one.text or one.stats)] == []
    links = {id for one in entries for id in (*one.see, *one.includes)}
    links |= {stat.rule for one in entries for stat in one.stats if stat.rule}
    assert links - set(ids(game)) == set()


def test_all_that_damn_catalogues_has_an_entry():
    book = rulesets()["damn"].query("catalog", {})
    upgrades = [one for shelf in ("gear", "perks", "abilities") for one in book[shelf]]
    wanted = [
        *(f"unit-{one['id']}" for one in book["units"]),
        *(ability["id"] for one in book["units"] for ability in one["abilities"] + one["gear"]),
        *("unit-" * (one["for"] == "a unit") + one["id"] for one in upgrades),
        *(f"theme-{one['id']}" for one in book["themes"]),
        *(one["id"] for shelf in ("traits", "rules", "factions") for one in book[shelf]),
        *(f"option-{rule}" for rule in RULES),
        *get_args(Condition),
        *bonuses._NAMES,
    ]
    assert unexplained("damn", wanted) == set()
    told = {entry.id for entry in reference("damn").entries() if entry.text}
    assert {one["id"] for one in book["factions"]} <= told


def test_all_that_penance_catalogues_has_an_entry():
    book = rulesets()["penance"].query("catalog", {})
    wanted = [
        *(one["id"] for one in book["cards"] + book["factions"]),
        *(f"class-{one['id']}" for one in book["frames"]),
        *(f"{one['faction']}-{one['frame']}" for one in book["decks"]),
        *(id for kind in (Spend, Mutation, *get_args(Wound)) for id in get_args(kind)),
        *scene._MARKS,
    ]
    assert unexplained("penance", wanted) == set()


@each_game
def test_every_refusal_in_the_rules_has_an_entry(game):
    codes = {
        call.args[0].value
        for file in (ROOT / "engine/warlog_engine" / game).rglob("*.py")
        if "Refus" in (source := file.read_text("utf-8"))
        for call in ast.walk(ast.parse(source))
        if isinstance(call, ast.Call)
        and ast.unparse(call.func) in ("Refusal", "Refused", "Refusal.listing")
        and isinstance(call.args[0], ast.Constant)
    }
    assert {"too_far", "no_sight"} < codes
    assert unexplained(game, (f"refusal-{code}" for code in codes)) == set()


def named_in(view):
    for piece in view.pieces.values():
        assert len(piece.tag_rules) == len(piece.tags)
        yield from (*piece.stats, *piece.tag_rules, *piece.cards)
    for panel in view.panels.values():
        yield from filter(None, (panel.rule, *(phrase.rule for phrase in panel.phrases)))
    yield from (terrain.kind for terrain in view.board.terrain.values())
    yield from (card for zone in view.zones.values() for card in zone.cards)


def offered_in(choice):
    for option in choice.options:
        yield from filter(None, [option.rule])
        for pool in (pool for odds in option.odds for pool in odds.pools):
            assert len(pool.rules) == len(pool.sources)
            yield from pool.rules


BATTLES = [
    ("damn", {"preset": "full", "map": "dust-works", "light": "night", "weather": "storm"}),
    ("damn", {"preset": "full", "movement": "rolled", "placing": 1}),
    *(("damn", {"scenario": id, "preset": "full"}) for id in library.texts()),
    ("penance", {"grit": True, "darkness": True}),
    ("penance", {"scenario": "war-band", "grit": True, "exploit_any": True}),
    ("penance", {"scenario": "last-bell", "grit": True}),
]


@pytest.mark.parametrize("seed", range(bulk(1, soak=4)))
@pytest.mark.parametrize(("game", "options"), BATTLES)
def test_all_that_a_battle_shows_has_an_entry(game, options, seed, monkeypatch):
    shown, own, rolled, offer = set(), set(), set(), Table.options

    def noting(*arguments):
        if isinstance(choice := offer(*arguments), Choice):
            shown.update(offered_in(choice))
        return choice

    def look(battle, step):
        shown.update(named_in(view := battle.journal.view(OMNISCIENT)))
        own.update(view.cards)
        rolls = (one for one in step.seen_by(OMNISCIENT) if isinstance(one, Rolled))
        rolled.update(rule for roll in rolls for rule, _ in roll.pool)

    monkeypatch.setattr(Table, "options", noting)
    records = bulk(30 if "scenario" in options and game == "damn" else 150, soak=600)
    LocalBattle(seed, game, options, look).start().play(("sensible", "random"), until=records)
    assert rolled
    assert unexplained(game, (shown | rolled) - own) == set()
