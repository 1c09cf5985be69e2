"""The ruleset of docs/rulesets.md. `.ci/check-install` installs it with a real installer."""

import tomllib

from tests.support.processes import ROOT
from warlog_engine import registry

FOLDER = ROOT / "docs/examples/race"


def install(monkeypatch, site):
    """For this process, and for any that it starts afresh, by its own entry point."""
    project = tomllib.loads((FOLDER / "pyproject.toml").read_text())["project"]
    (info := site / "warlog_race-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    ((group, points),) = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    for folder in (site, FOLDER):
        monkeypatch.syspath_prepend(folder)
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=":")
    monkeypatch.setitem(registry.rulesets(), "race", registry.rulesets.__wrapped__()["race"])
