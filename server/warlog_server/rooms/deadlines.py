"""When a log next needs a node, though no client asks anything of it."""

from warlog_replay.journal import Journal
from warlog_server.rooms import answers, housebots
from warlog_server.settings import Settings

HOUSE_GRACE = 5000
"""Milliseconds in which a house bot's move is left to the node that wrote the record before."""


def next_due(journal: Journal, settings: Settings, *, has_deliveries: bool = False) -> int | None:
    """The earliest it could be. Outages are allowed for when that time comes."""
    if (declared := journal.pledges.state.declared) is not None:
        return answers.first_deadline(journal, declared, settings)
    alarm = journal.decider.alarm(journal.state)
    times = (
        lapse(journal, settings) if alarm is None else alarm.at,
        journal.time + HOUSE_GRACE if housebots.owed_by_house(journal) else None,
        journal.time + round(1000 * settings.tick_seconds) if has_deliveries else None,
    )
    return min((time for time in times if time is not None), default=None)


def lapse(journal: Journal, settings: Settings) -> int | None:
    """When a battle with no clock running is abandoned. An organiser takes as long as they like."""
    summary, seconds = journal.summary, settings.abandon_seconds
    is_organisers = summary.kind != "battle" or (summary.terms.host and summary.is_paused)
    if summary.outcome is not None or is_organisers or not seconds:
        return None
    return journal.waiting_since + 1000 * seconds
