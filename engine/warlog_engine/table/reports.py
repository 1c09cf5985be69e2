"""What a battle tells the tournament or campaign that opened it."""

from collections.abc import Iterator

from msgspec.structs import replace

from warlog_engine.contract import AnyRuleset, Competitive
from warlog_engine.decider.deliveries import (
    Report,
    ReportArrival,
    ReportDispute,
    ReportEnd,
    ReportOutcome,
    SendCommand,
)
from warlog_engine.table.model import TableState


def reports(ruleset: AnyRuleset, state: TableState, head: bytes) -> list[SendCommand]:
    terms = state.summary.terms
    return [
        SendCommand(terms.host, f"{terms.match}/{name}", report)
        for name, report in _reports(ruleset, state, terms.match, head)
    ]


def _reports(
    ruleset: AnyRuleset, state: TableState, match: int, head: bytes
) -> Iterator[tuple[str, Report]]:
    for seat, given in enumerate(state.entropy):
        if given is not None and state.summary.terms.tournament:
            yield f"arrival-{seat}", ReportArrival(match, seat)
    for index, dispute in enumerate(state.disputes):
        yield f"dispute-{index}", ReportDispute(match, index, replace(dispute, ruling=None))
        if dispute.ruling is not None:
            yield f"ruling-{index}", ReportDispute(match, index, dispute)
    if (outcome := state.summary.outcome) is None:
        return
    if state.summary.terms.campaign:
        record, facts = (state.debrief.record, state.debrief.facts) if state.debrief else (0, None)
        told = (outcome.text, outcome.winner, facts, state.summary.terms.stamp)
        yield "end", ReportOutcome(match, head.hex(), record, *told)
    else:
        is_played = None not in state.entropy
        red, blue = (
            ruleset.scores(state.game) if is_played and isinstance(ruleset, Competitive) else (0, 0)
        )
        ending = (outcome.reason, outcome.winner, (red, blue), is_played)
        yield "end", ReportEnd(match, head.hex(), *ending)
