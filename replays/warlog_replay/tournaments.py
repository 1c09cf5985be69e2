"""What a tournament's log says of its battles, and of what was done by hand."""

from collections.abc import Iterator

from msgspec import json

from warlog_engine.decider.deliveries import ReportDispute
from warlog_engine.hosting.core import ORGANISER
from warlog_engine.registry import rulesets
from warlog_engine.tournament import exports, fixtures, scene, story
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import BY_HAND, Match
from warlog_engine.vocabulary import Command, Json
from warlog_replay.claims import Claim, Claims
from warlog_replay.logfile import LogFile
from warlog_replay.records import read_record

_DISCRETIONARY = {
    "pair_by_hand": "A pairing was changed by hand",
    "unpair": "A draw was taken back",
    "withdraw": "An entrant was withdrawn",
    "disqualify": "An entrant was disqualified",
    "sit_out": "An entrant was let sit out a round",
    "cancel_sit_out": "An entrant was put back in a round",
    "rounds": "The number of rounds was changed",
    "finish": "It was finished",
}


def claims(log: LogFile, state: Tournament, *, is_whole: bool) -> Claims:
    by_hand = [row for row in exports.matches(scene.view(state)) if row["by_hand"]]
    lost = [story.place(match) for match in state.matches.values() if match.is_lost]
    battles = [_claim(state, state.matches[number], is_whole) for number in state.fixtures]
    return Claims(state.setup.log, battles, lost, by_hand, [*_notes(state), *_acts(log)])


def _claim(state: Tournament, match: Match, is_whole: bool) -> Claim:
    fixture = state.fixtures[match.number]

    def has_setup(setup: Json) -> bool:
        # The lists are not out until the tournament's log is sealed.
        if state.settings.lists and not is_whole:
            return True
        ruleset = rulesets()[state.summary.ruleset]
        wanted = fixtures.opening(ruleset, state.setup, match, fixture).setup()
        return bool(json.decode(json.encode(wanted)) == json.decode(json.encode(setup)))

    def fault_in(reported: list[Command]) -> str | None:
        if fixture.ending is not None and fixture.ending not in reported:
            return "did not end as the tournament's log says"
        # Or an adjustment could be kept out of the report. A ruling may also have come later.
        cases = [state.cases[case].dispute for case in fixture.cases]
        rulings = [one.dispute for one in reported if isinstance(one, ReportDispute)]
        if fixture.ending and any(one.ruling and one not in cases for one in rulings):
            return "has a ruling that the tournament's log lacks"
        return None

    names = [one.name for one in fixture.entrants]
    return Claim(match.battle, story.place(match), match.hash, names, has_setup, fault_in)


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
        if entrant.status == "disqualified":
            yield f"Disqualified, and so not ranked: {entrant.name}."
        if entrant.adjustment:
            yield f"Points adjusted by hand, by {entrant.adjustment:+g}: {entrant.name}."
