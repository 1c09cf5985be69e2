import posixpath
import re
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest

from warlog_client.browser.sources import modules, needed_by


@pytest.mark.parametrize("unit", [str, posixpath.dirname], ids=["files", "folders"])
def test_the_web_client_has_no_cycle_even_of_types(unit):
    """The linter sees neither folders nor the imports in comments."""
    needs = defaultdict(set)
    for path, text in modules().items():
        imported = re.findall(r'"web/([^"]+\.js)"', text)
        needs[unit(path)] |= set(map(unit, imported)) - {unit(path)}
    assert len(list(TopologicalSorter(needs).static_order())) > 10


def test_every_module_is_loaded_by_some_page():
    entries = [path for path in modules() if path.startswith("pages/")] + ["exported.js"]
    unused = set(modules()).difference(*map(needed_by, entries))
    assert {path for path in unused if "@typedef" not in modules()[path]} == set()
