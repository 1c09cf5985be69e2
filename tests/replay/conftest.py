import pytest

from tests.support.logs import IN_THE_OPEN, LocalBattle


@pytest.fixture(scope="session")
def finished():
    battle = LocalBattle(3, options=IN_THE_OPEN).start().play(("sensible",) * 2, until=20)
    battle.do(0, {"type": "chat", "text": "Good luck"})
    return battle.play(("sensible",) * 2)


@pytest.fixture(scope="session")
def unfinished():
    return LocalBattle(3, options=IN_THE_OPEN).start().play(("sensible",) * 2, until=40)
