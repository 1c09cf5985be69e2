"""Answering a player who reports, mutes or blocks another."""

from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import Refused
from warlog_protocol import messages, protection
from warlog_server import clock
from warlog_server.moderation import acts, blocks, reports, transcripts
from warlog_server.node import Node
from warlog_server.ratelimits import AddressLimits, too_fast
from warlog_server.refusals import unknown_log
from warlog_server.rooms import seating
from warlog_server.store import accounts
from warlog_server.store.contract import Guest, Store


async def answer(
    node: Node, guest: Guest, address: AddressLimits, request: protection.ProtectionRequest
) -> protection.Ignored | messages.Done:
    store = node.store
    if isinstance(request, protection.Report):
        report = await _report(node, guest, request)
        if not address.new_reports.take():
            raise too_fast("reports from your address")
        async with address.creating:
            await reports.file(store, report, address.digest(node.keys.address_key))
        return messages.Done()
    if isinstance(request, protection.Ignore):
        is_listed = request.guest in await blocks.ignored_by(store, guest.id)
        other = request.guest if is_listed else await _other(store, guest, request.guest)
        await blocks.ignore(store, guest.id, other, request.how)
    ignored = await blocks.ignored_by(store, guest.id)
    names = await names_of(store, [*ignored])
    return protection.Ignored(
        [protection.IgnoredGuest(id, names.get(id, ""), how) for id, how in ignored.items()]
    )


async def names_of(store: Store, guests: list[str]) -> dict[str, str]:
    """Those who are erased are left out."""
    found = await accounts.ACCOUNTS.get_all(store, [*filter(None, {*guests})])
    return {one.id: one.name for one in found if one and one.devices}


async def find_guest(store: Store, typed: str) -> accounts.Account:
    if account := await accounts.find(store, typed) or await accounts.by_name(store, typed):
        return account
    raise Refused("unknown_guest", f"No guest has the id or the claimed name {quoted(typed)}.")


async def _other(store: Store, guest: Guest, typed: str) -> str:
    if (other := (await find_guest(store, typed)).id) == guest.id:
        raise Refused("not_allowed", "That is you.")
    return other


async def _report(node: Node, guest: Guest, request: protection.Report) -> reports.Report:
    about = (clock.now(), guest.id, acts.checked_reason(request.reason))
    given = [one for one in (request.record, request.chat, request.guest) if one is not None]
    if len(given) != 1 or not (request.log or request.guest):
        raise Refused("malformed", "Report a line, by its log and its record, or else a player.")
    if request.log is not None:
        stored = await node.store.find(request.log)
        battle = stored and await transcripts.battle_of(node, stored)
        if not (
            battle and seating.may_read(battle.info, battle.summary, guest, request.invitation)
        ):
            raise unknown_log(request.log)
    if request.guest is not None:
        other = await _other(node.store, guest, request.guest)
        return reports.Report(*about, other, request.log or "", None)
    texts = await transcripts.of_log(node, stored, {}) if stored else []
    chat = dict(enumerate(one for one in texts if one.kind == "chat"))
    by_record = {one.record: one for one in texts}
    line = chat.get(request.chat or 0) if request.record is None else by_record.get(request.record)
    if line is None or line.is_removed:
        raise Refused("unknown_record", "That record holds nothing that anyone typed.")
    if line.guest == guest.id:
        raise Refused("not_allowed", "That line is your own.")
    return reports.Report(*about, line.guest, line.log, line.record)
