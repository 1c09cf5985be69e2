"""One campaign, as its organiser, an entrant or a spectator follows it."""

from warlog_client import forms, lookup
from warlog_client.battle import Battle
from warlog_client.hosted import Hosted
from warlog_engine.campaign.view import CampaignView, Card, Entry, Match
from warlog_engine.terms import Dispute, Verdict
from warlog_engine.vocabulary import Refused


class Campaign(Hosted[CampaignView]):
    """Made by `Client.organise_campaign`, `join_campaign` or `enter_campaign`."""

    _view_type = CampaignView

    def sheet(self, name: str | int) -> Card:
        """By name or id. Of namesakes, this entrant's own comes first."""
        return forms.sheet(self.view, name, self.entrant)

    def history_of(self, name: str | int) -> list[Entry]:
        id = self.sheet(name).id
        return [entry for entry in self.view.history.values() if entry.sheet == id]

    async def do(self, deed: str, /, **fields: object) -> int:
        """Any of `view.deeds`, with sheets, entrants and choices given by name."""
        command = forms.filled(self.view, deed, fields, self.entrant)
        try:
            return await self._submit(command)
        except Refused as refusal:
            if refusal.code == "malformed" and (lacking := forms.lacking(self.view, command)):
                raise Refused(refusal.code, lacking) from refusal
            if refusal.code == "incomplete" and (rest := forms.left_out(self.view, command)):
                raise Refused(refusal.code, f"{refusal.message} Not given: {rest}.") from refusal
            raise

    async def challenge(self, ground: str, **fields: object) -> Match:
        """`fields` are `against` and `sheets`."""
        await self.do("challenge", ground=ground, **fields)
        own = self.entrant or lookup.entrant(self.view, fields["entrant"])
        return [match for match in self.view.matches.values() if match.players[0] == own][-1]

    async def next_battle(self, match: int | None = None) -> Battle:
        """Sit at a match's battle, once it is accepted. By default, this entrant's oldest."""
        own = [
            one.number
            for one in self.view.matches.values()
            if one.is_under_way and self.entrant in one.players and match in (None, one.number)
        ]
        if not own:
            raise Refused("not_seated", "You have no such match under way. Use your personal link.")
        first = min(own, key=lambda number: self._match(number).status != "fighting")
        if self._match(first).status == "offered" and self._match(first).players[0] != self.entrant:
            raise Refused("wrong_phase", f"Match {first} waits for you to accept or decline it.")
        await self.until(lambda: self._match(first).status != "offered")
        if not self._match(first).battle:
            raise Refused("ended", f"Match {first} is off. {self._match(first).result}.")
        return await self._sit_at(self._match(first).battle)

    async def settled(self, match: int) -> Match:
        """Wait until a match is over, and its outcome is on the sheets."""
        await self.until(lambda: not self._match(match).is_under_way)
        return self._match(match)

    async def open_dispute(self, match: int) -> Dispute:
        """The one that awaits a ruling in a match's battle."""
        battle, dispute = await self._disputed(match)
        await self._client.leave(battle)
        return dispute

    async def rule(
        self,
        match: int,
        verdict: Verdict,
        reason: str,
        *,
        winner: str | int | None = None,
        **in_play: object,
    ) -> None:
        """`winner` is an entrant, "draw" or "neither". `in_play` is as for `Battle.rule`."""
        battle, dispute = await self._disputed(match)
        side: int | str | None = {"draw": "draw", "neither": "nobody"}.get(str(winner))
        if winner is not None and side is None:
            players, number = self._match(match).players, lookup.entrant(self.view, winner)
            if number not in players:
                raise Refused("unknown_entrant", f"{self.view.name(number)} is not in that match.")
            side = battle.view.seats[players.index(number)].side
        await battle.rule(verdict, reason, winner=side, seat=dispute.seat, **in_play)
        await self._client.leave(battle)
        await self.until(lambda: not self._match(match).dispute)

    async def _disputed(self, match: int) -> tuple[Battle, Dispute]:
        if self._match(match).dispute:
            battle = await self.battle(match)
            if waiting := [one for one in battle.view.disputes if one.ruling is None]:
                return battle, waiting[0]
            await self._client.leave(battle)
        raise Refused("unknown_case", f"Match {match} has no dispute that awaits a ruling.")

    def _match(self, number: int) -> Match:
        if (match := self.view.matches.get(str(number))) is None:
            raise Refused("unknown_match", f"There is no match {number}.")
        return match
