"""Which battles are rated, that each counts once, and that anyone can check the ratings."""

import asyncio
import io
import math
from itertools import permutations
from zipfile import ZipFile

import msgspec
import pytest
from msgspec.structs import replace

from tests.support.ladders import beats, counted, paired
from tests.support.operators import begun, operator_of, refusal
from warlog_client import connect
from warlog_engine.paces import rated_terms
from warlog_engine.terms import Terms
from warlog_engine.vocabulary import plain
from warlog_replay import ladderfile, logfile
from warlog_replay.ladder import Ladder, Result, in_order, result_of
from warlog_replay.ladderfile import LADDER, GameLadder, LadderFile
from warlog_replay.receipts import Signer
from warlog_replay.verify import Verdict, verify
from warlog_replay.verifyfile import verify_path
from warlog_replay.verifyladder import check_included
from warlog_server.app import running
from warlog_server.backup import back_up, restore
from warlog_server.rooms import rated
from warlog_server.settings import Settings
from warlog_server.store import results
from warlog_server.store.contract import StoreError


def record(page):
    return [(one.rank, one.name, one.won, one.drawn, one.lost) for one in page.standings]


def by_the_paper(own, other, score):
    """Weng and Lin's update for two players, after the drift of one battle."""
    (mu, var), (their_mu, their_var) = [(m, s**2 + (25 / 300) ** 2) for m, s in (own, other)]
    c = math.sqrt(var + their_var + 2 * (25 / 6) ** 2)
    p = 1 / (1 + math.exp((their_mu - mu) / c))
    return mu + var / c * (score - p), math.sqrt(var * (1 - var**1.5 / c**3 * p * (1 - p)))


def test_ratings_follow_the_paper_in_whatever_order_results_come():
    played = [("ab", 0), ("ca", None), ("bc", 0), ("ba", 1)]
    found = [
        Result(n, "", "", "damn", tuple(who), winner) for n, (who, winner) in enumerate(played)
    ]
    wanted = dict.fromkeys("abc", (25, 25 / 3))
    for (one, other), winner in played:
        score = 0.5 if winner is None else 1 - winner
        wanted |= {
            one: by_the_paper(wanted[one], wanted[other], score),
            other: by_the_paper(wanted[other], wanted[one], 1 - score),
        }
    for order in permutations(found):
        ladder = Ladder()
        for result in order:
            ladder.add_all([result])
        for guest, one in ladder.standings.items():
            assert (one.mu, one.sigma) == pytest.approx(wanted[guest], abs=1e-9)


async def test_every_way_to_a_result_counts_and_nothing_else_does(time, server, guests):
    ada, bo, cy, di = await guests(server, "Ada", "Bo", "Cy", "Di")
    await ada.claim()
    red, blue = await paired(ada, bo)
    await red.offer("draw")
    await blue.until(lambda: blue.view.offer)
    await blue.accept("draw")
    await red.result()
    again, _ = await asyncio.gather(ada.rematch(red), bo.rematch(blue))
    practice = await ada.practice(red.link, red.number)
    friendly, _ = await begun(ada, bo, witness="required", clock=red.view.terms.clock)
    for battle in (again, practice, friendly):
        assert not (battle.view.terms.rated or battle.view.terms.no_show)
        await battle.concede()
    red, _ = await paired(ada, cy)
    await red.send((await red.options()).options[0].command)
    await time.pass_while_up(server, seconds=1200)
    assert (await red.result()).reason == "time"
    await paired(bo, di)
    async with operator_of(server) as operator:
        await operator.ban(bo.server.guest, "Abuse")
    page = await counted(ada, 3)
    assert (page.battles, page.own.name) == (3, "Ada")
    assert record(page) == [(1, "Ada", 1, 1, 0), (2, "Di", 1, 0, 0), (3, "Cy", 0, 0, 1)]
    (rating,) = (await cy.profile("Ada")).ratings
    assert msgspec.structs.astuple(rating) == ("damn", page.own.rating, 2, 1)


async def test_a_loser_cannot_void_a_battle_by_changing_keys(server, guests):
    ada, bo = await guests(server, "Ada", "Bo")
    _, blue = await paired(ada, bo)
    async with connect(server.url, token=bo.token) as without_the_seed:
        assert (await refusal(without_the_seed.join(blue.id))).code == "key_fixed"
    assert (await refusal(blue.hand_over(None))).code == "pledge_required"
    # A revocation changes the key with consent.
    await bo.identity_link()
    assert await bo.revoke(next(one.id for one in await bo.devices() if not one.is_own)) == []
    await blue.concede()
    assert record(await counted(ada, 1)) == [(1, "Ada", 1, 0, 0), (2, "Bo", 0, 0, 1)]


async def test_a_loser_cannot_void_a_battle_by_filling_its_log(time, stack, guests, tmp_path):
    server = await stack.enter_async_context(
        running(Settings(port=0, data=tmp_path, max_records=40))
    )
    ada, bo = await guests(server, "Ada", "Bo")
    red, blue = await paired(ada, bo)

    async def flood():
        while True:
            await blue.chat("Again")

    await red.send((await red.options()).options[0].command)
    assert (await refusal(flood())).code == "log_full"
    await red.chat("There is room for me")
    await time.pass_while_up(server, seconds=1200)
    assert record(await counted(ada, 1))[0] == (1, "Ada", 1, 0, 0)


async def test_a_battle_counts_once_though_its_node_stops_at_the_end(
    either_store, stack, guests, monkeypatch, tmp_path
):
    async def failing(*_):
        raise StoreError("stopped")

    settings = either_store(tick_seconds=0.05)
    async with running(settings) as server:
        ada, bo = await guests(server, "Ada", "Bo")
        _, blue = await paired(ada, bo)
        monkeypatch.setattr(results, "add", failing)
        await blue.concede()
        assert (await ada.ladder("damn")).battles == 0
    monkeypatch.undo()
    server = await stack.enter_async_context(running(settings))
    (cy,) = await guests(server, "Cy")
    await counted(cy, 1)
    result = result_of(await server.store.read(blue.id))
    await asyncio.gather(*(results.add(server.store, result) for _ in range(3)))
    await back_up(settings, tmp_path / "backup")
    await restore(settings, tmp_path / "backup")
    assert record(await cy.ladder("damn")) == [(1, "Ada", 1, 0, 0), (2, "Bo", 0, 0, 1)]


async def test_a_restore_merges_ladders_and_a_battle_under_way_still_counts(
    server, guests, stack, tmp_path
):
    ada, bo, cy = await guests(server, "Ada", "Bo", "Cy")
    await beats(ada, bo)
    _, blue = await paired(ada, bo, "penance")
    await back_up(server.settings, tmp_path / "early")
    await blue.concede()
    await beats(cy, *await guests(server, "Di"))
    await back_up(server.settings, tmp_path / "late")
    await restore(settings := Settings(port=0, data=tmp_path / "other"), tmp_path / "early")
    other = await stack.enter_async_context(running(settings))
    async with connect(other.url, token=ada.token, seed=ada.seed) as again:
        await (await again.join(blue.id)).concede()
        assert record(await counted(again, 1, "penance"))[0] == (1, "Bo", 1, 0, 0)
        assert (await again.ladder("damn")).battles == 1
        await restore(settings, tmp_path / "late")
        assert (await again.ladder("damn")).standings == (await ada.ladder("damn")).standings
        assert (await again.ladder("penance")).battles == 1
        (tmp_path / "ladder.zip").write_bytes(await again.export_ladder())
    report = verify_path(tmp_path / "ladder.zip", server.signer.public_key)
    assert (report.verdict, len(report.ladder.results)) == (Verdict.VERIFIED, 3)
    assert report.ladder.notes == [f"Battle {blue.id} was restored from a backup."]


async def test_the_ladder_outlasts_an_erasure_and_whatever_else_is_removed(
    either_store, stack, guests, tmp_path
):
    server = await stack.enter_async_context(running(settings := either_store()))
    operator = await stack.enter_async_context(operator_of(server))
    ada, bo, gone = await guests(server, "Ada", "Bo", "Zebedee")
    await bo.claim()
    first = await beats(gone, ada)
    await beats(bo, *await guests(server, "Cy"))
    red, _ = await paired(bo, gone)
    await operator.redact(red.id, await red.chat("Get lost"), "Rude")
    await gone.challenge("Bo", "damn")
    await back_up(settings, tmp_path / "backup")
    await gone.erase_self()
    await operator.hide(first.id, "Rude")
    await operator.delete(first.id, "Rude")
    await restore(settings, tmp_path / "backup")
    page = await counted(ada, 3)
    assert record(page)[0] == (1, "Bo", 2, 0, 0)
    assert (page.players, page.own.lost) == (3, 1)
    assert [(one.name, one.status) for one in await bo.challenges()] == [("[removed]", "withdrawn")]
    (path := tmp_path / "ladder.zip").write_bytes(await ada.export_ladder())
    assert verify_path(path).verdict is Verdict.VERIFIED
    with ZipFile(path) as opened:
        held = b"".join(map(opened.read, opened.namelist()))
    assert (b"Ada" in held, b"Zebedee" in held, b"Get lost" in held) == (True, False, False)


class Forger:
    """Changes a ladder's archive, and may work out the ratings and sign them afresh."""

    def __init__(self, archive, path):
        with ZipFile(io.BytesIO(archive)) as opened:
            self.files = {name: opened.read(name) for name in opened.namelist()}
        self.file, self.path = msgspec.json.decode(self.files[LADDER], type=LadderFile), path
        self.honest = self.file.ladders["damn"]

    def verify(self, results=None, standings=None, *, signer=None, logs=()):
        results = self.honest.results if results is None else results
        if standings is None:
            (ladder := Ladder()).add_all(results)
            standings = in_order(ladder.standings.values())
        file = replace(self.file, ladders={"damn": GameLadder(standings, results)})
        files = self.files | ladderfile.signed(file, signer or Signer(bytes(32)))
        if signer is None:
            files[ladderfile.SIGNATURE] = self.files[ladderfile.SIGNATURE]
        with ZipFile(self.path, "w") as forged:
            for name, data in (files | dict(logs)).items():
                if data:
                    forged.writestr(name, data)
        return verify_path(self.path)


async def test_verify_catches_each_way_of_bending_a_ladder(time, server, guests, tmp_path):
    ada, bo, cy, di = await guests(server, "Ada", "Bo", "Cy", "Di")
    for winner, loser in ((ada, bo), (cy, di), (ada, cy)):
        last = await beats(winner, loser)
        await time.pass_while_up(server, seconds=61)
    forger, own = Forger(await ada.export_ladder(), tmp_path / "ladder.zip"), server.signer
    (first, second, third), (top, *rest) = forger.honest.results, forger.honest.standings
    dropped = {f"battles/{third.battle}.warlog": None}
    near = [replace(top, mu=top.mu + 1e-7), *rest]
    assert forger.verify(standings=near, signer=own).verdict is Verdict.VERIFIED
    for changes, problem in (
        ({"standings": [replace(top, mu=top.mu + 1e-5), *rest]}, "where its battles give"),
        ({"standings": [replace(top, rating=top.rating + 1), *rest]}, "where its battles give"),
        ({"standings": [*rest, top]}, "ranks are not in the order"),
        ({"standings": rest}, "not those of the players"),
        ({"results": [first, third, second]}, "before one that ended earlier"),
        ({"results": [replace(third, ended=0), first, second]}, "not the one in its log"),
        ({"results": [first, second, third, third]}, "counted twice"),
        ({"results": [first, second, replace(third, winner=None)]}, "not the one in its log"),
        ({"results": [first, second]}, "a log that no ladder counts"),
        ({"logs": dropped}, "missing from the archive"),
        ({"results": [first, second], "logs": dropped, "signer": None}, "not what the server"),
        ({"signer": Signer(bytes(32))}, "signed by another key"),
    ):
        report = forger.verify(**{"signer": own} | changes)
        assert report.verdict is Verdict.INVALID
        assert problem in report.problem
    (tmp_path / "other.zip").write_bytes(await ada.export_ladder("penance"))
    report, mine = (
        verify_path(tmp_path / "other.zip"),
        verify(logfile.load(await ada.download(last.id))),
    )
    check_included([report, mine])
    assert report.verdict is Verdict.VERIFIED
    # The server itself can leave one out, but not past a player who has its log.
    report = forger.verify([first, second], logs=dropped, signer=own)
    check_included([report, mine])
    assert (report.verdict, last.id in report.problem) == (Verdict.INVALID, True)


@pytest.mark.parametrize(
    ("terms", "options", "why"),
    [
        (Terms(), {}, "the queue did not pair it"),
        (replace(rated_terms("rapid"), witness="present"), {}, "did not wait for their witnesses"),
        (rated_terms("rapid"), {"rounds": 2}, "not the standard"),
        (replace(rated_terms("rapid"), referee="Eve"), {}, "not the standard"),
        (rated_terms("rapid"), {}, "changed without its consent"),
    ],
)
async def test_verify_catches_a_battle_that_should_not_count(
    server, guests, monkeypatch, tmp_path, terms, options, why
):
    creator, opening = server.rooms.creator, server.rooms.creator._open

    def dishonest(info, kind, ruleset, _, seating):
        return opening(info, kind, ruleset, {"terms": plain(terms), "options": options}, seating)

    monkeypatch.setattr(creator, "_open", dishonest)
    monkeypatch.setattr(rated, "check_key", lambda *_: None)
    ada, bo = await guests(server, "Ada", "Bo")
    forger = Forger(await ada.export_ladder(), tmp_path / "ladder.zip")
    red, _ = await paired(ada, bo)
    async with connect(
        server.url, token=bo.token, seed=None if "consent" in why else bo.seed
    ) as it:
        await (await it.join(red.id)).concede()
    entries = logfile.load(file := await ada.download(red.id)).entries
    if isinstance(result := result_of(entries), str):
        result = Result(0, red.id, "", "damn", ("a", "b"), 0)
    logs = {f"battles/{red.id}.warlog": file}
    report = forger.verify([result], logs=logs, signer=server.signer)
    assert report.verdict is Verdict.INVALID
    assert "should not count" in report.problem
    assert why in report.problem
