import pytest

from warlog_engine.registry import BATTLE, find_decider, rulesets
from warlog_engine.vocabulary import Refusal


@pytest.mark.parametrize("ruleset", rulesets())
def test_every_value_that_a_form_offers_is_an_option_that_changes_the_battle(ruleset):
    table = find_decider(BATTLE, ruleset)
    base = {"scenario": "pairs"} if ruleset == "penance" else {}
    for field in table.query("form", {})["fields"]:
        choices = [value for value, _ in field.get("choices", ())]
        values = choices or [field["least"], field["most"]]
        setups = [table.prepare({"options": base | {field["name"]: value}}) for value in values]
        refusals = {one.code for one in setups if isinstance(one, Refusal)}
        assert refusals <= (set() if choices else {"bad_setup"}), field
        assert any(one != setups[0] for one in setups), field
        assert not choices or field["default"] in choices
