"""Taking a line or a name that is about to be removed out of the reasons that quote it."""

import re
from collections.abc import Callable
from functools import partial

from warlog_engine.text.placeholders import REMOVED
from warlog_server.moderation import acts, reports, transcripts
from warlog_server.node import Node
from warlog_server.store import accounts
from warlog_server.store.contract import Store


def _without(text: str) -> Callable[[str], str]:
    return partial(re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", re.IGNORECASE).sub, REMOVED)


async def of_line(node: Node, log: str, record: int) -> None:
    store, stored = node.store, await node.store.find(log)
    texts = await transcripts.of_log(node, stored, {}) if stored else []
    if line := next((one for one in texts if one.record == record and not one.is_removed), None):
        writers, change = {line.guest} - {""}, _without(line.text)
        await reports.reword(store, lambda one: one.log == log or one.guest in writers, change)
        await acts.reword(store, lambda one: one.log == log or one.guest in writers, change)


async def of_guest(store: Store, guest: str) -> None:
    if account := await accounts.find(store, guest):
        await acts.reword(store, lambda act: act.guest == guest, _without(account.name))
