"""Checking a file: one log, or an archive with each result tied to its battle."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, cast

from msgspec.structs import replace

from warlog_engine.decider.deliveries import SendCommand
from warlog_engine.hosting.claims import BattleClaim, Claims, Logged
from warlog_engine.hosting.decider import HostDecider
from warlog_engine.hosting.state import Host
from warlog_engine.registry import BATTLE, HOSTS
from warlog_engine.text.strings import counted, quoted
from warlog_replay import archive, logfile
from warlog_replay.archive import Archive, Damaged
from warlog_replay.folding import read_opening
from warlog_replay.journal import Journal
from warlog_replay.ladderfile import LADDER
from warlog_replay.logfile import LogFile
from warlog_replay.receipts import Receipt
from warlog_replay.records import read_record
from warlog_replay.verify import HostReport, Played, Report, Verdict, examine, note_unchecked
from warlog_replay.verifyladder import verify_ladder


def verify_path(
    path: Path,
    key: str | None = None,
    receipt: Receipt | None = None,
    players: Mapping[int, str] | None = None,
) -> Report:
    try:
        if archive.is_archive(path):
            with closing(Archive(path)) as opened:
                opened.check_size()
                if LADDER in opened.files:
                    return verify_ladder(opened, key, receipt)
                return _verify_archive(opened, key, receipt)
        report, journal = examine(log := logfile.read(path), key, receipt, players)
    except logfile.Unreadable as error:
        return Report(Verdict.UNREADABLE, problem=str(error))
    if report.hosted and journal:
        claims = _claims(log, journal, report)
        _mark(claims, report, report.hosted)
        if claims.battles:
            _mark_partial(
                report, f"Its battles were not checked: they are in the {report.kind}'s archive."
            )
    return report


def _claims(log: LogFile, journal: Journal, report: Report) -> Claims:
    records = (read_record(entry.public, entry.number) for entry in log.entries)
    logged = (Logged(one.number, one.seat, one.command or {}, one.events) for one in records)
    decider = cast(HostDecider[Any], journal.decider)
    claims = decider.claims(journal.state, logged, is_whole=report.verdict is Verdict.VERIFIED)
    reveal = journal.texts.reveal
    return replace(claims, by_hand=reveal(claims.by_hand), notes=reveal(claims.notes))


def _mark(claims: Claims, report: Report, found: HostReport) -> None:
    found.by_hand = claims.by_hand
    found.notes[:0] = claims.notes
    for place in claims.lost:
        _mark_partial(report, f"The server reported the battle of {place} as lost.")


def _mark_partial(report: Report, why: str) -> None:
    report.verdict = Verdict.PARTIAL
    note_unchecked(report.unchecked, why)


def _verify_archive(opened: Archive, key: str | None, receipt: Receipt | None) -> Report:
    report = Report()
    kind = next((name for name in HOSTS if name in opened.members), next(iter(HOSTS)))
    try:
        report, journal = examine(log := opened.log(kind), key, receipt)
        if report.verdict is Verdict.INVALID:
            return report
        if report.hosted is None or report.kind != kind:
            raise Damaged(f"the file that should be the {kind}'s log is a {report.kind}'s")
        if journal is None:
            _mark_partial(
                report, "Its battles were not checked, as these rules cannot follow its log."
            )
            return report
        claims = _claims(log, journal, report)
        _Battles(opened, journal.state, claims, report, report.hosted, receipt).check()
        _mark(claims, report, report.hosted)
    except Damaged as error:
        report.verdict, report.problem = Verdict.INVALID, str(error)
        report.outcome, report.unchecked = None, []
    return report


class _Battles(NamedTuple):
    archive: Archive
    host: Host
    claims: Claims
    report: Report
    found: HostReport
    receipt: Receipt | None

    def check(self) -> None:
        kind, ours = self.report.kind, set[str]()
        if self.host.log != self.report.battle:
            raise Damaged(f"the {kind}'s setup names another {kind}")
        for claim in self.claims.battles:
            battle = self.found.bad_battle = self.host.matches[claim.match].battle
            try:
                self._check(claim, self.archive.log(battle))
            except Damaged as error:
                raise Damaged(f"the battle of {claim.place}: {error}") from error
            self.found.battles += 1
            ours.add(battle)
        self.found.bad_battle = None
        if strays := self.archive.members.keys() - {kind, *ours}:
            raise Damaged(f"it holds a log that is no part of it, {quoted(min(strays))}")

    def _check(self, claim: BattleClaim, log: LogFile) -> None:
        report, match = self.report, self.host.matches[claim.match]
        battle, (own, journal) = match.battle, examine(log, None, self.receipt)
        if own.verdict is Verdict.INVALID:
            raise Damaged(f"{battle} is invalid at record {own.bad_record}: {own.problem}")
        if own.battle != battle:
            raise Damaged(f"the file {battle} holds another log, {quoted(own.battle)}")
        if match.hash and log.entries[-1].hash.hex() != match.hash:
            raise Damaged(f"{battle} does not end in the hash that its result is tied to")
        if own.signer not in report.keys and report.signer not in own.keys:
            if not match.hash:
                raise Damaged(f"{battle} is signed by another key than {report.signer}")
            # As after the server lost its key. The hash vouches for the battle.
            self.found.notes.append(f"The battle of {claim.place} has another key's seal.")
        opening, _ = read_opening(read_record(log.entries[0].public, 0))
        if (opening.decider, opening.ruleset) != (BATTLE, self.host.summary.ruleset):
            raise Damaged(f"{battle} is not a battle of this game")
        if not claim.has_setup(opening.setup):
            raise Damaged(f"{battle} was not set up as the {report.kind} says")
        if journal is not None:
            self._check_result(claim, battle, journal)
        for why in own.unchecked:
            _mark_partial(report, f"In one of its battles: {why}")
        report.receipt_checked |= own.receipt_checked
        about = (own.rolls, own.names, own.players, own.caveats, own.house_bots)
        self.found.played.append(Played(battle, claim.place, *about))
        if own.faults or own.restores:
            what = "was restored from a backup" if own.restores else "used up dice in a fault"
            self.found.notes.append(f"The battle of {claim.place} {what}.")
        if own.texts_removed:
            self.found.notes.append(f"Typed text was removed from the battle of {claim.place}.")
        if own.acts and self.claims.omits_referees:
            acts = counted(len(own.acts), "record")
            self.found.notes.append(f"A referee acted in {acts} of the battle of {claim.place}.")

    def _check_result(self, claim: BattleClaim, battle: str, journal: Journal) -> None:
        players = [one.name for one in self.host.fixtures[claim.match].entrants]
        seats = journal.decider.summary(journal.state).seats
        if [seat.name for seat in seats if not seat.bot] != players:
            raise Damaged(f"{battle} was fought by other players")
        reported = [one.command for one in journal.deliveries() if isinstance(one, SendCommand)]
        if fault := claim.fault_in(reported, journal.is_current):
            raise Damaged(f"{battle} {fault}")
