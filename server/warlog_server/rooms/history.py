"""What a room keeps of its durable records, so as to get back to any of them quickly."""

from collections.abc import Sequence
from functools import partial

from warlog_protocol.messages import Head
from warlog_replay.checkpoints import Checkpoints
from warlog_replay.folding import Step
from warlog_replay.journal import Journal
from warlog_replay.records import GENESIS, BadRecord, Chain, Entry
from warlog_server.node import Node
from warlog_server.shares import Payer, Purpose

BATCH = 256
"""Records read, or folded, at a time."""


class History:
    def __init__(self, log: str, node: Node) -> None:
        self.head = Head(-1, GENESIS)
        self.accepted: dict[tuple[int, str], int] = {}
        """The record that each seat's command made, by the command's id."""
        self.resolutions: dict[int, int | None] = {}
        """By an unsigned declaration, the record that resolved it, or None for a fault."""
        self._unsigned: int | None = None
        self._log, self._node = log, node
        self._checkpoints = Checkpoints()
        self._public = Checkpoints()
        """Without the log's secrets. They are made only when an audit has need of them."""

    def forget_checkpoints(self) -> None:
        self._checkpoints, self._public = Checkpoints(), Checkpoints()

    def add(self, journal: Journal, step: Step) -> None:
        record = step.record
        self.head = Head(record.number, step.entry.hash)
        if record.id:
            self.accepted[record.sender, record.id] = record.number
        if record.move is not None and record.move.signature is None:
            self._unsigned = record.number
        elif record.resolves is not None and record.resolves == self._unsigned:
            self.resolutions[record.resolves] = None if record.fault else record.number
        self._checkpoints.offer(journal)

    async def load(
        self, entries: Sequence[Entry], purpose: Purpose, payer: Payer | None
    ) -> Journal:
        """Begin with these records. It folds their events, and consults no rule."""
        chain = Chain()

        def fold(journal: Journal | None, batch: Sequence[Entry]) -> Journal | None:
            for entry in batch:
                record = chain.add(entry, whole=True)
                if journal is None:
                    journal, self.head = Journal.open(entry), Head(0, entry.hash)
                else:
                    self.add(journal, journal.fold(entry, record))
            return journal

        journal = None
        for start in range(0, len(entries), BATCH):
            work = partial(fold, journal, entries[start : start + BATCH])
            journal = await self._node.shares.run(work, purpose, self._log, payer)
        if journal is None:
            raise BadRecord(0, "it is missing")
        return journal

    async def at(
        self, number: int, purpose: Purpose, payer: Payer | None = None, *, is_public: bool = False
    ) -> Journal:
        """A journal of the caller's own. With `is_public`, it is folded from no private part."""
        run = partial(self._node.shares.run, purpose=purpose, log=self._log, payer=payer)
        # These may be forgotten meanwhile, and nothing made from them may then be kept.
        public = self._public
        usable = [one for one in self._checkpoints.kept if not (is_public and one.has_secrets)]
        earlier = [one for one in usable + public.kept * is_public if one.number <= number]
        if earlier:
            journal = await run(max(earlier, key=lambda one: one.number).open)
        else:
            (first,) = await self.read(0, 1)
            Chain().add(first, whole=True)
            journal = await run(partial(Journal.open, first))

        def fold(entries: list[Entry]) -> None:
            chain = Chain(journal.number, journal.hash)
            for entry in entries:
                record = chain.add(entry, whole=True)
                journal.fold(entry.without_parts() if is_public else entry, record)
                if is_public and journal.decider.has_secrets(journal.state):
                    public.offer(journal)

        while journal.number < number:
            stop = min(journal.number + BATCH, number) + 1
            await run(partial(fold, await self.read(journal.number + 1, stop)))
        return journal

    async def read(self, start: int, stop: int) -> list[Entry]:
        entries = await self._node.store.read(self._log, start, stop) if start < stop else []
        if len(entries) != stop - start:
            missing = set(range(start, stop)) - {entry.number for entry in entries}
            raise BadRecord(min(missing, default=start), "it is missing")
        return entries
