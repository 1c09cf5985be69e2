"""The code in the operator's link. Whoever can open the store may have it, or replace it."""

import hmac
import secrets
from contextlib import suppress

from warlog_engine.vocabulary import Refused
from warlog_protocol.admin import Act
from warlog_server import clock, keys
from warlog_server.moderation import acts
from warlog_server.settings import Settings
from warlog_server.store.contract import Conflict, Store
from warlog_server.store.opening import open_store
from warlog_server.store.tables import Table

CODES = Table("operator", str)


async def issue(settings: Settings, reason_to_replace: str | None = None) -> str:
    """Raises StoreError or Refused."""
    fresh = secrets.token_hex(20)
    # Opening it to write would make a store where there is none.
    await keys.show(settings)
    async with open_store(settings, "change", needs_logs=False) as store:
        if reason_to_replace is None:
            await CODES.update(store, "link", lambda code: code or fresh)
        else:
            await _replace(store, fresh, acts.checked_reason(reason_to_replace))
        return await CODES.get(store, "link") or fresh


async def _replace(store: Store, code: str, reason: str) -> None:
    act = Act(secrets.token_hex(6), clock.now(), "link", reason, is_done=True)
    while True:
        logged = await acts.plan(store, await acts.in_order(store, act))
        with suppress(Conflict):
            return await store.swap_rows(
                {**logged, **await CODES.plan(store, "link", lambda _: code)}
            )


async def check(store: Store, code: str) -> None:
    wanted = await CODES.get(store, "link")
    if wanted is None or not hmac.compare_digest(wanted.encode(), code.encode()):
        raise Refused(
            "not_operator",
            "That is not the operator's link, or a new one has replaced it. "
            "`warlog admin link` prints it.",
        )
