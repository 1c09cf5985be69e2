"""Getting from stored entries back to a state."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct

from warlog_engine.registry import AnyView, find_decider
from warlog_engine.view import OMNISCIENT
from warlog_engine.vocabulary import Refusal
from warlog_replay.folding import Step, outranks, read_opening
from warlog_replay.journal import Journal
from warlog_replay.logfile import LogFile
from warlog_replay.records import BadRecord, Entry, Revision, chained, read_record


def steps(entries: Sequence[Entry]) -> Iterator[tuple[Journal, Step]]:
    """Fold a log. The one journal comes with each step, standing just after it."""
    journal = None
    for entry, record in chained(entries):
        if journal is None:
            journal = Journal.open(entry)
            yield journal, Step(entry, record, [], [])
        else:
            yield journal, journal.fold(entry, record)


def fold(entries: Sequence[Entry]) -> Journal:
    folding = steps(entries)
    journal, _ = next(folding)
    for _ in folding:
        pass
    return journal


def newer_revision(entries: Sequence[Entry]) -> Revision | None:
    """The rules that a log is under, if they are newer than the installed ones."""
    opening, _ = read_opening(read_record(entries[0].public, 0))
    decider = find_decider(opening.decider, opening.ruleset)
    *_, last = (record.revision for _, record in chained(entries) if record.revision)
    return last if not isinstance(decider, Refusal) and outranks(last, decider) else None


class Chapter(Struct, frozen=True):
    record: int
    lines: list[str]


class Replay(Struct, frozen=True):
    battle: str
    record: int
    story: list[Chapter]
    view: AnyView


def replay(log: LogFile, to: int | None = None) -> Replay:
    """The story up to a record, and the view there. A finished log shows its secrets too."""
    if log.damage is not None and (to is None or not 0 <= to < len(log.entries)):
        raise log.damage
    private = (read_record(entry.public, entry.number) for entry in log.entries if entry.parts)
    viewer = OMNISCIENT if any(record.witnesses is None for record in private) else None
    folding = steps(log.entries if to is None else log.entries[: to + 1])
    journal, _ = next(folding)
    with presenting(journal):
        story, unseen = [], 0
        for _, step in folding:
            # A declaration or a pledge is no step of its own.
            if (lines := journal.present(step, viewer).lines) or journal.unseen == unseen:
                story.append(Chapter(journal.number, lines))
            unseen = journal.unseen
        return Replay(journal.dice.log, journal.number, story, journal.view(viewer))


@contextmanager
def presenting(journal: Journal) -> Iterator[None]:
    """Forged events can fold into a state that no rule expects."""
    try:
        yield
    except BadRecord:
        raise
    except Exception as error:
        reason = f"its events do not fit the battle ({error!r})"
        raise journal.misfit(journal.number, reason) from error
