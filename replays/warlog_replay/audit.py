"""Every roll of a log, recomputed and explained. A bad die is reported, not fatal."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from warlog_engine.chance import dice
from warlog_engine.chance.odds import at_least, ratio, results_of
from warlog_engine.contract import Explanation
from warlog_engine.registry import HOSTS
from warlog_engine.table.model import Intervened, Judged
from warlog_engine.table.referee_acts import POOL
from warlog_engine.terms import Ruling
from warlog_engine.text.placeholders import Texts
from warlog_engine.view import OMNISCIENT, Line
from warlog_engine.vocabulary import DiceFixed, Json, Rolled, Shuffled
from warlog_replay.dealer import DiceState, open_salt
from warlog_replay.dicecheck import opening_state
from warlog_replay.findings import (
    AuditedRoll,
    Consequence,
    RecordAudit,
    RefereesAct,
    Source,
    Witness,
)
from warlog_replay.folding import NotInstalled, Step, read_opening
from warlog_replay.journal import Journal
from warlog_replay.logfile import LogFile
from warlog_replay.luck import Luck, Tally, luck
from warlog_replay.pledges import Pledges, PledgeState
from warlog_replay.records import BadRecord, Entry, Record, convert, read_part, read_record
from warlog_replay.signing import pledged
from warlog_replay.texts import opening_texts
from warlog_replay.verify import Report, revealed_secret, seats_out, verify

# Beyond these, which no game comes near, a crafted file could make exact chances take for ever.
_MOST_DICE, _MOST_SIDES, _MOST_KINDS_OF_POOL = 64, 20, 300


class Audit(Struct, frozen=True):
    battle: str
    secret: str | None
    commitment: str
    entropy: list[str]
    salt: str | None
    seats: list[str]
    rolls: list[AuditedRoll]
    secret_rolls: list[AuditedRoll]
    luck: list[Luck]
    verification: Report
    acts: list[RefereesAct]


def audit(log: LogFile) -> Audit:
    """Raises BadRecord only if not even the opening can be read."""
    if not log.entries:
        raise log.damage or BadRecord(0, "the file has no records")
    opening, _ = read_opening(read_record(log.entries[0].public, 0))
    pledges = Pledges(PledgeState(opening.log, opening.format), 0, log.entries[0].hash)
    auditor = Auditor(revealed_secret(log.entries), opening_state(opening), pledges)
    auditor.texts = opening_texts(log.entries[0])
    with suppress(NotInstalled, BadRecord):
        auditor.journal = Journal.open(log.entries[0])
    # The verification names a bad record; the rolls before it are still worth showing.
    with suppress(BadRecord):
        auditor.add_all(log.entries[1:])
    return Audit(
        battle=opening.log,
        secret=auditor.secret.hex() if auditor.secret else None,
        commitment=opening.commitment.hex(),
        entropy=auditor.entropy,
        salt=auditor.salt.hex() or None,
        seats=[seat.name for seat in auditor.journal.summary.seats] if auditor.journal else [],
        rolls=auditor.rolls,
        secret_rolls=auditor.secret_rolls,
        luck=auditor.findings.luck,
        verification=verify(log),
        acts=auditor.acts,
    )


def audit_record(before: Journal, entry: Entry, secret: bytes | None) -> "Auditor":
    """With the rolls of the record that follows `before`, which it uses up."""
    auditor = Auditor(secret, before.dice, deepcopy(before.pledges))
    auditor.texts = before.texts
    auditor.journal, auditor.tallies[False] = before, deepcopy(before.open_dice)
    if secret is not None:
        auditor.tallies[True] = deepcopy(before.secret_dice)
    auditor.add_all([entry])
    return auditor


class _Missed(Struct, frozen=True):
    """A record that rolled without some answers, whose values may yet be revealed."""

    key: bytes
    rolls: range
    values: dict[int, bytes]
    pledges: dict[int, bytes]


class Auditor:
    """Takes a log's records in order. Without a `journal`, it recomputes and does not explain."""

    def __init__(self, secret: bytes | None, start: DiceState, pledges: Pledges) -> None:
        self.secret = secret
        self.journal: Journal | None = None
        self.texts = Texts()
        self.tallies = {False: Tally(), True: Tally()}
        """Of open rolls, and of secret ones."""
        self.entropy: list[str] = []
        self.salt = start.salt or b""
        self.rolls: list[AuditedRoll] = []
        self.secret_rolls: list[AuditedRoll] = []
        self.acts: list[RefereesAct] = []
        self.unrevealed: dict[int, _Missed] = {}
        """By the seat whose next pledge would reveal a value."""
        self._pledges = pledges
        self._step: Step | None = None
        self._log, self._promise = start.log, start.promise
        self._pools: set[tuple[object, ...]] = set()

    @property
    def findings(self) -> RecordAudit:
        thrown = (
            (seat, sides, faces)
            for tally in self.tallies.values()
            for (seat, sides), faces in tally.faces.items()
            if sides <= _MOST_SIDES
        )
        return RecordAudit(self.rolls, self.secret_rolls, luck(thrown))

    def add_all(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self._add(entry, read_record(entry.public, entry.number))

    def look_for_values(self, later: Iterable[Entry]) -> None:
        for entry in later:
            if self.unrevealed:
                self._reveal(read_record(entry.public, entry.number))

    def _reveal(self, record: Record[Json]) -> None:
        if (seat := record.seat) is None or record.pledge is None or seat not in self.unrevealed:
            return
        missed, value = self.unrevealed.pop(seat), record.pledge.missed
        if value is not None and pledged(value) == missed.pledges[seat]:
            missed.values[seat] = value
        if missed.values.keys() == missed.pledges.keys():
            salt = dice.witnessed_salt(self.salt, sorted(missed.values.items()))
            stream = dice.Stream(missed.key, salt)
            for index in missed.rolls:
                roll = self.rolls[index]
                faces = stream.faces(len(roll.faces), roll.sides)
                self.rolls[index] = replace(roll, would_have_been=faces)

    def _add(self, entry: Entry, record: Record[Json]) -> None:
        if entry.texts:
            self.texts.add(entry.texts, entry.public)
        self._reveal(record)
        seats, first = self._pledges.state.seats, len(self.rolls)
        held = {seat: one.hash for seat, one in seats.items()}
        out = seats_out(self.journal, self._pledges) if record.dice else set()
        missing = self._pledges.add(record, entry.hash).missing
        self._add_dice(entry, record)
        if record.dice is None:
            return
        values = {answer.seat: answer.value for answer in record.answers}
        asked = {seat: held.get(seat, b"") for seat in (*values, *missing)}
        witnesses = [Witness(seat, asked[seat].hex(), one.hex()) for seat, one in values.items()]
        away = sorted({seat for seat, one in seats.items() if one.key} - asked.keys() - out)
        self.rolls[first:] = [
            replace(roll, witnesses=witnesses, missing=[*missing], away=away)
            for roll in self.rolls[first:]
        ]
        missed = _Missed(record.dice.key, range(first, len(self.rolls)), values, asked)
        self.unrevealed |= dict.fromkeys(missing, missed)

    def _add_dice(self, entry: Entry, record: Record[Json]) -> None:
        told = self._explanations(entry, record)
        for event in record.events:
            if event.get("type") == "dice_fixed":
                self._fix(convert(event, DiceFixed, record.number), record.number)
            elif event.get("type") == "intervened":
                self._note(convert(event, Intervened, record.number), record.number)
            elif event.get("type") == "judged":
                self._note(convert(event, Judged, record.number).ruling, record.number)
        shown = record.dice
        if shown is None:
            proof = _Proof(None, None, promised=False, from_secret=None)
        else:
            genuine = dice.open_key(self.secret, shown.index) == shown.key if self.secret else None
            proof = _Proof(
                shown.index, shown.key, dice.promise(shown.key) == self._promise, genuine
            )
            self._promise = shown.promise
        salt = open_salt(self.salt, record.answers)
        self._recompute(record.number, record.events, proof, salt, told[False], secret=False)
        if entry.parts and self.secret:
            keeper = read_part(entry.parts[-1], record.number)
            if keeper.hidden is not None:
                proof = _Proof(
                    keeper.hidden, dice.hidden_key(self.secret, keeper.hidden), True, True
                )
                events = [placed.event for placed in keeper.events]
                self._recompute(record.number, events, proof, self.salt, told[True], secret=True)

    def _note(self, act: Intervened | Ruling, number: int) -> None:
        story: list[Line] = []
        # As in `_explanations`, a forged record may fold and still make no sense.
        with suppress(Exception):
            if self.journal is not None and self._step is not None:
                story = self.journal.present(self._step, OMNISCIENT).story
        told = [line.text for line in story if line.kind != "intervened"]
        act = self.texts.reveal(act)
        self.acts.append(RefereesAct(number, act.by, act.reason, told))

    def _is_tractable(self, roll: Rolled) -> bool:
        if len(roll.faces) == 1 and not roll.scores and roll.sides > _MOST_SIDES:
            return True
        pool = (len(roll.faces), roll.sides, roll.need, roll.keep, roll.scores)
        if len(self._pools) < _MOST_KINDS_OF_POOL:
            self._pools.add(pool)
        most_dice = _MOST_DICE // 8 if roll.keep else _MOST_DICE
        return pool in self._pools and len(roll.faces) <= most_dice and roll.sides <= _MOST_SIDES

    def _fix(self, fixed: DiceFixed, number: int) -> None:
        try:
            self.salt = dice.salt(self._log, map(bytes.fromhex, fixed.entropy))
        except ValueError as error:
            raise BadRecord(number, "its entropy is not hex") from error
        self.entropy = fixed.entropy

    def _explanations(
        self, entry: Entry, record: Record[Json]
    ) -> dict[bool, Iterator[Explanation]]:
        """The ruleset's words for the record's open rolls (False) and secret ones (True)."""
        told: dict[bool, list[Explanation]] = {False: [], True: []}
        if (journal := self.journal) is not None:
            try:
                step = self._step = journal.fold(entry, record)
                events = step.seen_by(OMNISCIENT)
                rolls = (event for event in events if isinstance(event, Rolled))
                # A game explains a roll with its odds; a host only names it.
                is_cheap = journal.summary.kind in HOSTS
                if not (is_cheap or all(self._is_tractable(r) for r in rolls if r.purpose != POOL)):
                    return {False: iter(()), True: iter(())}
                hidden = [item.event for item in step.private]
                for secret, among in ((False, step.public), (True, hidden)):
                    told[secret] = [
                        self.texts.reveal(journal.decider.explain(journal.state, events, event))
                        for event in among
                        if isinstance(event, Rolled) and event.faces
                    ]
            except Exception:
                # A forged record, or one of other rules: its dice can still be recomputed.
                self.journal, told = None, {False: [], True: []}
        return {secret: iter(explanations) for secret, explanations in told.items()}

    def _recompute(
        self,
        number: int,
        events: list[Json],
        proof: "_Proof",
        salt: bytes,
        told: Iterator[Explanation],
        *,
        secret: bool,
    ) -> None:
        into = self.secret_rolls if secret else self.rolls
        stream = dice.Stream(proof.key or b"", salt)
        for event in events:
            if event.get("type") == "shuffle":
                stream.order(len(convert(event, Shuffled, number).order))
            elif event.get("type") == "roll" and (roll := convert(event, Rolled, number)).faces:
                self.tallies[secret].add(roll)
                plain = Explanation(f"seat {roll.seat}", roll.purpose, roll.pool, [])
                audited = _audited(
                    self.tallies[secret].rolls, number, roll, proof, stream, next(told, plain)
                )
                audited = replace(audited, salt=salt.hex())
                into.append(_with_chances(audited, roll) if self._is_tractable(roll) else audited)


class _Proof(Struct, frozen=True):
    index: int | None
    key: bytes | None
    promised: bool
    from_secret: bool | None


def _audited(
    number: int, record: int, roll: Rolled, proof: _Proof, stream: dice.Stream, told: Explanation
) -> AuditedRoll:
    offset = stream.position
    recomputed = stream.faces(len(roll.faces), roll.sides)
    return AuditedRoll(
        number=number,
        record=record,
        key_index=proof.index,
        key=proof.key.hex() if proof.key else None,
        sides=roll.sides,
        faces=roll.faces,
        seat=roll.seat,
        who=told.who,
        why=told.why,
        pool=[
            Source(rule, name, amount)
            for (rule, amount), (name, _) in zip(roll.pool, told.sources, strict=True)
        ],
        need=roll.need,
        reading=told.reading,
        kept=roll.kept,
        dropped=roll.dropped,
        result=roll.result,
        chance=None,
        chance_at_least=None,
        consequences=[Consequence(text, ratio(chance)) for text, chance in told.consequences],
        stream_offset=offset,
        stream_bytes=list(stream.data[offset : stream.position]),
        recomputed=recomputed,
        key_promised=proof.promised,
        key_from_secret=proof.from_secret,
    )


def _with_chances(audited: AuditedRoll, roll: Rolled) -> AuditedRoll:
    odds = results_of(roll)
    exactly, or_more = odds.get(roll.result, Fraction()), at_least(odds, roll.result)
    return replace(audited, chance=ratio(exactly), chance_at_least=ratio(or_more))
