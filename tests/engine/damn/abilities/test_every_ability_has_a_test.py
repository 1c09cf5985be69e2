import importlib
from pathlib import Path

from tests.support.abilities import SHOWN
from warlog_engine.damn.catalogue import catalogue


def test_every_ability_item_perk_trait_and_rule_has_a_test_that_shows_its_effect():
    for file in Path(__file__).parent.glob("test_*.py"):
        importlib.import_module(f"tests.engine.damn.abilities.{file.stem}")
    assert set(catalogue().abilities) == SHOWN
