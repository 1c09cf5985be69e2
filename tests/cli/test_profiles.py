"""`warlog profile` and `warlog devices`, from two terminals."""

import asyncio
import json

from tests.support.processes import warlog


async def test_a_player_claims_a_name_moves_to_a_second_terminal_and_revokes_the_first(
    server, tmp_path
):
    def at(home):
        environment = {"WARLOG_HOME": str(tmp_path / home), "WARLOG_SERVER": server.url}
        return lambda *words: asyncio.to_thread(warlog, *words, **environment)

    desk, laptop = at("desk"), at("laptop")
    assert "/players/Ada%20L" in (await desk("profile", "claim", "Ada L")).stdout
    taken = await laptop("profile", "claim", "ada l.", "--name", "Bo")
    assert (taken.returncode, "Another player has claimed" in taken.stderr) == (2, True)

    link = (await desk("devices", "link", "--name", "Ada L")).stdout.strip()
    assert (await laptop("devices", "add", link)).returncode == 0
    first, *others = json.loads(
        (await laptop("devices", "list", "--name", "Ada L", "--json")).stdout
    )
    assert [(one["kind"], one["is_own"]) for one in others] == [("link", False), ("device", True)]
    revoked = await laptop("devices", "revoke", first["id"], "--name", "Ada L")
    assert "has been revoked" in (await desk("devices", "list", "--name", "Ada L")).stderr

    await laptop("profile", "rename", "Countess", "--name", "Ada L")
    shown = json.loads((await desk("profile", "show", "countess", "--json")).stdout)
    assert (shown["name"], shown["fingerprint"] in revoked.stdout) == ("Countess", True)
    assert (await laptop("profile", "release", "--name", "Countess")).returncode == 0
    assert "Nobody has claimed" in (await desk("profile", "battles", "Countess")).stderr
