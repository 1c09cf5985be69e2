import random
import secrets

import pytest

from tests.trust.table import Table
from warlog_server.rooms import frames


@pytest.fixture
async def table(stack, tmp_path, time, monkeypatch):
    """Its host tells no story, and by its clock, which stands still, no answer is late."""
    frame = frames.frame

    def untold(*arguments):
        message = frame(*arguments)
        message.story = []
        return message

    monkeypatch.setattr(frames, "frame", untold)
    monkeypatch.setattr(secrets, "token_bytes", random.Random(1).randbytes)
    table = Table(stack, tmp_path)
    await table.serve("data")
    table.ada = await table.connect(name="Ada", receipts=table.receipts)
    await table.begin()
    time.now += 600_000
    await time.pass_unnoticed(table.server)
    return table


class Defence:
    def __init__(self, is_on, monkeypatch):
        self.is_on, self._monkeypatch = is_on, monkeypatch

    def is_in(self, owner, name, without=lambda *_: None):
        if not self.is_on:
            self._monkeypatch.setattr(owner, name, without)

    def shows(self, to_ada, by_verify):
        """Without the defence, nobody notices a thing."""
        return (to_ada, by_verify) if self.is_on else (set(), set())


@pytest.fixture(params=["defended", "undefended"])
def defence(request, monkeypatch):
    """Each cheat is tried twice: the second time, with the one thing that stops it taken out."""
    return Defence(request.param == "defended", monkeypatch)
