import importlib
import runpy
from pathlib import Path

from tests.support.abilities import SHOWN
from tests.support.processes import ROOT
from warlog_engine.damn.catalogue import catalogue


def test_every_ability_item_perk_trait_and_rule_has_a_test_that_shows_its_effect():
    for file in Path(__file__).parent.glob("test_*.py"):
        importlib.import_module(f"tests.engine.damn.abilities.{file.stem}")
    assert set(catalogue().abilities) == SHOWN


def test_the_tables_of_the_rules_page_are_those_of_the_catalogue():
    tables = runpy.run_path(str(ROOT / "docs" / "tables.py"))
    for page in tables["PAGES"]:
        assert tables["rewritten"](page) == page.read_text("utf-8"), "run `make docs`"
