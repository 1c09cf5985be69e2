"""Each game's ladder, as this node has worked it out from the results in the store."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from functools import partial
from importlib.metadata import version

import structlog
from msgspec.structs import replace

from warlog_engine import __version__
from warlog_engine.registry import BATTLE, find_decider, rulesets
from warlog_engine.vocabulary import accepted
from warlog_protocol import profiles
from warlog_protocol.matchmaking import AskLadder, LadderPage
from warlog_replay import archive, ladderfile
from warlog_replay.ladder import Ladder, Result, Standing, in_order
from warlog_replay.ladderfile import GameLadder, LadderFile
from warlog_replay.records import BadRecord
from warlog_server import clock
from warlog_server.moderation import sanctions
from warlog_server.node import Node
from warlog_server.rooms.logsigner import sealed_file
from warlog_server.store import results
from warlog_server.store.accounts import ACCOUNTS
from warlog_server.store.contract import Guest

logger = structlog.get_logger()

_AT_ONCE = 500
"""Players. For each so many, their names and bans are looked up a second less often."""


class _Kept:
    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.ladder = Ladder()
        self.last: list[Result] = []
        """The latest to have come, if any has."""
        self.shown = GameLadder([], [])
        self.shown_until = 0


class Ladders:
    def __init__(self, node: Node) -> None:
        self._node, self._store = node, node.store
        self._kept = defaultdict[str, _Kept](_Kept)

    def _of(self, ruleset: str) -> _Kept:
        accepted(find_decider(BATTLE, ruleset))
        return self._kept[ruleset]

    async def _catch_up(self, ruleset: str, kept: _Kept) -> None:
        found = await results.since(self._store, ruleset, len(kept.ladder.results))
        if found[: len(kept.last)] != kept.last:
            # The store has been emptied, or put back from a copy.
            kept.ladder, kept.last, kept.shown_until = Ladder(), [], 0
            found = await results.since(self._store, ruleset, 0)
        if new := found[len(kept.last) :]:
            kept.last, kept.shown_until = new[-1:], 0
            await self._node.shares.run_now(partial(kept.ladder.add_all, new))

    async def rating(self, ruleset: str, guest: str) -> int:
        async with (kept := self._of(ruleset)).lock:
            await self._catch_up(ruleset, kept)
            return kept.ladder.standings.get(guest, Standing(guest)).rating

    async def _current(self, ruleset: str) -> GameLadder:
        await self._node.shares.wait("browsing")
        async with (kept := self._of(ruleset)).lock:
            await self._catch_up(ruleset, kept)
            if kept.shown_until <= clock.now():
                standings = await self._ranked(in_order(kept.ladder.standings.values()))
                kept.shown = GameLadder(standings, [*kept.ladder.results])
                kept.shown_until = clock.now() + 1000 * (len(standings) // _AT_ONCE)
            return kept.shown

    async def _ranked(self, standings: list[Standing]) -> list[Standing]:
        ranked, rank = [], 0
        for start in range(0, len(standings), _AT_ONCE):
            guests = [one.guest for one in standings[start : start + _AT_ONCE]]
            found = await ACCOUNTS.get_all(self._store, guests)
            banned = await sanctions.banned_among(self._store, guests)
            for one, account in zip(standings[start:], found, strict=False):
                if account and account.devices and one.guest not in banned:
                    ranked.append(replace(one, name=account.name, rank=(rank := rank + 1)))
                else:
                    ranked.append(one)
        return ranked

    async def page(self, guest: Guest | None, request: AskLadder) -> LadderPage:
        ladder = await self._current(request.ruleset)

        def make() -> LadderPage:
            ranked = [one for one in ladder.standings if one.rank]
            own = next((one for one in ladder.standings if guest and one.guest == guest.id), None)
            shown = ranked[request.after : request.after + request.limit]
            return LadderPage(request.ruleset, shown, len(ranked), len(ladder.results), own)

        return self._node.shares.run_here(make, "browsing")

    async def ratings(self, guest: str) -> list[profiles.Rating]:
        return [
            profiles.Rating(ruleset, one.rating, one.battles, one.rank)
            for ruleset in rulesets()
            for one in (await self._current(ruleset)).standings
            if one.guest == guest
        ]

    async def export(self, ruleset: str | None) -> AsyncIterator[bytes]:
        run, packer, now = self._node.shares.run, archive.Packer(), clock.now()
        ladders = {one: await self._current(one) for one in ([ruleset] if ruleset else rulesets())}
        file = LadderFile(now, __version__, version("openskill"), ladders)
        signed = await run(partial(ladderfile.signed, file, self._node.signer), "browsing")
        for name, data in signed.items():
            yield await run(partial(packer.add_file, name, data), "browsing")
        for result in (one for ladder in ladders.values() for one in ladder.results):
            try:
                log = await sealed_file(self._node, result.battle, result.hash)
            except BadRecord as error:
                # The rest is worth having, and `verify` names it.
                problem = str(error)
                logger.error(
                    "a battle is left out of an archive", log=result.battle, problem=problem
                )
            else:
                yield await run(partial(packer.add, result.battle, log), "browsing")
        yield packer.close()
