import asyncio
import gzip
import json
import re

import pytest
from structlog.testing import capture_logs
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.logs import check
from tests.support.wire import deployed, get, record_of
from warlog_client.browser import sources
from warlog_client.browser.site import web_client
from warlog_replay.dealer import Keys
from warlog_server.app import running
from warlog_server.rooms.outbox import Outbox
from warlog_server.settings import Settings
from warlog_server.store.contract import StoreError


async def test_health_follows_the_store(server, monkeypatch):
    assert await get(server, "/healthz") == (200, b"ok\n")

    async def failing():
        raise StoreError("gone")

    monkeypatch.setattr(server.store, "check", failing)
    assert (await get(server, "/healthz"))[0] == 503


@pytest.mark.parametrize(
    ("method", "status", "body"),
    [("HEAD", b"200", b""), ("DELETE", b"405", b"Only GET and HEAD are served.\n")],
)
async def test_head_gets_no_body_and_other_methods_are_refused(server, method, status, body):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(f"{method} /healthz HTTP/1.1\r\n\r\n".encode())
    head, _, sent = (await reader.read()).partition(b"\r\n\r\n")
    writer.close()
    assert (head.split()[1], sent) == (status, body)


async def test_a_fault_in_the_server_reaches_its_log(server, dial, monkeypatch):
    monkeypatch.setattr(server.store, "check", lambda: 1 / 0)
    monkeypatch.setattr(Outbox, "send", lambda *_: 1 / 0)
    with capture_logs() as logs:
        assert (await get(server, "/healthz"))[0] == 500
        with pytest.raises(ConnectionClosed, match="1011"):
            await dial(server.url)
    assert [entry["event"] for entry in logs] == ["request failed", "connection failed"]


async def test_a_running_battles_download_has_no_secret_and_no_unused_key(server, dial):
    match = await deployed(dial, server.url)
    await match.attack(3)
    status, running_file = await get(server, f"/battles/{match.log}.warlog")
    red = match.players[0]
    await red.command(match.log, {"type": "concede"})
    keys = Keys(record_of(red.frames[-1])["secret"])
    assert (status, check(running_file).verdict) == (200, 3)
    assert [keys.open(index).key in running_file for index in (3, 4)] == [True, False]
    assert keys.secret not in running_file
    _, finished_file = await get(server, f"/battles/{match.log}.warlog")
    assert check(finished_file, key=red.welcome["key"]).verdict == 0
    assert b"warlog play" in (await get(server, f"/battles/{match.log}"))[1]


@pytest.mark.parametrize("path", ["/battles/nope.warlog", "/battles/../signing.key", "/warlog.db"])
async def test_nothing_else_is_served(server, path):
    assert (await get(server, path))[0] == 404


async def test_the_schema_describes_messages_commands_and_events(server):
    schema = json.loads((await get(server, "/schema.json"))[1])
    damn = schema["rulesets"]["damn"]
    assert schema["client"]["$defs"]["Submit"]["required"] == ["type", "log", "id", "command"]
    assert "Frame" in schema["server"]["$defs"]
    assert {"Turn", "Chat"} <= set(damn["commands"]["$defs"])
    assert {"Rolled", "Damaged"} <= set(damn["events"]["$defs"])
    assert {"Challenge", "Enlist"} <= set(schema["campaigns"]["penance"]["commands"]["$defs"])


async def test_a_foreign_origin_is_refused(tmp_path, dial):
    async with running(Settings(port=0, data=tmp_path, origins=("https://club.test/",))) as server:
        for origin in (server.url.replace("ws", "http"), "https://club.test"):
            assert (await dial(server.url, origin=origin)).welcome["type"] == "welcome"
        for origin in ("https://elsewhere.test", "null", "http://127.0.0.1:1"):
            with pytest.raises(InvalidStatus, match="403"):
                await dial(server.url, origin=origin)


async def test_the_web_client_comes_whole_from_this_server_under_a_strict_policy(server):
    status, page = await get(server, "/")
    paths = re.findall(r'(?:src|href)="([^"]+)"', page.decode())
    assert (
        [(await get(server, path))[0] for path in paths]
        == [status] * len(paths)
        == [200] * len(paths)
    )
    folder = paths[0].rpartition("/")[0]
    _, packed = await get(server, f"{folder}/pages/lobby.js", **{"Accept-Encoding": "gzip"})
    assert gzip.decompress(packed).decode() == sources.read("pages/lobby.js")
    for path in ("../browser/site.py", "page.html", "nope.js"):
        assert (await get(server, f"{folder}/{path}"))[0] == 404
    policy = web_client("/", "")[1]["Content-Security-Policy"]
    assert ("default-src 'none'" in policy, "unsafe" in policy) == (True, False)


def test_a_browser_keeps_only_the_files_whose_address_names_this_version():
    script = re.search(r'src="([^"]+)"', web_client("/", "")[0].decode())[1]
    caching = [
        web_client(path, "")[1]["Cache-Control"] for path in (script, "/web/0/pages/lobby.js", "/")
    ]
    assert caching == ["public, max-age=31536000, immutable", "no-cache", "no-cache"]
