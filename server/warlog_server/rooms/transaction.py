"""The one way that a log grows: load, decide, append, publish."""

from collections.abc import Callable
from functools import partial

import structlog
from msgspec import Struct

from warlog_engine.decider.contract import Alarm
from warlog_engine.vocabulary import SERVER, Command, Refusal, Refused, Resumed, accepted
from warlog_replay.journal import Fault, Journal
from warlog_server import clock
from warlog_server.node import Node
from warlog_server.refusals import check_units, newer_rules
from warlog_server.rooms.replica import Replica
from warlog_server.store.contract import Conflict, StoreError

logger = structlog.get_logger()

_TRIES = 16


class Proposal(Struct, frozen=True):
    seat: int
    command: Command | Refusal
    """One that could not be read is refused only once it is known to be no repeat."""
    id: str = ""
    prompt: str = ""


Propose = Callable[[Journal], Proposal | None]


class Writer:
    def __init__(self, replica: Replica, node: Node) -> None:
        self._replica, self._node, self._log = replica, node, replica.info.id
        self._failed_alarm: Alarm | None = None

    async def transact(self, propose: Propose, *, fresh: bool = False) -> tuple[Journal, int]:
        """Log what `propose` makes of the state. Gives the journal, and the record's number.

        It is called again if another node turns out to be ahead. `fresh` asks the store first,
        for a proposal that may write nothing, and so never find that out.
        """
        replica = self._replica
        await self._node.shares.wait("play", self._log)
        # With no followers, no wake-ups come.
        if fresh or not replica.followers.audiences:
            await replica.catch_up()
        for _ in range(_TRIES):
            # Whatever is slow comes before the lock.
            if replica.journal is None:
                await replica.catch_up()
            try:
                async with replica.lock:
                    if (journal := replica.journal) is None:
                        continue
                    if await self._log_overdue(journal, now := clock.now()):
                        if (proposal := propose(journal)) is None:
                            return journal, journal.number
                        earlier = replica.history.accepted.get((proposal.seat, proposal.id))
                        return journal, earlier or await self._write(journal, proposal, now)
            except Conflict:
                self._node.metrics.conflicts.inc()
            except StoreError as error:
                self._node.store_failed(error)
                why = "The command may or may not be stored; send it again."
                raise Refused("unknown", why) from None
            except Refused as refusal:
                # It may have been refused only because another node is ahead.
                if not await replica.catch_up() or refusal.code == "fault":
                    raise
            else:
                await self._node.uptime.catch_up()
        raise Refused("unavailable", "This log is too busy; try again.")

    async def _write(self, journal: Journal, proposal: Proposal, now: int) -> int:
        """Decide, append and publish."""
        replica, seat, command = self._replica, proposal.seat, accepted(proposal.command)
        if (summary := journal.summary).outcome is None:
            self._check_limits(journal, command)
            await self._log_upgrade(journal)
        write = partial(
            journal.write, replica.keys, seat, proposal.id, proposal.prompt, command, now
        )
        try:
            written = await replica.consult(journal, write)
        except Fault as fault:
            logger.exception(
                "the rules failed", log=self._log, record=replica.history.head.number + 1
            )
            replica.unload(fault, seat)
            why = "The rules failed on this command, so it was not applied."
            raise Refused("fault", why) from None
        except BaseException:
            replica.unload()
            raise
        changed = None if journal.summary is summary else journal.summary
        await replica.append(journal, accepted(written), changed)
        return journal.number

    def _check_limits(self, journal: Journal, command: Command) -> None:
        if self._replica.is_full(journal) and not command.ending:
            raise Refused("log_full", "This log is full: it can only be conceded or finished.")
        if command.recruits:
            # By shares, since what the other seats have brought may be a secret.
            share = self._node.settings.max_units // max(2, len(journal.summary.seats))
            check_units(command.recruits, share, "in one army here")

    async def _log_upgrade(self, journal: Journal) -> None:
        if not journal.is_current:
            if journal.is_newer:
                raise newer_rules(journal.revision.warlog)
            # At the old time, so that the downtime for the upgrade is still to be credited.
            step = journal.write_upgrade(self._replica.keys, journal.time)
            await self._replica.append(journal, step)

    async def _log_overdue(self, journal: Journal, now: int) -> bool:
        """Credit any downtime, and then log each alarm that is due. False asks for another try."""
        decider, uptime = journal.decider, self._node.uptime
        if decider.alarm(journal.state) is None:
            return True
        if uptime.is_behind:
            # A move can be the first thing that follows an outage.
            return False
        await self._log_upgrade(journal)
        if (down := journal.lost_time + uptime.downtime(journal.time, now)) > 0:
            await self._write(journal, Proposal(SERVER, Resumed(down)), now)
        while (alarm := decider.alarm(journal.state)) is not None and alarm.at <= now:
            if alarm == self._failed_alarm:
                break
            try:
                await self._write(journal, Proposal(SERVER, decider.resolve(alarm.command)), now)
            except Refused as refusal:
                if refusal.code not in ("not_due", "log_full"):
                    logger.error("an alarm was refused", log=self._log, code=refusal.code)
                if refusal.code == "fault":
                    # The battle must still be able to end.
                    self._failed_alarm = alarm
                return refusal.code != "fault"
        return True
