"""Checking a log file: its chain, its dice, every command against the rules, and its signature."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import IntEnum
from functools import partial

from msgspec import Struct, field

from warlog_engine.chance import dice
from warlog_engine.registry import BATTLE, HOSTS, find_decider
from warlog_engine.table.decider import Table
from warlog_engine.terms import Practice
from warlog_engine.vocabulary import Json, Refusal
from warlog_replay import texts
from warlog_replay.dealer import Keys, ShownKeys
from warlog_replay.dicecheck import DiceCheck
from warlog_replay.folding import read_opening
from warlog_replay.journal import Journal
from warlog_replay.ladder import Result, Standing, result_of
from warlog_replay.logfile import LogFile
from warlog_replay.players import Caveat, PlayerReport, PlayerTally
from warlog_replay.pledges import Pledges, PledgeState
from warlog_replay.receipts import Receipt, own_keys
from warlog_replay.records import (
    BadRecord,
    Chain,
    Entry,
    OtherHistory,
    Record,
    Revision,
    convert,
    read_record,
)
from warlog_replay.rerunning import rerun
from warlog_replay.signing import fingerprint

_MOST_REASONS = 10


class Verdict(IntEnum):
    """The values are the exit codes of `warlog verify`."""

    VERIFIED = 0
    INVALID = 1
    UNREADABLE = 2
    PARTIAL = 3


class Played(Struct, frozen=True):
    """What one battle of an archive proves of its players."""

    battle: str
    place: str
    rolls: int
    names: list[str]
    players: list[PlayerReport]
    caveats: list[Caveat]
    house_bots: list[int]


class HostReport(Struct):
    battles: int = 0
    """How many were checked."""
    by_hand: list[Json] = field(default_factory=list)
    """What officials did by hand, as the log's decider gives it."""
    notes: list[str] = field(default_factory=list)
    """The same in words, with the other acts that bear on the outcome."""
    bad_battle: str | None = None
    played: list[Played] = field(default_factory=list)


class LadderReport(Struct):
    tolerance: float
    time: int = 0
    """When it was exported."""
    standings: dict[str, list[Standing]] = field(default_factory=dict)
    """By ruleset."""
    results: list[Result] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    played: list[Played] = field(default_factory=list)


class Report(Struct):
    verdict: Verdict = Verdict.VERIFIED
    battle: str | None = None
    records: int = 0
    rolls: int = 0
    outcome: str | None = None
    signer: str | None = None
    signer_checked: bool = False
    receipt_checked: bool = False
    bad_record: int | None = None
    problem: str | None = None
    unchecked: list[str] = field(default_factory=list)
    """Why the verdict is no better than PARTIAL."""
    faults: list[int] = field(default_factory=list)
    """Records that used up dice without a roll."""
    restores: list[int] = field(default_factory=list)
    """Records at which the log was put back from a copy."""
    tournament: HostReport | None = None
    acts: list[int] = field(default_factory=list)
    """Records in which a referee acted."""
    campaign: HostReport | None = None
    """A host's report is under the name of its kind, where `verify --json` shows it."""
    earlier_keys: list[str] = field(default_factory=list)
    """Those that the signer took over from, newest first."""
    players: list[PlayerReport] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    """By seat, if these rules can follow the log."""
    house_bots: list[int] = field(default_factory=list)
    """Their seats."""
    caveats: list[Caveat] = field(default_factory=list)
    """Whatever weakens what is proved of who moved, and of the dice."""
    players_checked: list[int] = field(default_factory=list)
    """The seats whose every move is signed by the key that was expected."""
    texts_removed: list[int] = field(default_factory=list)
    """Records from beside which typed text has been removed."""
    practice: Practice | None = None
    """Where a practice battle says that its first position is from."""
    rated: Result | None = None
    """What a battle that counts on a ladder brings to it."""
    ladder: LadderReport | None = None

    @property
    def keys(self) -> list[str]:
        return [self.signer, *self.earlier_keys] if self.signer else []

    @property
    def kind(self) -> str:
        return next((kind for kind in HOSTS if getattr(self, kind)), BATTLE)

    @property
    def hosted(self) -> HostReport | None:
        return getattr(self, self.kind) if self.kind in HOSTS else None

    def error(self) -> BadRecord:
        return BadRecord(self.bad_record or 0, self.problem or "")


def worst(reports: Iterable[Report]) -> Verdict:
    order = (Verdict.INVALID, Verdict.UNREADABLE, Verdict.PARTIAL, Verdict.VERIFIED)
    return min((report.verdict for report in reports), key=order.index)


def verify(
    log: LogFile,
    key: str | None = None,
    receipt: Receipt | None = None,
    players: Mapping[int, str] | None = None,
) -> Report:
    """`players` has, by seat, the key in hex or the fingerprint that must have signed its moves."""
    return examine(log, key, receipt, players)[0]


def examine(
    log: LogFile, key: str | None, receipt: Receipt | None, players: Mapping[int, str] | None = None
) -> tuple[Report, Journal | None]:
    """With the state at the log's end, if it is sound and these rules could follow it there."""
    report, journal = Report(signer=log.signature.key.hex() if log.signature else None), None
    tally = PlayerTally(partial(_is_other_history, log))
    try:
        last, journal = _check_records(log, report, tally)
        _check_signature(log, last, key, report)
        if receipt is not None and receipt.log == report.battle:
            _check_receipt(log, receipt, report)
        _report_players(log, journal, tally, report)
        for seat, expected in players.items() if players and not report.hosted else ():
            _check_player(seat, expected, tally, report)
        if isinstance(found := result_of(log.entries), Result):
            report.rated = found
    except BadRecord as error:
        report.verdict = Verdict.INVALID
        report.bad_record, report.problem = error.number, error.reason
        report.outcome, report.unchecked, journal = None, [], None
    else:
        report.verdict = Verdict.PARTIAL if report.unchecked else Verdict.VERIFIED
    return report, journal


def revealed_secret(entries: list[Entry]) -> bytes | None:
    """The secret that record 0 committed to, if a later record reveals it."""
    for entry in entries:
        # Most records can be passed over without decoding them.
        if b"secret" in entry.public:
            with suppress(BadRecord):
                secret = read_record(entry.public, entry.number).secret
                if secret is not None:
                    opening, _ = read_opening(read_record(entries[0].public, 0))
                    return secret if dice.commitment(secret) == opening.commitment else None
    return None


def _check_records(
    log: LogFile, report: Report, tally: PlayerTally
) -> tuple[Record[Json], Journal | None]:
    if not log.entries:
        raise log.damage or BadRecord(0, "the file has no records")
    chain = Chain()
    record = chain.add(log.entries[0])
    opening, _ = read_opening(record)
    report.battle, report.records = opening.log, 1
    if isinstance(terms := opening.setup.get("terms"), dict) and terms.get("practice"):
        report.practice = convert(terms["practice"], Practice, 0)
    if opening.decider in HOSTS:
        setattr(report, opening.decider, HostReport())
        tally.is_host = True
    secret = revealed_secret(log.entries)
    checker = DiceCheck.starting_at(opening)
    pledges = Pledges(PledgeState(opening.log, opening.format), 0, log.entries[0].hash)
    rules = _RulesCheck(log.entries[0], secret, report.unchecked)
    for entry in log.entries[1:]:
        record = chain.add(entry)
        pledges.check(record)
        marks = pledges.add(record, entry.hash)
        checker.add(record)
        if secret is not None:
            checker.prove(secret, record.number)
            if record.parts and not entry.parts:
                raise BadRecord(record.number, "its private parts are missing")
            if entry.parts:
                checker.add_private(entry, record, secret)
        if record.dice is not None:
            tally.out = seats_out(rules.journal, pledges)
        rules.add(entry, record)
        tally.add(record, marks)
        report.records, report.rolls = record.number + 1, checker.rolls_checked
        if record.fault:
            report.faults.append(record.number)
        if any(event.get("type") in ("intervened", "judged") for event in record.events):
            report.acts.append(record.number)
        if record.restored:
            report.restores.append(record.number)
    if log.damage is not None:
        raise log.damage
    report.texts_removed = texts.removed(log.entries)
    if record.secret is None:
        report.unchecked.append(
            f"The {report.kind} is unfinished, so its dice check "
            "is provisional: each key matches its promise, but the secret they must all come "
            "from is not out."
        )
    report.outcome = rules.outcome
    return record, rules.journal


def seats_out(journal: Journal | None, pledges: Pledges) -> set[int]:
    """Without the rules, only a declaration shows that a seat has left."""
    if journal is None or not isinstance(journal.decider, Table):
        return {seat for seat, one in pledges.state.seats.items() if one.value == "out"}
    return set(pledges.state.seats) - set(journal.decider.playing(journal.state))


def _is_other_history(log: LogFile, other: OtherHistory) -> bool:
    """Anyone can sign a receipt, and any player holds true ones."""
    signed, same = log.signature, log.entries[other.number : other.number + 1]
    keys = own_keys(signed.key.hex(), signed.successions) if signed else []
    return other.key.hex() in keys and other.hash not in [entry.hash for entry in same]


def _report_players(
    log: LogFile, journal: Journal | None, tally: PlayerTally, report: Report
) -> None:
    if report.hosted:
        entrants = journal.texts.reveal([*journal.state.entrants.values()]) if journal else ()
        report.names = ["the organiser", *(one.name for one in entrants)]
        # Nobody signs in a host's own log.
        report.caveats = [one for one in tally.caveats if one.kind != "unsigned"]
        return
    seats = read_opening(read_record(log.entries[0].public, 0))[0].setup.get("seats")
    report.players = [tally.of(seat) for seat in range(len(seats) if type(seats) is list else 0)]
    seated = journal.summary.seats if journal else ()
    report.names = [seat.name for seat in seated]
    report.house_bots = [number for number, seat in enumerate(seated) if seat.bot]
    report.caveats = tally.caveats


def _check_player(seat: int, expected: str, tally: PlayerTally, report: Report) -> None:
    def is_expected(key: str | None) -> bool:
        return key is not None and expected in (key, fingerprint(bytes.fromhex(key)))

    if not 0 <= seat < len(report.players):
        raise BadRecord(0, f"it has no seat {seat}: seats are numbered from 0")
    for key, number in tally.signers[seat].items():
        if not is_expected(key):
            raise BadRecord(number, f"this move of seat {seat} is not signed by {expected}")
    if not (tally.signers[seat] or is_expected(tally.of(seat).key)):
        raise BadRecord(report.records - 1, f"seat {seat} has signed nothing with {expected}")
    report.players_checked.append(seat)


class _RulesCheck:
    """Re-runs what the installed rules can, folds the rest, and says what it could not check."""

    def __init__(self, first: Entry, secret: bytes | None, unchecked: list[str]) -> None:
        opening, revision = read_opening(read_record(first.public, 0))
        self._keys = Keys(secret) if secret else None
        self._unchecked = unchecked
        self._commands: dict[tuple[int, str], int] = {}
        self.journal: Journal | None = None
        decider = find_decider(opening.decider, opening.ruleset)
        if isinstance(decider, Refusal):
            self._skip(f"The rules were not checked. {decider.message}")
        elif decider.revisions == revision.rules:
            self.journal = Journal.open(first)
        else:
            self._skip_revision(revision)
            with suppress(BadRecord):
                self.journal = Journal.open(first)

    @property
    def outcome(self) -> str | None:
        outcome = self.journal.summary.outcome if self.journal else None
        return outcome.text if outcome else None

    def add(self, entry: Entry, record: Record[Json]) -> None:
        journal = self.journal
        if journal is None:
            return
        is_veiled = bool(record.parts) and self._keys is None
        # A declared command is checked when it resolves.
        if is_veiled and record.witnesses is None:
            self._skip(
                "Records with private parts were not checked against the rules, "
                "since those parts are not out."
            )
        first = self._commands.setdefault((record.sender, record.id), record.number)
        if journal.is_current and not is_veiled:
            if record.id and first != record.number:
                raise BadRecord(record.number, f"it repeats record {first}")
            rerun(journal, self._keys or ShownKeys(record.dice), entry, record)
        else:
            try:
                journal.fold(entry, record)
            except BadRecord:
                # Other rules may have events that these do not know.
                self.journal = None
        if record.revision is not None and not journal.is_current:
            self._skip_revision(record.revision)

    def _skip_revision(self, revision: Revision) -> None:
        rules = ", ".join(f"{name} {number}" for name, number in revision.rules.items())
        self._skip(
            f"Records under another rules revision ({rules}) had only their chain and dice "
            f"checked. Install warlog {revision.warlog} to check their rules."
        )

    def _skip(self, why: str) -> None:
        note_unchecked(self._unchecked, why)


def note_unchecked(reasons: list[str], why: str) -> None:
    if len(reasons) < _MOST_REASONS and why not in reasons:
        reasons.append(why)


def _check_signature(log: LogFile, last: Record[Json], key: str | None, report: Report) -> None:
    signed, number = log.signature, last.number
    if signed is None or report.battle is None:
        raise BadRecord(number, "the file has no signature")
    if signed.final != (last.secret is not None):
        state = "sealed, but unfinished" if signed.final else "finished, but not sealed"
        raise BadRecord(number, f"the log is {state}")
    head, signature = log.entries[-1].hash.hex(), signed.signature.hex()
    receipt = Receipt(
        report.battle, number, head, signed.final, signed.key.hex(), signature, signed.successions
    )
    if not receipt.is_genuine:
        raise BadRecord(number, "the signature does not cover this history")
    report.earlier_keys = receipt.keys[1:]
    if key is not None:
        # A key vouches for its successors. An earlier one may have been retired as stolen.
        if key not in report.keys:
            advice = "If the server has rotated its key since, give the first key that it had"
            raise BadRecord(number, f"it is signed by another key than {key}. {advice}")
        report.signer_checked = True


def _check_receipt(log: LogFile, receipt: Receipt, report: Report) -> None:
    number = receipt.number
    if receipt.key not in report.keys and report.signer not in receipt.keys:
        raise BadRecord(number, f"the receipt is signed by another key, {receipt.key}")
    if number < len(log.entries):
        if log.entries[number].hash.hex() != receipt.hash:
            raise BadRecord(number, "this key signed a different history up to here in the receipt")
        report.receipt_checked = True
    elif log.signature is not None and log.signature.final:
        raise BadRecord(len(log.entries), f"it is missing: the receipt is for record {number}")
    else:
        report.unchecked.append(f"The receipt is for record {number}, later than this download.")
