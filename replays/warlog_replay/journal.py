"""One log's state, and the three ways it advances: writing, folding and re-running."""

from hashlib import sha256
from typing import Any, Self

import msgspec
from msgspec import Struct

from warlog_engine import __version__
from warlog_engine.chance import dice
from warlog_engine.contract import Prompt
from warlog_engine.decider.contract import AnyDecider
from warlog_engine.play import Play, Private
from warlog_engine.registry import AnyView, find_decider
from warlog_engine.text.strings import quoted
from warlog_engine.view import OMNISCIENT, Presentation, Viewer
from warlog_engine.vocabulary import (
    SERVER,
    Command,
    DiceFixed,
    Event,
    Json,
    Refusal,
    Rolled,
    Shuffled,
)
from warlog_replay import records
from warlog_replay.dealer import Dealer, Keys
from warlog_replay.dicecheck import opening_state
from warlog_replay.logfile import stored_size
from warlog_replay.luck import Tally
from warlog_replay.records import BadRecord, Entry, Opening, Part, PlacedEvent, Record

_NO_PART: Part[Json] = Part()
_ENDED = Refusal("ended", "It is over, and nothing follows its seal.")


class NotInstalled(Exception):
    """The log needs a decider or ruleset that this installation lacks."""


class TooNew(BadRecord, NotInstalled):
    """Newer rules than the installed ones wrote a record that these cannot follow."""

    def __init__(self, number: int, revision: records.Revision) -> None:
        super().__init__(number, f"it needs warlog {revision.warlog}, which is newer than this one")
        self.revision = revision

    def __str__(self) -> str:
        return f"This log cannot be followed at record {self.number}: {self.reason}."


class Fault(Exception):
    """A decider broke in mid-command. The journal is spoilt, and must be rebuilt."""

    def __init__(self, *, drew_open: bool, drew_hidden: bool) -> None:
        super().__init__("the rules failed on this command")
        self.drew_open = drew_open
        self.drew_hidden = drew_hidden


class Step(Struct, frozen=True):
    """An entry with its events."""

    entry: Entry
    record: Record[Any]
    public: list[Event]
    private: list[Private]

    def seen_by(self, viewer: Viewer) -> list[Event]:
        if not self.private:
            return self.public
        events = list(self.public)
        for item in reversed(self.private):
            if viewer == OMNISCIENT or viewer in item.audience:
                events.insert(item.place, item.event)
        return events


def current_revision(decider: AnyDecider) -> records.Revision:
    return records.Revision(__version__, decider.revisions)


def outranks(revision: records.Revision, decider: AnyDecider) -> bool:
    ours = decider.revisions
    return any(number > ours.get(name, 0) for name, number in revision.rules.items())


def opening_entry(
    log_id: str, kind: str, ruleset: str, request: Json, secret: bytes, time: int
) -> Entry | Refusal:
    """Record 0 of a new log."""
    decider = find_decider(kind, ruleset)
    if isinstance(decider, Refusal):
        return decider
    setup = decider.prepare(request)
    if isinstance(setup, Refusal):
        return setup
    return opening_with(log_id, kind, ruleset, setup, secret, time)


def opening_with(
    log_id: str, kind: str, ruleset: str, setup: Json, secret: bytes, time: int
) -> Entry | Refusal:
    """The same, from a setup that is already written out."""
    if isinstance(decider := find_decider(kind, ruleset), Refusal):
        return decider
    if isinstance(state := decider.open(setup), Refusal):
        return state
    promise = dice.promise(dice.open_key(secret, 0))
    opening = Opening(log_id, kind, ruleset, setup, dice.commitment(secret), promise)
    public = records.encode(Record(0, time, opening=opening, revision=current_revision(decider)))
    return Entry(0, records.link(records.GENESIS, public), public)


class Journal:
    def __init__(self, decider: AnyDecider, state: Any, entry: Entry, record: Record[Json]) -> None:
        opening, self.revision = read_opening(record)
        self.opening = entry.public
        self.decider = decider
        self.state = state
        self.summary = decider.summary(state)
        self.dice = opening_state(opening)
        self.number = 0
        self.hash = entry.hash
        self.previous_hash = records.GENESIS
        self.time = record.time
        self.waiting_since = record.time
        """When a prompt was last answered or a seat taken. Chat does not count."""
        self.lost_time = 0
        """Since the last command: what went by between a backup and its restoring."""
        self.size = stored_size(entry)
        self.open_dice, self.secret_dice = Tally(), Tally()
        self._hidden_used = 0

    @classmethod
    def open(cls, entry: Entry) -> Self:
        record = records.read_record(entry.public, 0)
        opening, revision = read_opening(record)
        decider = find_decider(opening.decider, opening.ruleset)
        if isinstance(decider, Refusal):
            raise NotInstalled(decider.message)
        state = decider.open(opening.setup)
        if isinstance(state, Refusal) and outranks(revision, decider):
            raise TooNew(0, revision)
        if isinstance(state, Refusal):
            raise BadRecord(0, f"its setup is not legal: {state.message}")
        return cls(decider, state, entry, record)

    @property
    def is_current(self) -> bool:
        """Whether the installed rules are the ones in force."""
        return self.revision.rules == self.decider.revisions

    @property
    def is_newer(self) -> bool:
        """Whether the rules in force are newer than the installed ones."""
        return outranks(self.revision, self.decider)

    def view(self, viewer: Viewer) -> AnyView:
        view: AnyView = self.decider.view(self.state, viewer)
        return view

    def present(self, step: Step, viewer: Viewer) -> Presentation:
        """Present the latest step."""
        out = self.decider.present(self.state, step.seen_by(viewer), viewer)
        if note := _note(step.record):
            out.lines.append(note)
        return out

    def prompt(self, seat: int, prompt_id: str | None) -> Prompt | Refusal:
        """The prompt that a seat names, or with None, whichever it owes."""
        waiting = self.decider.waiting(self.state)
        if not waiting and self.summary.outcome is not None:
            return _ENDED
        if not waiting and self.summary.is_paused:
            return Refusal("paused", "Play is paused.")
        for prompt in waiting:
            if prompt.seat == seat and prompt_id in (prompt.id, None):
                return prompt
        if prompt_id and all(prompt.id != prompt_id for prompt in waiting):
            return Refusal("stale_prompt", f"The prompt {quoted(prompt_id)} has passed.")
        if prompt_id or all(prompt.seat != seat for prompt in waiting):
            return Refusal("not_your_turn", "That decision is not yours to make now.")
        return Refusal("prompt_required", "This command must name the prompt it answers.")

    def write(
        self, keys: Keys, seat: int, command_id: str, prompt: str, command: Command, time: int
    ) -> Step | Refusal:
        """Admit and decide a command. Unless it is refused, the journal moves on to its record."""
        if self.summary.outcome is not None:
            return _ENDED
        if isinstance(admitted := self.decider.admit(self.state, seat, command), Refusal):
            return admitted
        return self._decide(keys, seat, command_id, prompt, admitted, time)

    def _decide(
        self, keys: Keys, seat: int, command_id: str, prompt: str, command: Command, time: int
    ) -> Step | Refusal:
        decider = self.decider
        if self.summary.outcome is not None:
            return _ENDED
        if not command.prompted:
            prompt = ""
        elif isinstance(owed := self.prompt(seat, prompt), Refusal):
            return owed
        time = max(time, self.time)
        dealer = Dealer(self.dice, keys, self._hidden_used)
        play = Play(decider.evolve, self.state, dealer, time, self.number + 1)
        secretive = decider.has_secrets(self.state)
        try:
            refusal = decider.decide(self.state, seat, command, play)
            is_secret = command.secret or play.is_secret
            private = bool(play.private or is_secret)
            if refusal is not None:
                if play.public or play.private:
                    raise RuntimeError(f"refused with {refusal.code} after acting")
                return refusal
            if private and not secretive:
                raise RuntimeError("something is private in a log that has no secrets")
            withheld = command if is_secret else None
            parts = self._parts(keys, dealer, seat, withheld, play.private) if secretive else ()
            record: Record[Any] = Record(
                self.number + 1,
                time,
                None if seat == SERVER else seat,
                command_id,
                prompt,
                None if is_secret else command,
                play.public,
                dealer.key,
                [sha256(part).digest() for part in parts],
                None if decider.summary(self.state).outcome is None else keys.secret,
            )
            return self._append(record, parts, dealer, play.public, play.private)
        except Exception as error:
            hidden = secretive and dealer.drew_hidden
            raise Fault(drew_open=dealer.key is not None, drew_hidden=hidden) from error

    def write_fault(self, keys: Keys, fault: Fault, seat: int | None, time: int) -> Step:
        """Use up the keys that a failed command drew from, so that nothing rolls them again."""
        dealer = Dealer(self.dice, keys, self._hidden_used)
        if fault.drew_open:
            dealer.key = keys.open(self.dice.keys_used)
        if fault.drew_hidden and dealer.salt is not None:
            dealer.stream(hidden=True)
        sender = None if seat == SERVER else seat
        return self._write_own(keys, dealer, time, seat=sender, dice=dealer.key, fault=True)

    def write_upgrade(self, keys: Keys, time: int) -> Step:
        dealer = Dealer(self.dice, keys, self._hidden_used)
        return self._write_own(keys, dealer, time, revision=current_revision(self.decider))

    def write_restored(self, keys: Keys, time: int) -> Step:
        dealer = Dealer(self.dice, keys, self._hidden_used)
        return self._write_own(keys, dealer, time, restored=True)

    def _write_own(self, keys: Keys, dealer: Dealer, time: int, **fields: Any) -> Step:
        secretive = self.decider.has_secrets(self.state)
        parts = self._parts(keys, dealer, None, None, []) if secretive else ()
        digests = [sha256(part).digest() for part in parts]
        record: Record[Any] = Record(self.number + 1, max(time, self.time), parts=digests, **fields)
        return self._append(record, parts, dealer, [], [])

    def _parts(
        self,
        keys: Keys,
        dealer: Dealer,
        sender: int | None,
        secret_command: Command | None,
        private: list[Private],
    ) -> tuple[bytes, ...]:
        placed: list[PlacedEvent[Any]] = [
            PlacedEvent(item.place, item.audience, item.event) for item in private
        ]
        parts: list[Part[Any]] = [
            Part(
                secret_command if seat == sender else None,
                [item for item in placed if seat in item.audience],
            )
            for seat in range(len(self.summary.seats))
        ]
        parts.append(
            Part(secret_command, placed, dealer.hidden_index if dealer.drew_hidden else None)
        )
        return tuple(
            keys.nonce(self.number + 1, index) + records.encode(part)
            for index, part in enumerate(parts)
        )

    def _append(
        self,
        record: Record[Any],
        parts: tuple[bytes, ...],
        dealer: Dealer,
        events: list[Event],
        private: list[Private],
    ) -> Step:
        public = records.encode(record)
        # The keeper's part is the largest.
        if max(len(public), len(parts and parts[-1])) > records.MAX_RECORD_BYTES:
            raise RuntimeError("the record is larger than a reader would accept")
        entry = Entry(record.number, records.link(self.hash, public), public, parts)
        self.dice.salt, self.dice.rolls = dealer.salt, dealer.rolls
        self._hidden_used += dealer.drew_hidden
        return self._advance(Step(entry, record, events, private))

    def _advance(self, step: Step) -> Step:
        entry, record = step.entry, step.record
        self.size += stored_size(entry)
        self.summary = self.decider.summary(self.state)
        for event in step.public:
            if type(event) is Rolled:
                self.open_dice.add(event)
        for item in step.private:
            if type(item.event) is Rolled:
                self.secret_dice.add(item.event)
        if record.restored:
            self.lost_time += record.time - self.time
        elif record.revision is None:
            self.lost_time = 0
        self.previous_hash = self.hash
        self.number, self.hash, self.time = record.number, entry.hash, record.time
        if (key := record.dice) is not None:
            self.dice.keys_used, self.dice.promise = key.index + 1, key.promise
        if record.revision is not None:
            self.revision = record.revision
        # Only a command that the server made, such as seating a player, has no id.
        is_servers = record.command and (record.seat is None or not record.id)
        if record.prompt or record.restored or is_servers:
            self.waiting_since = record.time
        return step

    def fold(self, entry: Entry, record: Record[Json]) -> Step:
        """Apply a stored record's events, consulting no rule."""
        number = record.number
        keeper = records.read_part(entry.parts[-1], number) if entry.parts else _NO_PART
        step = Step(
            entry,
            record,
            [self._event(event, number) for event in record.events],
            [Private(p.place, p.audience, self._event(p.event, number)) for p in keeper.events],
        )
        try:
            for event in step.seen_by(OMNISCIENT):
                if type(event) is Rolled:
                    self.dice.rolls = event.number or self.dice.rolls
                elif type(event) is not Shuffled:
                    self.decider.evolve(self.state, event)
                if type(event) is DiceFixed:
                    self.dice.salt = dice.salt(self.dice.log, map(bytes.fromhex, event.entropy))
        except Exception as error:
            raise self.misfit(number, f"its events do not fit the battle ({error!r})") from error
        self._hidden_used += keeper.hidden is not None
        return self._advance(step)

    def _event(self, data: Json, number: int) -> Event:
        event = self.decider.events.read(data)
        if isinstance(event, Refusal):
            raise self.misfit(number, event.message)
        return event

    def misfit(self, number: int, reason: str) -> BadRecord:
        """For events that these rules cannot follow. Under newer ones, that is no fault."""
        return TooNew(number, self.revision) if self.is_newer else BadRecord(number, reason)

    def rerun(self, keys: Keys, entry: Entry, record: Record[Json]) -> Step:
        """Put a stored record's command through the rules, and insist on the same record."""
        keeper = records.read_part(entry.parts[-1], record.number) if entry.parts else _NO_PART
        if record.fault:
            if record.dice is None and keeper.hidden is None:
                raise BadRecord(record.number, "it is a fault that used up no key")
            fault = Fault(drew_open=record.dice is not None, drew_hidden=keeper.hidden is not None)
            step = self.write_fault(keys, fault, record.seat, record.time)
        elif record.restored:
            step = self.write_restored(keys, record.time)
        elif record.revision is not None:
            dealer = Dealer(self.dice, keys, self._hidden_used)
            step = self._write_own(keys, dealer, record.time, revision=record.revision)
        else:
            step = self._rerun_command(keys, record, record.command or keeper.command)
        if step.entry != entry:
            raise BadRecord(record.number, _difference(step.entry, entry))
        return step

    def _rerun_command(self, keys: Keys, record: Record[Json], data: Json | None) -> Step:
        number = record.number
        if data is None:
            raise BadRecord(number, "it has no command")
        command = self.decider.commands.read(data)
        try:
            step = (
                command
                if isinstance(command, Refusal)
                else self._decide(
                    keys, record.sender, record.id, record.prompt, command, record.time
                )
            )
        except Fault as fault:
            raise BadRecord(number, f"the rules cannot run it ({fault.__cause__!r})") from fault
        if isinstance(step, Refusal):
            raise BadRecord(number, f"its command is illegal ({step.code}): {step.message}")
        return step


def read_opening(record: Record[Json]) -> tuple[Opening, records.Revision]:
    opening, revision = record.opening, record.revision
    if opening is None or revision is None:
        raise BadRecord(0, "it does not open a log")
    if record != Record(0, record.time, opening=opening, revision=revision):
        raise BadRecord(0, "it holds more than an opening")
    return opening, revision


def _note(record: Record[Any]) -> str:
    if record.fault:
        return "The rules failed on a command. It was refused, and the dice it drew are used up."
    if record.restored:
        return (
            "The log was restored to this point from a backup. Later moves may be lost, "
            "and its next dice may have been seen."
        )
    if record.revision is not None:
        return f"From here on the rules are those of warlog {record.revision.warlog}."
    return ""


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
