import pytest

from tests.support.browsers import CLUB, Person, chromium
from warlog_client import connect


@pytest.fixture
async def person(server):
    """Makes people, who leave before the server does. No page of theirs may log an error."""
    people = []
    async with chromium() as browser:

        async def person(**options):
            people.append(await Person.at(browser, **options))
            return people[-1]

        yield person
    assert [error for one in people for error in one.errors] == []


@pytest.fixture
def site(server):
    return f"http://{CLUB}:{server.port}"


@pytest.fixture
async def fight(server):
    """Opens a battle between a guest of the SDK and a house bot, and gives the guest's side."""
    async with connect(server.url, name="Quill") as client:
        yield lambda ruleset, **options: client.create(
            ruleset, bots=[None, "sensible"], options=options
        )
