"""Where each guest's devices take their pushes."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import lru_cache
from typing import TYPE_CHECKING

from warlog_engine.chance.dice import mac
from warlog_engine.vocabulary import Refused
from warlog_protocol.notifications import PushSubscription
from warlog_server.node import Node
from warlog_server.notifications import addresses
from warlog_server.store import accounts
from warlog_server.store.contract import Store
from warlog_server.store.tables import TEMPORARY, Table

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey

ByDevice = dict[str, PushSubscription]

SUBSCRIPTIONS = Table("push-subscriptions", ByDevice)
"""By guest. The row stays when it is emptied, so that no restore brings one back."""
PUSHED = Table(f"{TEMPORARY}pushed", dict[str, str])
"""By guest and then by battle, the turn that they have been told of."""


@lru_cache(1)
def vapid_key(address_key: bytes) -> "EllipticCurvePrivateKey":
    """Browsers subscribe to this key, so it comes from one that a rotation hands on."""
    from cryptography.hazmat.primitives.asymmetric import ec

    number = int.from_bytes(mac(address_key, b"warlog/vapid")) % (ec.SECP256R1.group_order - 1)
    return ec.derive_private_key(number + 1, ec.SECP256R1())


def public_key(node: Node) -> str | None:
    if node.settings.web_push is None:
        return None
    point = vapid_key(node.keys.address_key).public_key().public_numbers()
    return urlsafe_b64encode(b"\4" + point.x.to_bytes(32) + point.y.to_bytes(32)).decode()[:87]


def _check(node: Node, subscription: PushSubscription) -> None:
    if node.settings.web_push is None:
        raise Refused("no_push", "This server's operator has not turned Web Push on.")
    if addresses.push_origin(subscription.endpoint, node.settings.push_services) is None:
        raise Refused("unknown_push_service", "This server does not post to that push service.")
    from cryptography.hazmat.primitives.asymmetric import ec

    point = urlsafe_b64decode(subscription.keys.p256dh + "=")
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    except ValueError:
        raise Refused("malformed", "That subscription's `p256dh` is not a P-256 key.") from None


async def _devices(store: Store, guest: str) -> dict[bytes, str]:
    account = await accounts.find(store, guest)
    return {one.token_hash: one.id for one in account.devices} if account else {}


async def current(store: Store, guest: str) -> ByDevice:
    """Not those of a device that has been revoked."""
    stored, devices = await SUBSCRIPTIONS.get(store, guest), await _devices(store, guest)
    return {id: one for id, one in (stored or {}).items() if id in devices.values()}


async def set_own(node: Node, guest: str, token: str, new: PushSubscription | None) -> None:
    if new is not None:
        _check(node, new)
    devices = await _devices(node.store, guest)
    if (own := devices.get(accounts.token_hash(token))) is None:
        raise Refused("bad_token", "This server no longer knows you.")

    def change(had: ByDevice | None) -> ByDevice:
        # A browser that has had two tokens is still told once.
        replaced = {one.endpoint for one in (new, (had or {}).get(own)) if one}
        rest = {
            id: one
            for id, one in (had or {}).items()
            if id in devices.values() and one.endpoint not in replaced
        }
        return rest if new is None else rest | {own: new}

    # Each page that is opened says it again.
    if change(stored := await SUBSCRIPTIONS.get(node.store, guest)) != (stored or {}):
        await SUBSCRIPTIONS.update(node.store, guest, change)


async def drop(store: Store, guest: str, gone: PushSubscription) -> None:
    await SUBSCRIPTIONS.update(
        store, guest, lambda had: had and {id: one for id, one in had.items() if one != gone}
    )
