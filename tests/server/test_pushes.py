"""Web Push, against a push service on loopback."""

import asyncio
import json
import sys
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.hashes import SHA256
from msgspec.structs import replace

from tests.support import eventually
from tests.support.operators import begun, refusal
from tests.support.players import LONG_FIGHT
from tests.support.processes import ServerProcess, warlog
from tests.support.receivers import Subscriber, receiver, unpadded
from tests.support.served_tournaments import unzipped
from tests.support.timed import duel
from warlog_client import TimeControl, connect
from warlog_engine.registry import rulesets
from warlog_protocol.messages import Join, Joined
from warlog_server import backup, keys
from warlog_server.app import running
from warlog_server.notifications import addresses, subscriptions
from warlog_server.settings import Settings


@pytest.fixture
async def service():
    async with receiver() as service:
        yield service


@pytest.fixture
def pushing(service):
    contact = "mailto:op@club.example"
    return {"web_push": contact, "push_services": (service.origin,), "tick_seconds": 0.02}


@pytest.fixture
async def server(tmp_path, pushing):
    async with running(Settings(port=0, data=tmp_path / "data", **pushing)) as server:
        yield server


async def settled(*servers):
    """Each has looked at every move so far, and sent what it had to."""
    for server in servers:
        pusher = server.node.observers[0].__self__
        await pusher.look()
        await asyncio.gather(*pusher.sending)


async def turn_passes(fight):
    mover = fight.in_turn()[0]
    while fight.in_turn()[0] is mover:
        await fight.move()


async def table_for(server, absent, **terms):
    """A battle that waits for a guest who has taken a seat, and gone."""
    async with connect(server.url, name="Caller") as caller:
        battles = await begun(caller, absent, **terms)
        await absent.leave(battles[1])
        return battles[1].id


def claims_of(post, key):
    token, _, named = post.headers["Authorization"].removeprefix("vapid t=").partition(",k=")
    signed, _, signature = token.rpartition(".")
    numbers = (
        int.from_bytes(half) for half in (unpadded(signature)[:32], unpadded(signature)[32:])
    )
    public = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), unpadded(key))
    public.verify(utils.encode_dss_signature(*numbers), signed.encode(), ec.ECDSA(SHA256()))
    assert named == key
    return json.loads(unpadded(signed.partition(".")[2]))


async def test_an_absent_player_is_told_of_a_turn_once(node, pushing, service, time, stack):
    here, there = await node(**pushing), await node(**pushing)
    fight = await duel(stack, here.url, there.url, decision=3600)
    mover, waiter = fight.in_turn()
    client, browser = fight.clients[waiter.seat], Subscriber(service)
    await client.set_push(browser.subscription)
    await turn_passes(fight)
    await settled(here, there)
    assert service.posts.empty(), "they are at the table, on another node"

    await client.leave(waiter)
    post = await service.next()
    assert browser.read(post) == {
        "log": waiter.id,
        "kind": "move",
        "deadline": time.now + 3_600_000,
        "title": "Your turn",
        "body": f"{waiter.view.title}, with {mover.view.seats[mover.seat].name}",
    }
    assert (post.headers["TTL"], post.headers["Content-Encoding"]) == ("3600", "aes128gcm")
    claims = claims_of(post, client.server.push_key)
    assert (claims["aud"], claims["sub"]) == (service.origin, pushing["web_push"])

    other = fight.clients[mover.seat]
    its_node = (here, there)[waiter.seat].url
    async with connect(its_node, token=other.token, seed=other.seed) as on_the_other_node:
        await (await on_the_other_node.join(mover.id)).chat("Are you there?")
    await settled(here, there)
    assert service.posts.empty()
    await time.pass_while_up(here, hours=1)
    await time.pass_while_up(here, hours=1)
    assert browser.read(await service.next())["deadline"] == time.now + 3_600_000


async def test_a_table_that_is_ready_calls_whoever_does_not_come(time, server, service, stack):
    ada, bo = [await stack.enter_async_context(connect(server.url, name=name)) for name in "AB"]
    await bo.set_push((browser := Subscriber(service)).subscription)
    battle = await ada.create("damn", lobby=True)
    await bo._connection.request(Join(battle.id), Joined)
    await settled(server)
    assert service.posts.empty(), "their page may still be loading"
    await time.pass_while_up(server, seconds=5)
    assert browser.read(await service.next())["title"] == "Your table is ready"


async def test_a_challenge_is_pushed_and_a_pest_uses_up_no_turn(server, service, guests):
    (ada, bo), browser = await guests(server, "Ada", "Bo"), Subscriber(service)
    await bo.claim()
    await bo.set_push(browser.subscription)
    for _ in range(7):
        await ada.withdraw(await ada.challenge("Bo", "damn"))
    told = [browser.read(await service.next()) for _ in range(5)]
    assert {(one["kind"], one["body"]) for one in told} == {("challenge", "From Ada")}
    log = await table_for(server, bo)
    assert browser.read(await service.next())["log"] == log


async def test_an_erased_guest_leaves_no_subscription(server, service, stack):
    ada = await stack.enter_async_context(connect(server.url, name="Ada"))
    await ada.set_push(Subscriber(service).subscription)
    await table_for(server, ada)
    await service.next()
    assert service.origin.encode() in unzipped(await ada.own_data())["data.json"]
    await server.remover.erase(guest := ada.server.guest)
    await settled(server)
    for table in (subscriptions.SUBSCRIPTIONS, subscriptions.PUSHED):
        assert await table.get(server.store, guest) is None
    assert service.posts.empty()


async def test_a_required_witness_is_told_of_a_roll(server, service, stack):
    ada, bo = [await stack.enter_async_context(connect(server.url, name=name)) for name in "AB"]
    terms = {"options": LONG_FIGHT, "clock": TimeControl(bank=3600), "witness": "required"}
    red, blue = await begun(ada, bo, **terms)
    await blue.send({"type": "deploy_rest"})
    await bo.leave(blue)
    await bo.set_push((browser := Subscriber(service)).subscription)
    playing = asyncio.create_task(red.play(rulesets()["damn"].bots["sensible"], Random(1)))
    stack.callback(playing.cancel)
    assert browser.read(await service.next())["title"] == "A roll waits for you"


async def test_a_revoked_device_and_one_that_opted_out_get_none(server, service, stack):
    laptop = await stack.enter_async_context(connect(server.url, name="Ada"))
    await laptop.set_push(Subscriber(service, "/laptop").subscription)
    for path in ("/lost", "/quiet"):
        async with connect(server.url, token=await laptop._add_device("device")) as phone:
            await phone.set_push(Subscriber(service, path).subscription)
            if path == "/quiet":
                await phone.set_push(None)
    await laptop.revoke((await laptop.devices())[1].id)
    await table_for(server, laptop)
    assert (await service.next()).path == "/laptop"
    await settled(server)
    assert service.posts.empty()


async def test_a_failure_is_retried_a_redirect_is_not_and_what_is_gone_is_dropped(
    server, service, stack
):
    elsewhere = await stack.enter_async_context(receiver())
    ada = await stack.enter_async_context(connect(server.url, name="Ada"))
    await ada.set_push((browser := Subscriber(service)).subscription)
    service.answers = [(503, {}), (307, {"Location": elsewhere.origin}), (410, {})]
    first = await table_for(server, ada)
    assert [browser.read(await service.next())["log"] for _ in range(2)] == [first] * 2
    second = await table_for(server, ada)
    assert browser.read(await service.next())["log"] == second
    await settled(server)
    assert await subscriptions.current(server.store, ada.server.guest) == {}
    assert elsewhere.posts.empty()


async def test_a_subscription_is_refused_unless_it_can_be_used(server, service, stack):
    elsewhere = await stack.enter_async_context(receiver())
    ada = await stack.enter_async_context(connect(server.url, name="Ada"))
    good = Subscriber(service).subscription
    disguised = elsewhere.origin.replace("http://", f"{service.origin}@")
    for endpoint in (f"{elsewhere.origin}/x", f"{disguised}/x"):
        refused = await refusal(ada.set_push(replace(good, endpoint=endpoint)))
        assert refused.code == "unknown_push_service"
    no_point = replace(good, keys=replace(good.keys, p256dh="B" * 87))
    assert (await refusal(ada.set_push(no_point))).code == "malformed"


def test_only_the_browsers_own_services_are_known():
    """It compares text, and contacts nobody."""
    hosts = ("fcm.googleapis.com", "updates.push.services.mozilla.com", "web.push.apple.com")
    for host in (*hosts, "wns2-par02p.notify.windows.com"):
        assert addresses.push_origin(f"https://{host}/w/?token=a%2b", ()) == f"https://{host}"
        for unknown in (f"{host}.example", f"{host}@x.example", f"x.example/{host}", f"{host}:8"):
            assert addresses.push_origin(f"https://{unknown}/a", ()) is None
        assert addresses.push_origin(f"http://{host}/a", ()) is None


async def test_a_subscription_outlasts_a_new_key_and_a_restore(tmp_path, pushing, service):
    old, new = (Settings(port=0, data=tmp_path / name, **pushing) for name in ("old", "new"))
    async with running(old) as server, connect(server.url, name="Ada") as ada:
        await ada.set_push(Subscriber(service).subscription)
    await keys.rotate(old)
    await backup.back_up(old, tmp_path / "backup")
    await backup.restore(new, tmp_path / "backup")
    async with running(new) as server, connect(server.url, token=ada.token) as again:
        await table_for(server, again)
        assert claims_of(await service.next(), ada.server.push_key)["aud"] == service.origin
        await again.set_push(None)
        await backup.restore(new, tmp_path / "backup")
        assert await subscriptions.current(server.store, ada.server.guest) == {}


_WATCHED_SERVER = """
import sys
def note(event, arguments):
    is_library = event == "import" and arguments[0] in ("aiohttp", "pywebpush", "requests")
    if is_library or event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
        print("OUT", event, arguments[:2], file=sys.stderr, flush=True)
sys.addaudithook(note)
import asyncio, uvloop
uvloop.run = asyncio.run  # Its sockets raise no audit events.
from warlog_cli.main import main
main()
"""


async def test_by_default_the_server_contacts_nobody(tmp_path, service):
    async def evening(*options):
        async with ServerProcess(tmp_path / str(len(options)), *options) as server:
            await server.start((sys.executable, "-c", _WATCHED_SERVER, "serve"))
            async with connect(server.url, name="A") as ada, connect(server.url, name="B") as bo:
                refused = await refusal(ada.set_push(Subscriber(service).subscription))
                assert (refused.code, ada.server.push_key) == ("no_push", None)
                await (await begun(ada, bo))[0].concede()
            await eventually(lambda: not options or service.posts.qsize())
            server.process.terminate()
            await server.process.wait()
        return [line for line in server.log.read_text().splitlines() if line.startswith("OUT")]

    assert await evening() == []
    assert any("socket.connect" in line for line in await evening("--webhook", service.origin))


def test_a_comma_parts_two_webhooks_unless_it_is_within_one():
    one, other = "https://chat.example/a,b", "https://chat.example/c"
    for typed in ([one, other], [f"{one},{other}"], [f"{one}, {other}"], [f"{one},", other]):
        assert addresses.webhooks(typed) == (one, other)


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (("--webhook", "chat.example/s3cret"), "Webhook 1 is not a URL"),
        (("--web-push", "yes"), "takes an email address"),
        (("--push-service", "https://push.example"), "without --web-push"),
    ],
)
def test_a_bad_setting_is_named_and_a_webhook_is_not_repeated(tmp_path, options, told):
    done = warlog("serve", "--data", tmp_path, "--port", 0, *options)
    assert (done.returncode, told in done.stderr, "s3cret" in done.stderr) == (2, True, False)
