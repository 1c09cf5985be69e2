"""Checking a file: one log, or a tournament's archive with each result tied to its battle."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from msgspec import json

from warlog_engine.registry import BATTLE, rulesets
from warlog_engine.text import quoted
from warlog_engine.tournament import exports, fixtures, scene, story
from warlog_engine.tournament.settings import ORGANISER
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import BY_HAND, Match
from warlog_engine.wants import ReportDispute, Tell
from warlog_replay import archive, logfile
from warlog_replay.archive import Archive, Damaged
from warlog_replay.journal import Journal, read_opening
from warlog_replay.logfile import LogFile
from warlog_replay.receipts import Receipt
from warlog_replay.records import read_record
from warlog_replay.verify import Report, TournamentReport, Verdict, examine, note_unchecked

_DISCRETIONARY = {
    "pair_by_hand": "A pairing was changed by hand",
    "unpair": "A draw was taken back",
    "withdraw": "An entrant was withdrawn",
    "rounds": "The number of rounds was changed",
    "finish": "It was finished",
}


def verify_path(path: Path, key: str | None = None, receipt: Receipt | None = None) -> Report:
    try:
        if archive.is_archive(path):
            with closing(Archive(path)) as opened:
                opened.check_size()
                return _verify_archive(opened, key, receipt)
        report, journal = examine(log := logfile.read(path), key, receipt)
    except logfile.Unreadable as error:
        return Report(Verdict.UNREADABLE, problem=str(error))
    if report.tournament and journal:
        _mark(log, journal.state, report, report.tournament)
        if journal.state.fixtures:
            _doubt(report, "Its battles were not checked: they are in the tournament's archive.")
    return report


def _doubt(report: Report, why: str) -> None:
    report.verdict = Verdict.PARTIAL
    note_unchecked(report.unchecked, why)


def _verify_archive(opened: Archive, key: str | None, receipt: Receipt | None) -> Report:
    report = Report()
    try:
        report, journal = examine(log := opened.log(archive.TOURNAMENT), key, receipt)
        if report.verdict is Verdict.INVALID:
            return report
        if report.tournament is None:
            raise Damaged("the file that should be the tournament's log is a battle's")
        if journal is None:
            _doubt(report, "Its battles were not checked, as these rules cannot follow its log.")
            return report
        _Battles(opened, journal, report, report.tournament, receipt).check()
        _mark(log, journal.state, report, report.tournament)
    except Damaged as error:
        report.verdict, report.problem = Verdict.INVALID, str(error)
        report.outcome, report.unchecked = None, []
    return report


class _Battles:
    def __init__(
        self,
        opened: Archive,
        journal: Journal,
        report: Report,
        found: TournamentReport,
        receipt: Receipt | None,
    ) -> None:
        self._archive, self._report, self._found, self._receipt = opened, report, found, receipt
        self._state: Tournament = journal.state
        self._is_whole = report.verdict is Verdict.VERIFIED

    def check(self) -> None:
        state = self._state
        if state.setup.log != self._report.battle:
            raise Damaged("the tournament's setup names another tournament")
        matches = [state.matches[number] for number in state.fixtures]
        for match in matches:
            self._found.bad_battle = match.battle
            try:
                self._check(match, self._archive.log(match.battle))
            except Damaged as error:
                raise Damaged(f"the battle of {story.place(match)}: {error}") from error
            self._found.battles += 1
        self._found.bad_battle = None
        if (
            strays := self._archive.members.keys()
            - {archive.TOURNAMENT}
            - {m.battle for m in matches}
        ):
            raise Damaged(f"it holds a log that is no part of it, {quoted(min(strays))}")

    def _check(self, match: Match, log: LogFile) -> None:
        report = self._report
        own, journal = examine(log, report.signer, self._receipt)
        if own.verdict is Verdict.INVALID:
            raise Damaged(f"{match.battle} is invalid at record {own.bad_record}: {own.problem}")
        if own.battle != match.battle:
            raise Damaged(f"the file {match.battle} holds another log, {quoted(own.battle)}")
        if match.hash and log.entries[-1].hash.hex() != match.hash:
            raise Damaged(f"{match.battle} does not end in the hash that its result is tied to")
        self._check_setup(match, log)
        if journal is not None:
            self._check_result(match, journal)
        for why in own.unchecked:
            _doubt(report, f"In one of its battles: {why}")
        report.receipt_checked |= own.receipt_checked
        if own.faults or own.restores:
            what = "was restored from a backup" if own.restores else "used up dice in a fault"
            self._found.notes.append(f"The battle of {story.place(match)} {what}.")

    def _check_setup(self, match: Match, log: LogFile) -> None:
        state, ruleset = self._state, self._state.summary.ruleset
        opening, _ = read_opening(read_record(log.entries[0].public, 0))
        if (opening.decider, opening.ruleset) != (BATTLE, ruleset):
            raise Damaged(f"{match.battle} is not a battle of this game")
        # The lists are not out until the tournament's log is sealed.
        if self._is_whole or not state.settings.lists:
            fixture = state.fixtures[match.number]
            wanted = fixtures.opening(rulesets()[ruleset], state.setup, match, fixture).setup()
            if json.decode(json.encode(wanted)) != json.decode(json.encode(opening.setup)):
                raise Damaged(f"{match.battle} was not set up as the tournament says")

    def _check_result(self, match: Match, journal: Journal) -> None:
        fixture = self._state.fixtures[match.number]
        if [seat.name for seat in journal.summary.seats] != [one.name for one in fixture.entrants]:
            raise Damaged(f"{match.battle} was fought by other players")
        wants = journal.decider.wants(journal.state, journal.hash)
        reported = [want.command for want in wants if isinstance(want, Tell)]
        if fixture.ending is not None and fixture.ending not in reported:
            raise Damaged(f"{match.battle} did not end as the tournament's log says")
        # Or an adjustment could be kept out of the report. A ruling may also have come later.
        cases = [self._state.cases[case].dispute for case in fixture.cases]
        rulings = [one.dispute for one in reported if isinstance(one, ReportDispute)]
        if fixture.ending and any(one.ruling and one not in cases for one in rulings):
            raise Damaged(f"{match.battle} has a ruling that the tournament's log lacks")


def _mark(log: LogFile, state: Tournament, report: Report, found: TournamentReport) -> None:
    found.by_hand = [row for row in exports.matches(scene.view(state)) if row["by_hand"]]
    found.notes[:0] = [*_notes(state), *_acts(log)]
    for match in state.matches.values():
        if match.is_lost:
            _doubt(report, f"The server reported the battle of {story.place(match)} as lost.")


def _acts(log: LogFile) -> Iterator[str]:
    """The organiser's other ways to sway the standings. A routine finish has no reason."""
    for entry in log.entries:
        record = read_record(entry.public, entry.number)
        command = record.command or {}
        what = _DISCRETIONARY.get(str(command.get("type")))
        if what and record.seat == ORGANISER and command.get("reason"):
            yield f"{what}, in record {record.number}: {command['reason']}"


def _notes(state: Tournament) -> Iterator[str]:
    for match in state.matches.values():
        if match.result is not None and match.result.source in BY_HAND:
            result = story.result_words(state, match, match.result)
            yield f"By hand, at {story.place(match)}: {result}."
    for case in state.cases.values():
        if (ruling := case.dispute.ruling) is not None and ruling.verdict == "adjusted":
            where = story.place(state.matches[case.match])
            yield f"Adjusted by a ruling, at {where}: {ruling.reason}"
    for entrant in state.entrants.values():
        if entrant.adjustment:
            yield f"Points adjusted by hand, by {entrant.adjustment:+g}: {entrant.name}."
