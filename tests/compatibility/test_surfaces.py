import pytest

from tests.compatibility import surface
from warlog_client import Battle


@pytest.mark.parametrize("name", surface.SURFACES)
def test_nothing_released_is_taken_away_and_whatever_is_added_is_recorded(name):
    frozen, current = surface.frozen(name), surface.current(name)
    assert surface.breaks(frozen, current) == []
    assert current == frozen, "Record what was added with `make freeze`."


async def renamed(self, words): ...
async def with_a_demand(self, text, colour): ...
async def with_a_choice(self, text, colour=None): ...


@pytest.mark.parametrize(
    ("chat", "found"),
    [
        (None, ["is gone"]),
        (renamed, ["has lost `1: text`", "now needs words"]),
        (with_a_demand, ["now needs colour"]),
        (with_a_choice, []),
    ],
)
def test_a_break_is_told_from_an_addition(monkeypatch, chat, found):
    monkeypatch.setattr(Battle, "chat", chat)
    breaks = surface.breaks(surface.frozen("python"), surface.current("python"))
    assert breaks == [f"warlog_client.Battle.chat {one}" for one in found]
