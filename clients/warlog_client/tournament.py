"""One tournament, as its organiser, a referee, an entrant or a spectator follows it."""

from datetime import datetime
from pathlib import Path

from warlog_client import lookup
from warlog_client.battle import Battle
from warlog_client.files import read_text
from warlog_client.hosted import Hosted
from warlog_engine.terms import Verdict
from warlog_engine.tournament.evolve import SIDES
from warlog_engine.tournament.view import OUT, Match, TournamentView, Winner
from warlog_engine.view import Outcome
from warlog_engine.vocabulary import Refused


def moment(time: datetime) -> int:
    """As the protocol has it. A time with no zone is in this computer's."""
    return round(1000 * time.timestamp())


class Tournament(Hosted[TournamentView]):
    """Made by `Client.organise`, `enter` or `sign_up`."""

    _view_type = TournamentView

    @property
    def now(self) -> int:
        """The server's time, by which to read `view.timer`."""
        return self._connection.now

    async def send(self, type: str, **fields: object) -> int:
        """Have any command logged. If it draws a round, or draws it again, wait for the pairs."""
        record = await super().send(type, **fields)
        await self._paired()
        return record

    async def _paired(self) -> None:
        await self.until(lambda: self.view.round is None or self.view.round.phase != "pairing")

    async def add_roster(self, file: str | Path, reason: str = "", **layout: object) -> int:
        """`layout` settles a doubt: `name_columns`, `heading`, `stop_at` and so on."""
        return await self.send("roster", text=read_text(Path(file)), layout=layout, reason=reason)

    async def bring(self, file: str | Path) -> int:
        """Hand in this entrant's army list."""
        return await self.send("list", text=read_text(Path(file)))

    async def check_in(self) -> int:
        return await self.send("check_in")

    async def sit_out(
        self,
        round: int | None = None,
        *,
        entrant: int | None = None,
        as_draw: bool = False,
        reason: str = "",
    ) -> int:
        """By default this entrant, and the next round. Only the organiser can grant `as_draw`."""
        return await self.send(
            "sit_out", entrant=entrant, round=round, as_draw=as_draw, reason=reason
        )

    async def disqualify(self, entrant: int, reason: str) -> int:
        return await self.send("disqualify", entrant=entrant, reason=reason)

    async def schedule(self, start: datetime | None, reason: str = "") -> int:
        """Set the start or move it, or with None cancel it."""
        return await self.send("schedule", at=start and moment(start), reason=reason)

    async def pair(self, reason: str = "") -> list[Match]:
        """Start the tournament or close the round, and wait for the next round's pairings."""
        await self.send("pair", reason=reason)
        return self.view.matches_of(self.view.round)

    async def begin(self, reason: str = "") -> int:
        await self._paired()
        return await self.send("begin", reason=reason)

    async def enter_result(self, match: int, winner: Winner, reason: str, **more: object) -> int:
        """`more` are `scores`, `no_show`, `despite_scores` and `games`."""
        return await self.send("result", match=match, winner=winner, reason=reason, **more)

    async def finish(self, reason: str = "", *, winner: int | None = None) -> Outcome:
        """`view.leader` will win. With a `winner`, or 0 for nobody, any other is refused."""
        await self.send("finish", reason=reason, winner=winner)
        return await self.result()

    async def next_battle(self) -> Battle | None:
        """Wait for this entrant's next table, and sit at it. None means that none will come."""
        if (entrant := self.entrant) is None:
            raise Refused("not_seated", "Only an entrant has a table: use a personal link.")
        if not self.view.settings.online:
            raise Refused("not_allowed", "This tournament is played on real tables.")

        def table() -> Match | None:
            match = self.view.match_of(entrant)
            return match if match and match.battle and match.result is None else None

        while await self.until(lambda: table() or _is_out(self.view, entrant)) and (
            match := table()
        ):
            battle = await self._sit_at(match.battle)
            if battle.view.outcome is None:
                return battle
            # Its result is on its way.
            await self._client.leave(battle)
            await self._sealed(match)
        return None

    async def _sealed(self, match: Match) -> None:
        await self.until(lambda: not self.view.matches[str(match.number)].is_under_way)

    async def dispute(
        self, match: int, reason: str, *, roll: int | None = None, record: int | None = None
    ) -> int:
        """As an entrant, once the battle is sealed. A running one takes the dispute itself."""
        return await self.send("dispute", match=match, reason=reason, roll=roll, record=record)

    async def rule(
        self,
        case: int,
        verdict: Verdict,
        reason: str,
        *,
        winner: Winner | None = None,
        points: float = 0,
        **in_play: object,
    ) -> None:
        """Rule on a dispute: in its battle while that runs, and otherwise here.

        An adjustment is `piece` and `health`, or `seconds`, in play; and `points` after it.
        """
        disputed = lookup.case(self.view, case)
        is_over = not self.view.matches[str(disputed.match)].is_under_way or disputed.dispute.ruling
        if any(in_play.values()) if is_over else points:
            stage = "over, so adjust points" if is_over else "running, so adjust Health or time"
            raise Refused("wrong_phase", f"That battle is {stage}.")
        if (verdict == "awarded") != (winner is not None):
            raise Refused("incomplete", "An awarded result, and no other ruling, names a winner.")
        if is_over:
            given = {"case": case, "verdict": verdict, "winner": winner, "points": points}
            await self.send("rule", reason=reason, **given)
            return
        battle = await self.battle(disputed.match)
        side = None if winner is None else SIDES[winner]
        await battle.rule(verdict, reason, winner=side, seat=disputed.dispute.seat, **in_play)
        await self._client.leave(battle)
        await self.until(lambda: self.view.cases[str(case)].dispute.ruling)


def _is_out(view: TournamentView, entrant: int) -> bool:
    status, latest = view.entrants[str(entrant)].status, view.round
    if view.outcome is not None or view.is_closing or status in OUT:
        return True
    if latest is None or latest.phase != "playing":
        return False
    if latest.format == "knockout":
        match = view.match_of(entrant)
        return match is None or (match.result is not None and match.through != entrant)
    if latest.format == "double_elimination":
        return any(one.entrant == entrant and one.side == "out" for one in view.standings)
    if status != "ready" and not view.entrants[str(entrant)].sit_out(latest.number):
        raise Refused("not_checked_in", "You are not checked in, so you will not be paired.")
    return False
