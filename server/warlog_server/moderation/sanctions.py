"""The operator's mutes and bans."""

from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.vocabulary import Refused
from warlog_protocol.messages import Sanction
from warlog_server import clock
from warlog_server.store.contract import Store
from warlog_server.store.tables import TEMPORARY, Table


class Sanctions(Struct, frozen=True):
    mute: Sanction | None = None
    ban: Sanction | None = None

    @property
    def current(self) -> "Sanctions":
        return Sanctions(*(one if _holds(one) else None for one in (self.mute, self.ban)))


class _AddressBan(Struct, frozen=True):
    until: int | None


SANCTIONS = Table("sanctions", Sanctions)
"""By guest. The row stays when they are lifted, so that no restore brings them back."""
# There are so few addresses that with a backup's key, each could be found from its digest.
ADDRESSES = Table(f"{TEMPORARY}addresses", str)
"""By guest, the digest of the address that they last came from."""
_ADDRESS_BANS = Table(f"{TEMPORARY}address-bans", _AddressBan)
"""By DIGEST/GUEST. One outlasts its guest, or erasing oneself would be a way round it."""


def _holds(sanction: Sanction | _AddressBan | None) -> bool:
    return sanction is not None and (sanction.until is None or sanction.until > clock.now())


async def in_force(store: Store, guest: str) -> Sanctions:
    return (await SANCTIONS.get(store, guest) or Sanctions()).current


async def banned_among(store: Store, guests: list[str]) -> set[str]:
    found = zip(guests, await SANCTIONS.get_all(store, guests), strict=True)
    return {guest for guest, held in found if held and _holds(held.ban)}


async def set_mute(store: Store, guest: str, mute: Sanction | None) -> None:
    await SANCTIONS.update(store, guest, lambda had: replace(had or Sanctions(), mute=mute))


async def set_ban(store: Store, guest: str, ban: Sanction | None) -> None:
    await SANCTIONS.update(store, guest, lambda had: replace(had or Sanctions(), ban=ban))
    for key in await address_bans_of(store, guest):
        await _ADDRESS_BANS.put(store, key, None)
    if ban is not None and (address := await ADDRESSES.get(store, guest)):
        await cover(store, guest, ban, address)


async def cover(store: Store, guest: str, ban: Sanction, address: str) -> None:
    """A ban covers one address. After a restore, that is the next which its guest comes from."""
    if ban.covers_address and not await address_bans_of(store, guest):
        await _ADDRESS_BANS.put(store, f"{address}/{guest}", _AddressBan(ban.until))


async def address_bans_of(store: Store, guest: str) -> list[str]:
    return [key async for key, _ in _ADDRESS_BANS.scan(store) if key.endswith(f"/{guest}")]


async def address_refusal(store: Store, address: str) -> Refused | None:
    """It gives no reason, since whoever asks may be someone else."""
    ends = [ban.until async for _, ban in _ADDRESS_BANS.scan(store, f"{address}/") if _holds(ban)]
    if not ends:
        return None
    until = None if None in ends else max(filter(None, ends))
    return Refused(
        "banned",
        f"The operator has banned your address {_term(until)}. "
        "From there you can watch, and finish the battles that you are in.",
    )


def refusal(what: str, sanction: Sanction) -> Refused:
    """`what` is "muted" or "banned"."""
    told = f"The operator has {what} you {_term(sanction.until)}. Reason: {sanction.reason}"
    return Refused(what, told)


def _term(until: int | None) -> str:
    if until is None:
        return "for good"
    return f"until {datetime.fromtimestamp(until / 1000, UTC):%Y-%m-%d %H:%M:%S} UTC"
