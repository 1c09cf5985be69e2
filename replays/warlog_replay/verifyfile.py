"""Checking a file: one log, or an archive with each result tied to its battle."""

from contextlib import closing
from pathlib import Path

from warlog_engine.decider.deliveries import SendCommand
from warlog_engine.registry import BATTLE
from warlog_engine.text.strings import counted, quoted
from warlog_replay import archive, campaigns, logfile, tournaments
from warlog_replay.archive import Archive, Damaged
from warlog_replay.claims import Claim, Claims
from warlog_replay.journal import Journal, read_opening
from warlog_replay.logfile import LogFile
from warlog_replay.receipts import Receipt
from warlog_replay.records import read_record
from warlog_replay.verify import Report, TournamentReport, Verdict, examine, note_unchecked


def verify_path(path: Path, key: str | None = None, receipt: Receipt | None = None) -> Report:
    try:
        if archive.is_archive(path):
            with closing(Archive(path)) as opened:
                opened.check_size()
                return _verify_archive(opened, key, receipt)
        report, journal = examine(log := logfile.read(path), key, receipt)
    except logfile.Unreadable as error:
        return Report(Verdict.UNREADABLE, problem=str(error))
    if report.hosted and journal:
        claims = _claims(log, journal, report)
        _mark(claims, report, report.hosted)
        if claims.battles:
            _doubt(
                report, f"Its battles were not checked: they are in the {report.kind}'s archive."
            )
    return report


def _claims(log: LogFile, journal: Journal, report: Report) -> Claims:
    if report.campaign:
        return campaigns.claims(log, journal.state)
    return tournaments.claims(log, journal.state, is_whole=report.verdict is Verdict.VERIFIED)


def _mark(claims: Claims, report: Report, found: TournamentReport) -> None:
    found.by_hand = claims.by_hand
    found.notes[:0] = claims.notes
    for place in claims.lost:
        _doubt(report, f"The server reported the battle of {place} as lost.")


def _doubt(report: Report, why: str) -> None:
    report.verdict = Verdict.PARTIAL
    note_unchecked(report.unchecked, why)


def _verify_archive(opened: Archive, key: str | None, receipt: Receipt | None) -> Report:
    report = Report()
    kind = next((name for name in archive.HOSTS if name in opened.members), archive.HOSTS[0])
    try:
        report, journal = examine(log := opened.log(kind), key, receipt)
        if report.verdict is Verdict.INVALID:
            return report
        if report.hosted is None or report.kind != kind:
            raise Damaged(f"the file that should be the {kind}'s log is a {report.kind}'s")
        if journal is None:
            _doubt(report, "Its battles were not checked, as these rules cannot follow its log.")
            return report
        claims = _claims(log, journal, report)
        _Battles(opened, journal.summary.ruleset, report, report.hosted, receipt).check(claims)
        _mark(claims, report, report.hosted)
    except Damaged as error:
        report.verdict, report.problem = Verdict.INVALID, str(error)
        report.outcome, report.unchecked = None, []
    return report


class _Battles:
    def __init__(
        self,
        opened: Archive,
        ruleset: str,
        report: Report,
        found: TournamentReport,
        receipt: Receipt | None,
    ) -> None:
        self._archive, self._report, self._found, self._receipt = opened, report, found, receipt
        self._ruleset, self._kind = ruleset, report.kind

    def check(self, claims: Claims) -> None:
        if claims.log != self._report.battle:
            raise Damaged(f"the {self._kind}'s setup names another {self._kind}")
        for claim in claims.battles:
            self._found.bad_battle = claim.battle
            try:
                self._check(claim, self._archive.log(claim.battle))
            except Damaged as error:
                raise Damaged(f"the battle of {claim.place}: {error}") from error
            self._found.battles += 1
        self._found.bad_battle = None
        if strays := self._archive.members.keys() - {
            self._kind,
            *(one.battle for one in claims.battles),
        }:
            raise Damaged(f"it holds a log that is no part of it, {quoted(min(strays))}")

    def _check(self, claim: Claim, log: LogFile) -> None:
        report, battle = self._report, claim.battle
        own, journal = examine(log, report.signer, self._receipt)
        if own.verdict is Verdict.INVALID:
            raise Damaged(f"{battle} is invalid at record {own.bad_record}: {own.problem}")
        if own.battle != battle:
            raise Damaged(f"the file {battle} holds another log, {quoted(own.battle)}")
        if claim.hash and log.entries[-1].hash.hex() != claim.hash:
            raise Damaged(f"{battle} does not end in the hash that its result is tied to")
        opening, _ = read_opening(read_record(log.entries[0].public, 0))
        if (opening.decider, opening.ruleset) != (BATTLE, self._ruleset):
            raise Damaged(f"{battle} is not a battle of this game")
        if not claim.has_setup(opening.setup):
            raise Damaged(f"{battle} was not set up as the {self._kind} says")
        if journal is not None:
            self._check_result(claim, journal)
        for why in own.unchecked:
            _doubt(report, f"In one of its battles: {why}")
        report.receipt_checked |= own.receipt_checked
        if own.faults or own.restores:
            what = "was restored from a backup" if own.restores else "used up dice in a fault"
            self._found.notes.append(f"The battle of {claim.place} {what}.")
        if own.acts and report.campaign:
            acts = counted(len(own.acts), "record")
            self._found.notes.append(f"A referee acted in {acts} of the battle of {claim.place}.")

    def _check_result(self, claim: Claim, journal: Journal) -> None:
        if [seat.name for seat in journal.summary.seats if not seat.bot] != claim.players:
            raise Damaged(f"{claim.battle} was fought by other players")
        deliveries = journal.decider.deliveries(journal.state, journal.hash)
        if fault := claim.fault_in(
            [delivery.command for delivery in deliveries if isinstance(delivery, SendCommand)]
        ):
            raise Damaged(f"{claim.battle} {fault}")
