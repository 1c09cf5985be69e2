"""The part of a client that finds a game: the queue, challenges and ladders."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from warlog_client.battle import Battle
from warlog_client.battleclient import BattleClient
from warlog_client.connection import Connection
from warlog_client.signedbattle import Player
from warlog_engine.paces import Pace, RatedPace
from warlog_engine.vocabulary import Refused, WarlogError
from warlog_protocol import matchmaking, messages
from warlog_protocol.matchmaking import Challenge, Matchmaking, Search

T = TypeVar("T")


class MatchmakingClient(BattleClient):
    def __init__(self, connection: Connection, player: Player) -> None:
        super().__init__(connection, player)
        self._news = Matchmaking([], [])
        self._heard = asyncio.Event()
        self._reconnections = 0
        self._search = ""

    async def queue(self, ruleset: str, pace: RatedPace = "rapid") -> Battle:
        """Wait for an opponent, and take your seat in a rated battle. Cancel it to leave."""
        request = matchmaking.JoinQueue(secrets.token_urlsafe(12), ruleset, pace)
        self._search = request.id

        def ended(news: Matchmaking) -> Search | None:
            if self._search != request.id:
                return Search(request.id, "replaced", 0, 0)
            search = news.search
            return (
                search
                if search and search.id == request.id and search.status != "waiting"
                else None
            )

        try:
            search = await self._until(request, ended)
        except asyncio.CancelledError:
            # A connection that has dropped holds no place.
            if self.connected:
                with suppress(WarlogError):
                    await self._connection.request(
                        matchmaking.LeaveQueue(request.id), messages.Done
                    )
            raise
        if search.status == "replaced":
            raise Refused("replaced", "You joined the queue again, and a guest waits only once.")
        if search.battle is None:
            raise Refused("not_opened", search.problem)
        return await self.join(search.battle)

    async def waiting(self) -> list[matchmaking.Waiting]:
        """How many are in the queue, for each game and pace."""
        return (await self._until(matchmaking.WatchMatchmaking(), lambda news: news)).waiting

    async def challenge(self, name: str, ruleset: str, pace: Pace = "rapid") -> Challenge:
        """Ask the player who has claimed this name for a battle, which is not rated."""
        request = matchmaking.SendChallenge(secrets.token_urlsafe(12), name, ruleset, pace)
        return (await self._connection.request(request, matchmaking.Challenged)).challenge

    async def challenges(self) -> list[Challenge]:
        """Those sent and received that stand, or have just closed."""
        return (await self._until(matchmaking.WatchMatchmaking(), lambda news: news)).challenges

    async def next_challenge(self) -> Challenge:
        """Wait until there is one to answer."""

        def first(news: Matchmaking) -> Challenge | None:
            return next((c for c in news.challenges if c.status == "open" and not c.is_own), None)

        return await self._until(matchmaking.WatchMatchmaking(), first)

    async def answer_to(self, challenge: Challenge) -> Battle:
        """Wait, and take your seat. It is refused as `declined`, `withdrawn` or `expired`."""

        def closed(news: Matchmaking) -> tuple[str, str | None] | None:
            now = next((one for one in news.challenges if one.id == challenge.id), None)
            if now is None:
                return "expired", None
            return None if now.status == "open" else (now.status, now.battle)

        status, battle = await self._until(matchmaking.WatchMatchmaking(), closed)
        if battle is None:
            what = "has expired" if status == "expired" else f"was {status}"
            raise Refused(status, f"The challenge to {challenge.name} {what}.")
        return await self.join(battle)

    async def accept(self, challenge: Challenge) -> Battle:
        return await self.join((await self._answer(challenge, "accept")).battle or "")

    async def decline(self, challenge: Challenge) -> None:
        await self._answer(challenge, "decline")

    async def withdraw(self, challenge: Challenge) -> None:
        await self._answer(challenge, "withdraw")

    async def _answer(self, challenge: Challenge, answer: matchmaking.ChallengeAnswer) -> Challenge:
        request = matchmaking.AnswerChallenge(challenge.id, answer)
        return (await self._connection.request(request, matchmaking.Challenged)).challenge

    async def ladder(
        self, ruleset: str, *, after: int = 0, limit: int = 50
    ) -> matchmaking.LadderPage:
        """The standings below the rank `after`, and this guest's own."""
        request = matchmaking.AskLadder(ruleset, after, limit)
        return await self._connection.request(request, matchmaking.LadderPage)

    async def export_ladder(self, ruleset: str | None = None) -> bytes:
        """An archive of one game's ladder or of all, for `warlog verify`."""
        return await self._fetch(matchmaking.ExportLadder(ruleset))

    async def _until(
        self, request: matchmaking.MatchmakingRequest, find: Callable[[Matchmaking], T | None]
    ) -> T:
        """It asks again on each new connection. News comes ahead of the reply."""
        asked_on = None
        while True:
            heard = self._heard
            if asked_on != self._reconnections:
                asked_on = self._reconnections
                await self._connection.request(request, messages.Done)
            if (found := find(self._news)) is not None:
                return found
            await heard.wait()

    def _wake(self) -> None:
        heard, self._heard = self._heard, asyncio.Event()
        heard.set()

    def _receive(self, push: messages.Push) -> None:
        if isinstance(push, Matchmaking):
            self._news = push
            self._wake()
        super()._receive(push)

    def _resume(self) -> None:
        super()._resume()
        self._reconnections += 1
        self._wake()

    def _fail(self, error: WarlogError) -> None:
        super()._fail(error)
        # Whoever waits then asks again, and is told of the failure.
        self._reconnections += 1
        self._wake()
