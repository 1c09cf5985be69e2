"""The part of a client that claims names, reads profiles and looks after a player's devices."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from warlog_client.battle import Battle
from warlog_client.battleclient import BattleClient
from warlog_engine.vocabulary import Refused
from warlog_protocol import messages, profiles
from warlog_protocol.links import Identity
from warlog_replay.signing import SEED_BYTES, PlayerKey


class ProfileClient(BattleClient):
    async def claim(self, name: str | None = None) -> None:
        """Make a name this guest's alone, with a public profile. By default it is their own."""
        name, key = (self.server.name or "") if name is None else name, self._player.key
        request = profiles.Claim(name, key.public, key.vouch_for(self.server.guest or ""))
        await self._connection.request(request, messages.Done)
        self.server.name, self.server.is_claimed = name.strip(" "), True

    async def release(self) -> None:
        """Give up the claim, and close the profile."""
        await self._connection.request(profiles.Release(), messages.Done)
        self.server.is_claimed = False

    async def profile(self, name: str) -> profiles.Profile:
        while True:
            profile = await self._connection.request(profiles.AskProfile(name), profiles.Profile)
            if not profile.unreviewed:
                return profile

    async def played(
        self,
        name: str,
        *,
        ruleset: str | None = None,
        result: profiles.Result | None = None,
        opponent: str | None = None,
        before: str | None = None,
        limit: int = 20,
    ) -> profiles.Played:
        """A page of a profile's battles, newest first. Its `before` asks for the next."""
        request = profiles.ListPlayed(name, ruleset, result, opponent, before, limit)
        return await self._connection.request(request, profiles.Played)

    async def names(self, shown: Sequence[tuple[str, str]]) -> list[profiles.NameStatus]:
        """For each guest and name, whether they have a profile, and whether it is another's."""
        found = []
        for start in range(0, len(shown), profiles.MOST_NAMES):
            request = profiles.AskNames([*shown[start : start + profiles.MOST_NAMES]])
            found += (await self._connection.request(request, profiles.Names)).names
        return found

    async def devices(self) -> list[profiles.Device]:
        return (await self._connection.request(profiles.ListDevices(), profiles.Devices)).devices

    async def _add_device(self, kind: Literal["device", "link"]) -> str:
        token = secrets.token_urlsafe(32)
        await self._connection.request(profiles.AddDevice(token, kind), profiles.Devices)
        return token

    async def identity_link(self) -> str:
        """A new link that carries this guest and their seed to another device."""
        token = await self._add_device("link")
        return str(Identity(self._connection.shared_url, self.server.key[:32], token, self.seed))

    async def renew_token(self) -> None:
        """Go on as a new device, with a new `token`. The old one works until it is revoked."""
        await self._connection.use_token(await self._add_device("device"))

    async def revoke(self, device: str, *, seed: str | None = None) -> list[str]:
        """End a device's or a link's token, and take a new `seed`. Keep that, and `token` too.

        Gives the battles under way in which the seat could not yet be moved to the new key.
        """
        player = self._player
        key = PlayerKey.from_hex(seed or secrets.token_hex(SEED_BYTES))
        own = next((one for one in await self.devices() if one.is_own), None)
        if own and (own.id == device or own.kind == "link"):
            await self.renew_token()
        proof = key.vouch_for(self.server.guest or "")
        request = profiles.Revoke(device, key.public, proof, player.key.public)
        player.others.append(key)
        await self._connection.request(request, profiles.Devices)
        player.take_up(key)
        return [log for log in await self._under_way() if not await self._move_seat(log)]

    async def _under_way(self) -> list[str]:
        found: list[messages.Listing] = []
        for status in ("open", "running"):
            before = None
            while page := await self.lobby(status, mine=True, before=before):
                found, before = found + page, page[-1].log
        own = self.server.guest
        return [one.log for one in found if any(seat.guest == own for seat in one.summary.seats)]

    async def _move_seat(self, log: str) -> bool:
        known = self._followed.get(log)
        with suppress(Refused):
            if isinstance(known, Battle) and known._start == 0 and not known._is_lost:
                return await known._move_to_new_key()
            battle = await self.watch(log)
            try:
                return await battle._move_to_new_key()
            finally:
                await self.leave(battle)
        return False
