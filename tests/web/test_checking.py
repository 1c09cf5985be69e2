"""The browser's own check of the chain and the dice."""

import re
from base64 import b64decode, b64encode
from copy import deepcopy
from hashlib import sha256
from random import Random

import msgspec
from playwright.async_api import expect

from tests.support import weak_signatures
from tests.support.browsers import Person, bot, intercept
from tests.support.logs import IN_THE_OPEN, LocalBattle, check, find, resigned, rolls
from tests.support.players import LONG_FIGHT
from tests.support.processes import ROOT
from warlog_client import connect
from warlog_engine.chance import dice
from warlog_replay import records

CHECK_FILES = """async (files) => {
    const { ArchivedBattle } = await import("web/battle/model/archived.js");
    const view = { seats: [{ side: 0 }], pieces: {} };
    const found = [];
    for (const file of files) {
        const presentations = Array(2000).fill([{ story: [] }]);
        const battle = new ArchivedBattle({ file, views: [view], presentations });
        await battle.viewAs();
        const { faults, rolls, shuffles } = battle.history.checker;
        const bad = faults.length ? Math.min(...faults.map((fault) => fault.record)) : null;
        found.push({ bad, rolls: rolls.length, shuffles });
    }
    return found;
}"""
SIGNATURES = """async (cases) => {
    const { isGenuine, provesKey } = await import("web/proof/receipts.js");
    return cases.map(([final, key, signature, base64]) => final === null
        ? provesKey(key, new Uint8Array(32), base64)
        : isGenuine({ log: "a", number: 0, hash: "00".repeat(32), final, key, signature }));
}"""


def loading_roll_three(*, mends_the_chain):
    head = None

    def alter(message):
        nonlocal head
        if message["type"] == "snapshot":
            head = b64decode(message["hash"])
        if message["type"] != "frame":
            return
        record = msgspec.msgpack.decode(b64decode(message["record"]))
        for roll in rolls([record]):
            if roll["number"] == 3:
                roll["faces"][0] = roll["faces"][0] % 6 + 1
        head = sha256(head + (public := msgspec.msgpack.encode(record))).digest()
        message["record"] = b64encode(public).decode()
        if mends_the_chain:
            message["hash"] = b64encode(head).decode()

    return alter


async def test_a_roll_altered_in_transit_is_flagged(person, site, fight):
    battle = await fight("damn", **LONG_FIGHT | {"rounds": 1})
    crude, careful, lied_to, honest = [await person() for _ in range(4)]

    def reword(message):
        lines = message.get("lines", [])
        lines[:] = [re.sub(r"^(Roll 3, .*):.*", r"\1: 9 9 9.", line) for line in lines]

    await intercept(crude, down=loading_roll_three(mends_the_chain=False))
    await intercept(careful, down=loading_roll_three(mends_the_chain=True))
    await intercept(lied_to, down=reword)
    for who in (crude, careful, lied_to, honest):
        await who.page.goto(f"{site}/battles/{battle.id}")
        await expect(who.page.locator(".seal")).to_have_text("0 rolls checked")
    await battle.play(bot("damn"), Random(1))

    await expect(crude.page.get_by_role("alert")).to_contain_text("its hash does not follow")
    await expect(careful.page.get_by_role("alert")).to_contain_text(
        re.compile(r"roll 3 shows [\d ]+, but its key gives")
    )
    await expect(careful.page.locator(".seal")).to_have_text("Fails its check")
    await careful.page.locator(".story .flagged", has_text="Roll 3 ").click()
    await expect(careful.page.get_by_role("dialog")).to_contain_text("is of other faces")
    # The dice are drawn from the record, so words about them change nothing.
    for who in (lied_to, honest):
        await who.page.wait_for_selector(".banner.over")
        await expect(who.page.locator(".seal")).to_have_text(
            f"{battle.rolls_checked} rolls checked"
        )
    assert await lied_to.page.inner_text(".story") == await honest.page.inner_text(".story")


async def test_swapped_entropy_stops_a_player_even_after_a_reload(person, site):
    def swap(message):
        if message.get("command", {}).get("type") == "entropy":
            message["command"]["value"] = "00"
            del message["signed"]

    who = await person()
    await intercept(who, up=swap)
    await who.start(site, "DAMN!", "bot", name="Ada")
    for _ in range(2):
        await expect(who.page.get_by_role("alert")).to_contain_text("other entropy")
        assert await who.page.locator(".option").count() == 0
        await who.page.reload()
    await who.button("Play on anyway").click()
    assert await who.choice() == "list"


async def test_a_commitment_changed_after_the_entropy_is_given_is_caught(person, site):
    def recommit(message):
        if message.get("opening"):
            record = msgspec.msgpack.decode(b64decode(message["opening"]))
            record["opening"]["commitment"] = bytes(32)
            message["opening"] = b64encode(msgspec.msgpack.encode(record)).decode()

    who = await person()
    await who.start(site, "DAMN!", "bot", name="Ada")
    await expect(await who.tab("Audit")).to_contain_text("Your own entropy was logged unchanged")
    await intercept(who, down=recommit)
    await who.page.reload()
    await expect(await who.tab("Audit")).to_contain_text("another secret than when you gave")


async def test_a_second_tab_takes_up_the_seat_with_no_false_alarm(person, site, server):
    first = await person()
    await first.start(site, "DAMN!", "friend", name="Ada")
    second = Person(await first.page.context.new_page(), has_touch=False)
    async with connect(server.url, name="Host") as client:
        battle = await client.create("penance")
    for tab in (second, first):
        await tab.page.goto(f"{site}/battles/{battle.id}#{battle.invitations[0].code}")
        await tab.page.wait_for_selector("form.orders")
    await first.button("Take the seat").click()
    await second.play_until(".card")
    for tab in (first, second):
        await expect(tab.page.locator(".card")).to_have_count(6)
        await expect(tab.page.locator(".seal.good")).to_be_visible()
    assert second.errors == []


async def test_a_browser_that_fails_the_test_vectors_vouches_for_nothing(person, site, fight):
    who, battle = await person(), await fight("damn")
    await who.page.goto(f"{site}/battles/{battle.id}")
    await expect(await who.tab("Audit")).to_contain_text("gets 32 of 32 right")
    await expect(await who.tab("Audit")).to_contain_text("Checked only by warlog verify")
    await who.page.add_init_script(
        """const parse = JSON.parse;
        JSON.parse = (text) => parse(text.replace('"faces": [1, 6, 1]', '"faces": [1, 6, 2]'))"""
    )
    await who.page.reload()
    await expect(who.page.locator(".seal")).to_have_text("This browser cannot check dice")


def forgeries(battle):
    """Each by someone who holds the signing key."""
    true = battle.records()
    rolled = [record["number"] for record in true if "dice" in record]
    middle, parts = rolled[len(rolled) // 2], [entry.parts for entry in battle.entries]

    def own_keys(plain):
        """Every key is as promised, and gives its faces; but the last is not from the secret."""
        key, last = bytes(32), plain[rolled[-1]]
        plain[rolled[-2]]["dice"]["promise"], last["dice"]["key"] = dice.promise(key), key
        stream = dice.Stream(key, battle.journal.dice.salt)
        for roll in rolls([last]):
            roll["faces"] = stream.faces(len(roll["faces"]), roll["sides"])

    def first_roll(plain):
        return next(roll for roll in rolls([plain[middle]]) if roll["faces"])

    for forge in (
        lambda plain: first_roll(plain)["faces"].append(6),
        lambda plain: first_roll(plain).update(faces=[7] * len(first_roll(plain)["faces"])),
        lambda plain: first_roll(plain).update(number=999),
        lambda plain: plain[middle]["events"].append(first_roll(plain) | {"faces": []}),
        lambda plain: first_roll(plain).update(sides=0),
        lambda plain: first_roll(plain).update(faces="six"),
        lambda plain: plain[middle].pop("dice"),
        lambda plain: plain[middle]["dice"].update(index=0),
        lambda plain: plain[middle]["dice"].update(key=bytes(32)),
        lambda plain: plain[middle].update(events=[]),
        lambda plain: plain[middle].update(time=0),
        lambda plain: plain[middle].update(number=1),
        lambda plain: find(plain, "dice_fixed")[1]["entropy"].reverse(),
        lambda plain: plain[-1].update(secret=bytes(32)),
        lambda plain: plain[-1].pop("secret"),
        own_keys,
    ):
        forge(plain := deepcopy(true))
        yield resigned(plain, parts=parts)
    yield battle.file()[:-1] + bytes([battle.file()[-1] ^ 1])


def stacked_deck(battle):
    plain, parts = battle.records(), [list(entry.parts) for entry in battle.entries]
    number = next(n for n, some in enumerate(parts) if some and b"shuffle" in some[-1])
    nonce, keeper = parts[number][-1][:32], msgspec.msgpack.decode(parts[number][-1][32:])
    next(e["event"] for e in keeper["events"] if "order" in e["event"])["order"].reverse()
    parts[number][-1] = nonce + records.encode(keeper)
    yield resigned(plain, parts=parts)
    yield resigned(plain, parts=[() if n == number else some for n, some in enumerate(parts)])
    plain[number]["parts"][-1] = sha256(parts[number][-1]).digest()
    yield resigned(plain, parts=parts)


async def test_the_browser_names_the_same_bad_record_as_verify(person, site):
    damn = LocalBattle(1, options=IN_THE_OPEN | {"rounds": 2}).start().play(["sensible"])
    penance = LocalBattle(1, "penance", {"rounds": 2}).start().play(["sensible"])
    samples = [path.read_bytes() for path in sorted(ROOT.glob("replays/samples/*.warlog"))]
    forged = [*forgeries(damn), *stacked_deck(penance)]
    who = await person()
    await who.page.goto(site)
    files = [b64encode(file).decode() for file in (*samples, *forged)]
    found = await who.page.evaluate(CHECK_FILES, files)
    sound, unsound = found[: len(samples)], found[len(samples) :]
    assert [(one["bad"], one["rolls"]) for one in sound] == [
        (None, check(f).rolls) for f in samples
    ]
    assert any(one["shuffles"] for one in sound)
    assert [one["bad"] for one in unsound] == [check(file).bad_record for file in forged]
    assert None not in [one["bad"] for one in unsound]


async def test_no_weak_key_or_signature_passes_for_a_seal_a_receipt_or_a_server(person, site):
    who, cases = await person(), {}
    for final, purpose in ((True, b"warlog/seal"), (False, b"warlog/receipt"), (None, None)):
        signed = b"warlog/identity" + bytes(32)
        if purpose:
            signed = purpose + dice.u32(1) + b"a" + dice.u32(0) + bytes(32)
        pairs = weak_signatures.weak(signed) | {"honest": weak_signatures.honest(signed)}
        for name, (key, signature) in pairs.items():
            cases[name, final] = [final, key.hex(), signature.hex(), b64encode(signature).decode()]
    await who.page.goto(site)
    verdicts = await who.page.evaluate(SIGNATURES, list(cases.values()))
    assert [name for (name, _), ok in zip(cases, verdicts, strict=True) if ok] == ["honest"] * 3
