"""What a release's docs named is still there. `tests/examples` runs the programs themselves."""

from tests.compatibility import names
from warlog_client import Battle


def test_every_documented_name_of_a_release_is_still_there():
    assert names.released() - names.existing() == set()


def test_a_renamed_argument_is_noticed(monkeypatch):
    monkeypatch.setattr(Battle, "chat", lambda self, words: None)
    assert names.released() - names.existing() == {("warlog_client Battle chat", "text")}
