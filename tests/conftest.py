import os

import pytest
from hypothesis import settings

from tests.support import bulk
from tests.support.cards import Cards
from tests.support.wire import Wire
from warlog_engine import registry
from warlog_server.app import running
from warlog_server.settings import Settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=bulk(100, soak=3000)
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.fixture
def cards(monkeypatch):
    """Installs a small game with secrets."""
    monkeypatch.setitem(registry.rulesets(), "cards", Cards())


@pytest.fixture
async def server(tmp_path):
    async with running(Settings(port=0, data=tmp_path / "data")) as server:
        yield server


@pytest.fixture
async def dial():
    """Opens bare connections, and closes them afterwards."""
    wires = []

    async def dial(url, name=None, **options):
        wires.append(await Wire.open(url, name, **options))
        return wires[-1]

    yield dial
    for wire in wires:
        wire.drop()
