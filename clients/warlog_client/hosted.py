"""What following a tournament and following a campaign have in common: a link with a role."""

from contextlib import suppress
from typing import Literal, TypeVar

from msgspec import Struct

from warlog_client.battle import Battle
from warlog_client.battleclient import BattleClient
from warlog_client.followed import Followed
from warlog_engine.campaign.view import CampaignView
from warlog_engine.hosting.roles import ORGANISER
from warlog_engine.hosting.view import Trial
from warlog_engine.tournament.view import TournamentView
from warlog_engine.vocabulary import Json, Refused
from warlog_protocol import messages
from warlog_protocol.links import Invitation

V = TypeVar("V", bound=TournamentView | CampaignView)


class Links(Struct, frozen=True):
    referee: Invitation
    sign_up: Invitation
    entrants: dict[int, Invitation]


class Hosted(Followed[V]):
    _view_type: type[V]

    def __init__(self, client: BattleClient, admitted: messages.Admitted) -> None:
        shared = Invitation(client._connection.shared_url, admitted.log, None, admitted.kind)
        super().__init__(client._connection, shared, admitted.code, self._view_type)
        self.role, self.entrant = admitted.role, admitted.entrant
        self.own_link = self._with(admitted.code)
        """Whoever has it can do all that this client can."""
        self._client = client

    def _with(self, code: str | None) -> Invitation:
        return Invitation(self.link.server, self.id, code, self.link.kind)

    async def _enter(self, *, claim: bool = False) -> messages.Admitted:
        return await self._connection.request(
            messages.Enter(self.id, self._code, claim), messages.Admitted
        )

    async def links(self) -> Links:
        """For the organiser to hand out."""
        if (codes := (await self._enter()).codes) is None:
            raise Refused("not_allowed", "Only the organiser has everyone's links.")
        entrants = {one.seat: self._with(one.code) for one in codes.entrants}
        return Links(self._with(codes.referee), self._with(codes.sign_up), entrants)

    async def reissue(
        self, whose: int | Literal["organiser", "referee", "sign_up"], reason: str
    ) -> Invitation:
        """Replace an entrant's link or a shared one, and give the new one."""
        if whose == "organiser" or whose == ORGANISER:
            return await self._reissue_own(reason)
        await self.send("reissue", link=whose, reason=reason)
        links = await self.links()
        if isinstance(whose, int):
            return links.entrants[whose]
        return links.referee if whose == "referee" else links.sign_up

    async def _reissue_own(self, reason: str) -> Invitation:
        """Only the guest who needs no link could learn the new one."""
        bare = messages.Enter(self.id)
        unaided = await self._connection.request(bare, messages.Admitted)
        if {self.role, unaided.role} != {"organiser"}:
            raise Refused(
                "not_allowed",
                f"The organiser's link is replaced only by the guest who created the "
                f"{self.link.kind}: in that browser, or under that name and server address.",
            )
        # With no code, it can be sent again after a drop.
        self._code = None
        await self.send("reissue", link=ORGANISER, reason=reason)
        self._code = (await self._connection.request(bare, messages.Admitted)).code
        self.own_link = self._with(self._code)
        return self.own_link

    async def send(self, type: str, **fields: object) -> int:
        """Have any command logged, exactly once. Gives its record."""
        return await self._submit({"type": type, **fields})

    async def trial(self, command: Json, *, choices: bool = False) -> Trial:
        """What would become of a command from the organiser, which is not sent."""
        asked = messages.Try(self.id, [command], choices)
        return (await self._connection.request(asked, messages.Tried)).trials[0]

    async def _sit_at(self, battle: str) -> Battle:
        await self._enter(claim=True)
        return await self._client.join(battle)

    async def _battle_of(self, match: int) -> Invitation:
        if not (found := self.view.matches.get(str(match))) or not found.battle:
            raise Refused("unknown_match", f"Match {match} has no battle.")
        # Once this is answered, the battle is there.
        await self._enter()
        return Invitation(None, found.battle, self._code)

    async def battle(self, match: int) -> Battle:
        """Follow a match's battle. An official follows it as its referee."""
        battle = await self._client.watch(await self._battle_of(match))
        battle.link = Invitation(self.link.server, battle.id)
        return battle

    async def battle_file(self, match: int) -> bytes:
        return await self._client.download(await self._battle_of(match))

    async def export(self, what: messages.Export = "archive.zip") -> bytes:
        return await self._client.download(self.own_link, what)

    async def _offer_entropy(self, entropy: bytes) -> None:
        """The client that owns it does this."""
        seat = ORGANISER if self.role == "organiser" else self.entrant
        if seat is not None and self.view.status == "open":
            # It is refused if this seat gave some before, or the start has just come.
            with suppress(Refused):
                await self._give_entropy(seat, entropy)
