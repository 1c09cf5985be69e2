"""Putting a stored record through the rules again, and insisting on the same record."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from warlog_engine.text.strings import quoted
from warlog_engine.vocabulary import (
    Json,
    Refusal,
)
from warlog_replay import records
from warlog_replay.checkpoints import Checkpoint
from warlog_replay.dealer import Keys
from warlog_replay.folding import NO_PART, Step
from warlog_replay.journal import Fault, Journal
from warlog_replay.pledges import check_digest
from warlog_replay.records import BadRecord, Entry, Part, Record


def rerun(journal: Journal, keys: Keys, entry: Entry, record: Record[Json]) -> Step:
    """Signatures are for `Pledges.check`."""
    number = record.number
    keeper = records.read_part(entry.parts[-1], number) if entry.parts else NO_PART
    journal.texts.offer(entry.texts)
    try:
        step = _write_again(journal, keys, record, keeper)
    except Fault as fault:
        raise BadRecord(number, f"the rules cannot run it ({fault.__cause__!r})") from fault
    if isinstance(step, Refusal):
        raise BadRecord(number, f"its command is illegal ({step.code}): {step.message}")
    if (step.entry.public, step.entry.parts) != (entry.public, entry.parts):
        raise BadRecord(number, _difference(step.entry, entry))
    return step


def _write_again(
    journal: Journal, keys: Keys, record: Record[Json], keeper: Part[Json]
) -> Step | Refusal:
    number, written, declared = record.number, record.written or keeper.written, journal.declared
    head: Record[Any] = Record(number, record.time)
    if record.restored or record.revision is not None:
        return journal.write_own(
            keys, replace(head, restored=record.restored, revision=record.revision)
        )
    if committed := declared or record.move:
        check_digest(written or b"", committed.digest, number)
    if record.fault:
        return _fault_again(journal, keys, record, keeper, written)
    if declared is not None:
        if max(record.waits, default=0) > record.time - declared.time:
            raise BadRecord(number, "a witness is charged more time than went by")
        return journal.resolve(keys, record.answers, record.waits, record.time, written)
    head = replace(head, seat=record.seat, id=record.id, pledge=record.pledge)
    if record.move is not None:
        head = replace(head, move=record.move, written=written)
    elif record.pledge or record.handover:
        return journal.write_own(keys, replace(head, handover=record.handover))
    head = replace(head, prompt=record.prompt)
    if record.witnesses is not None:
        return journal.declare(keys, head, written or b"")
    if (data := record.command or keeper.command) is None:
        raise BadRecord(number, "it has no command")
    command = journal.decider.commands.read(data)
    return command if isinstance(command, Refusal) else journal.decide(keys, head, command)


def _fault_again(
    journal: Journal, keys: Keys, record: Record[Json], keeper: Part[Json], written: bytes | None
) -> Step:
    if record.dice is None and keeper.hidden is None:
        raise BadRecord(record.number, "it is a fault that used up no key")
    if journal.declared is not None:
        with suppress(Fault):
            Checkpoint(journal).open().resolve(keys, record.answers, [], record.time, written)
            raise BadRecord(record.number, "it calls a roll a fault, though the rules can make it")
    fault = Fault(drew_open=record.dice is not None, drew_hidden=keeper.hidden is not None)
    fault.answers = record.answers
    return journal.write_fault(keys, fault, record.sender, record.time, written)


def _difference(expected: Entry, stored: Entry) -> str:
    ours, theirs = (
        records.read_record(entry.public, stored.number) for entry in (expected, stored)
    )
    for index in range(max(len(ours.events), len(theirs.events))):
        wanted, found = ours.events[index : index + 1], theirs.events[index : index + 1]
        if wanted != found:
            return f"it has {_shown(found)} where the rules give {_shown(wanted)}"
    for name in msgspec.structs.asdict(ours):
        if getattr(ours, name) != getattr(theirs, name):
            return f"its `{name}` is not what the rules give"
    return "it is not encoded as warlog encodes it"


def _shown(events: list[Json]) -> str:
    return f"the event {quoted(events[0])}" if events else "no further event"
