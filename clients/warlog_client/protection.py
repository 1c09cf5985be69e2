"""The part of a client with which a player reports, mutes, blocks, and sees to their data."""

from warlog_client.battleclient import BattleClient
from warlog_protocol import messages, protection, removal
from warlog_protocol.links import Invitation


class ProtectionClient(BattleClient):
    """A player is named by their guest id, as a seat gives it, or by a name that they claimed."""

    async def report(
        self,
        reason: str,
        log: str | Invitation | None = None,
        *,
        record: int | None = None,
        player: str | None = None,
    ) -> None:
        """Tell the operator of a `record` of a log, or of a `player`, perhaps in a log."""
        link = self._link_to(log) if log else None
        request = protection.Report(reason, record=record, guest=player)
        request.log, request.invitation = (link.log, link.code) if link else (None, None)
        await self._connection.request(request, messages.Done)

    async def mute(self, player: str) -> None:
        """Their chat is left out of what this guest is shown."""
        await self._note_ignored(protection.Ignore(player, "mute"))

    async def block(self, player: str) -> None:
        """As `mute`, and neither can join, challenge or be paired with the other."""
        await self._note_ignored(protection.Ignore(player, "block"))

    async def unblock(self, player: str) -> None:
        """Undo a mute or a block."""
        await self._note_ignored(protection.Ignore(player, None))

    async def ignored(self) -> list[protection.IgnoredGuest]:
        """Those whom this guest has muted or blocked."""
        return await self._note_ignored(protection.AskIgnored())

    async def own_data(self) -> bytes:
        """A zip file of all that the server holds about this guest."""
        return await self._fetch(removal.DownloadOwnData())

    async def erase_self(self) -> removal.Cleaned:
        """For good. This client can then do nothing more."""
        return await self._connection.request(removal.EraseSelf(), removal.Cleaned)

    async def _note_ignored(self, request: messages.Request) -> list[protection.IgnoredGuest]:
        guests = (await self._connection.request(request, protection.Ignored)).guests
        self.server.ignored = {one.guest: one.how for one in guests}
        return guests
