"""What a tournament's log says of its battles, and of what was done by hand."""

from collections.abc import Iterable, Iterator

from msgspec import json

from warlog_engine.contract import AnyRuleset
from warlog_engine.decider.deliveries import ReportDispute
from warlog_engine.hosting.claims import BattleClaim, Claims, Logged
from warlog_engine.hosting.roles import ORGANISER
from warlog_engine.tournament import deliveries
from warlog_engine.tournament.showing import exports, story, views
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import BY_HAND, Match
from warlog_engine.vocabulary import Command, Json

_DISCRETIONARY = {
    "pair_by_hand": "A pairing was changed by hand",
    "unpair": "A draw was taken back",
    "withdraw": "An entrant was withdrawn",
    "disqualify": "An entrant was disqualified",
    "sit_out": "An entrant was let sit out a round",
    "cancel_sit_out": "An entrant was put back in a round",
    "rounds": "The number of rounds was changed",
    "schedule": "The set start was changed",
    "finish": "It was finished",
}


def claims(
    ruleset: AnyRuleset, state: Tournament, records: Iterable[Logged], is_whole: bool
) -> Claims:
    by_hand = [row for row in exports.matches(views.view(state)) if row["by_hand"]]
    lost = [match.place for match in state.matches.values() if match.is_lost]
    battles = [_claim(ruleset, state, state.matches[number], is_whole) for number in state.fixtures]
    return Claims(battles, lost, by_hand, [*_notes(state), *_acts(records)])


def _claim(ruleset: AnyRuleset, state: Tournament, match: Match, is_whole: bool) -> BattleClaim:
    fixture = state.fixtures[match.number]

    def has_setup(setup: Json) -> bool:
        # The lists are not out until the tournament's log is sealed.
        if state.settings.lists and not is_whole:
            return True
        wanted = deliveries.battle_setup(ruleset, state.setup, match, fixture)
        return bool(json.decode(json.encode(wanted)) == json.decode(json.encode(setup)))

    def fault_in(reported: list[Command], _is_current: bool) -> str | None:
        if fixture.ending is not None and fixture.ending not in reported:
            return "did not end as the tournament's log says"
        # Or an adjustment could be kept out of the report. A ruling may also have come later.
        cases = [state.cases[case].dispute for case in fixture.cases]
        rulings = [one.dispute for one in reported if isinstance(one, ReportDispute)]
        if fixture.ending and any(one.ruling and one not in cases for one in rulings):
            return "has a ruling that the tournament's log lacks"
        return None

    return BattleClaim(match.number, match.place, has_setup, fault_in)


def _acts(records: Iterable[Logged]) -> Iterator[str]:
    """The organiser's other ways to sway the standings. A routine finish has no reason."""
    for record in records:
        what = _DISCRETIONARY.get(str(record.command.get("type")))
        if what and record.seat == ORGANISER and record.command.get("reason"):
            yield f"{what}, in record {record.number}: {record.command['reason']}"


def _notes(state: Tournament) -> Iterator[str]:
    for match in state.matches.values():
        if match.result is not None and match.result.source in BY_HAND:
            result = story.result_words(state, match, match.result)
            whole = match.games_entered and ", for the whole match, {}-{} in games".format(
                *sorted(match.games_entered, reverse=True)
            )
            yield f"By hand, at {match.place}: {result}{whole or ''}."
    for case in state.cases.values():
        if (ruling := case.dispute.ruling) is not None and ruling.verdict == "adjusted":
            where = state.matches[case.match].place
            yield f"Adjusted by a ruling, at {where}: {ruling.reason}"
    for entrant in state.entrants.values():
        if entrant.status == "disqualified":
            yield f"Disqualified, and so not ranked: {entrant.name}."
        if entrant.adjustment:
            yield f"Points adjusted by hand, by {entrant.adjustment:+g}: {entrant.name}."
