"""A new log's place in the lobby, so that no guest and no address can crowd it."""

from msgspec.structs import replace

from warlog_engine.text.strings import counted
from warlog_engine.view import Kind
from warlog_engine.vocabulary import Refused
from warlog_server.node import Node
from warlog_server.store import indexes
from warlog_server.store.contract import LogInfo

_RECENT = 600_000
"""Milliseconds for which a log counts though it has ended, or ending them would be a way round."""


async def placed(node: Node, info: LogInfo, kind: Kind, *, seeks_players: bool) -> LogInfo:
    """One that `seeks_players` is refused if it cannot be listed, since nobody would come."""
    info, store, settings = replace(info, place="front"), node.store, node.settings
    if info.visibility != "public":
        return info
    # An address gets half of the browser's first page.
    own, shared = (3, 6) if kind == "battle" else (2, 3)
    shares = [
        (info.creator, own, settings.max_listed_per_guest, "You have"),
        (info.network, shared, settings.max_listed_per_address, "Your address has"),
    ]
    for owner, at_front, most, who in shares:
        waiting = await store.count(indexes.listed(owner, "open", kind))
        unfinished = waiting + await store.count(indexes.listed(owner, "running", kind))
        if seeks_players and waiting >= most:
            raise Refused(
                f"too_many_{kind}s",
                f"{who} {counted(waiting, kind)} waiting in the lobby already. "
                "End one, or make this one unlisted and send its link.",
            )
        if not seeks_players and unfinished >= most:
            return replace(info, place="none")
        latest = await store.index(indexes.listed(owner, None, kind), at_front, None)
        recent = sum(one.info.created > info.created - _RECENT for one in latest)
        if max(unfinished, recent) >= at_front:
            info = replace(info, place="back")
    return info
