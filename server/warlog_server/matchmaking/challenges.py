"""Challenges to a player by their claimed name. They lead to a friendly battle, never rated."""

import secrets
from contextlib import suppress
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.decider.deliveries import log_id
from warlog_engine.paces import CLOCKS, Pace, is_live
from warlog_engine.terms import Terms
from warlog_engine.text.placeholders import REMOVED
from warlog_engine.text.strings import counted, quoted
from warlog_engine.vocabulary import Refused
from warlog_protocol.matchmaking import AnswerChallenge, Challenge, ChallengeStatus, SendChallenge
from warlog_server import clock
from warlog_server.moderation import blocks
from warlog_server.node import Node
from warlog_server.rooms.creating import LogCreator
from warlog_server.store import accounts, removals
from warlog_server.store.contract import Conflict
from warlog_server.store.tables import Table

MOST_SENT, MOST_RECEIVED, _MOST_CLOSED = 10, 30, 20
_MINUTE = 60_000
_LIVE, _OTHERWISE = 15 * _MINUTE, 3 * 24 * 60 * _MINUTE
_KEPT = 10 * _MINUTE
"""After it closes, so that both players can see how."""
_CLOSED: dict[str, ChallengeStatus] = {
    "accept": "accepted",
    "decline": "declined",
    "withdraw": "withdrawn",
}


class Sent(Struct, frozen=True):
    id: str
    sender: str
    receiver: str
    ruleset: str
    pace: Pace
    closes: int
    """When it will expire, or was answered."""
    answer: ChallengeStatus = "open"
    log: str | None = None

    @property
    def status(self) -> ChallengeStatus:
        return "expired" if self.answer == "open" and self.closes <= clock.now() else self.answer


CHALLENGES = Table("challenges", list[Sent])
"""By guest, those sent and those received. A row stays, so that no restore reopens any."""


def _recent(row: list[Sent] | None) -> list[Sent]:
    return [one for one in row or () if one.closes + _KEPT > clock.now()]


def _with(old: Sent | None, new: Sent, row: list[Sent] | None) -> list[Sent]:
    kept = _recent(row)
    if old is None:
        _check_room(new, [one for one in kept if one.status == "open"])
    elif old not in kept:
        raise Refused("challenge_closed", "That challenge has just been answered or withdrawn.")
    kept = [one for one in kept if one.id != new.id] + [new]
    closed = sorted((one for one in kept if one.status != "open"), key=lambda one: one.closes)
    return [one for one in kept if one not in closed[:-_MOST_CLOSED]]


def _check_room(new: Sent, standing: list[Sent]) -> None:
    sent = [one.receiver for one in standing if one.sender == new.sender]
    if new.receiver in sent:
        why = "Your challenge to that player still stands: withdraw it to send another."
        raise Refused("already_challenged", why)
    if len(sent) >= MOST_SENT:
        why = f"You may have {counted(MOST_SENT, 'challenge')} waiting: withdraw one first."
        raise Refused("too_many_challenges", why)
    if sum(one.receiver == new.receiver for one in standing) >= MOST_RECEIVED:
        raise Refused("too_many_challenges", "That player has too many challenges to answer.")


class Challenges:
    def __init__(self, node: Node, creator: LogCreator) -> None:
        self._node, self._store, self._creator = node, node.store, creator

    async def _save(self, old: Sent | None, new: Sent) -> None:
        """In the rows of both players, in one write."""
        change = partial(_with, old, new)
        while True:
            swaps = dict(await CHALLENGES.plan(self._store, new.sender, change))
            swaps |= await CHALLENGES.plan(self._store, new.receiver, change)
            with suppress(Conflict):
                return await self._store.swap_rows(swaps)

    async def _find(self, guest: str, id: str) -> Sent | None:
        row = _recent(await CHALLENGES.get(self._store, guest))
        return next((one for one in row if one.id == id), None)

    async def send(self, guest: str, network: str, request: SendChallenge) -> Challenge:
        id = log_id(f"{guest}/{request.id}")[:8]
        if (sent := await self._find(guest, id)) is None:
            if (other := await accounts.by_name(self._store, request.name)) is None:
                why = (
                    f"Nobody has claimed the name {quoted(request.name)}. Send them a link instead."
                )
                raise Refused("unknown_player", why)
            if other.id == guest:
                raise Refused("bad_setup", "You cannot challenge yourself.")
            await self._creator.check_room_for(guest, network)
            closes = clock.now() + (_LIVE if is_live(CLOCKS[request.pace]) else _OTHERWISE)
            sent = Sent(id, guest, other.id, request.ruleset, request.pace, closes)
            await self._check_may_meet(sent)
            await self._save(None, sent)
            if self._node.on_challenge is not None:
                self._node.on_challenge(sent.receiver, sent.sender, sent.closes)
        return await self._shown(guest, sent)

    async def _check_may_meet(self, sent: Sent) -> None:
        if not await blocks.may_meet(self._store, sent.sender, sent.receiver):
            why = "You cannot play them: there is a block between you, or they are banned."
            raise Refused("blocked", why)

    async def answer(self, guest: str, network: str, request: AnswerChallenge) -> Challenge:
        if (sent := await self._find(guest, request.challenge)) is None:
            raise Refused("unknown_challenge", "You have no such challenge. It may have expired.")
        if (request.answer == "withdraw") != (guest == sent.sender):
            why = "Whoever sent a challenge may withdraw it, and the other may accept or decline."
            raise Refused("not_allowed", why)
        if sent.status not in ("open", wanted := _CLOSED[request.answer]):
            what = "has expired" if sent.status == "expired" else f"was {sent.status}"
            raise Refused("challenge_closed", f"That challenge {what}.")
        if sent.status == "open":
            answered = replace(sent, answer=wanted, closes=clock.now())
            if wanted == "accepted":
                await self._check_may_meet(sent)
                await self._creator.check_room_for(guest, network)
                answered = replace(answered, log=log_id(secrets.token_hex()))
            await self._save(sent, answered)
            sent = answered
        if sent.log is not None:
            # If this node dies first, the client asks another.
            players = secrets.SystemRandom().sample([sent.sender, sent.receiver], 2)
            about = (sent.log, sent.ruleset, Terms(CLOCKS[sent.pace]), players)
            await self._creator.open_between(*about, network=network, creator=guest)
        return await self._shown(guest, sent)

    async def _shown(self, guest: str, sent: Sent) -> Challenge:
        is_own, status, log = guest == sent.sender, sent.status, sent.log
        other = await accounts.find(self._store, sent.receiver if is_own else sent.sender)
        if log is not None and await self._store.find(log) is None:
            # It is about to be opened, unless the operator has deleted it.
            status, log = "expired" if await removals.is_deleted(self._store, log) else "open", None
        if status == "open" and not (other and await blocks.may_meet(self._store, guest, other.id)):
            status = "declined" if is_own else "withdrawn"
        who = (other.id, other.name) if other else ("", REMOVED)
        return Challenge(sent.id, is_own, *who, sent.ruleset, sent.pace, status, sent.closes, log)

    async def of_all(self, guests: list[str]) -> dict[str, list[Challenge]]:
        rows = await CHALLENGES.get_all(self._store, guests) if guests else []
        return {
            guest: [await self._shown(guest, one) for one in _recent(row)]
            for guest, row in zip(guests, rows, strict=True)
        }
