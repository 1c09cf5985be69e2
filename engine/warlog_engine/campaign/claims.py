"""What a campaign's log says of its battles, and of what was done by hand."""

from collections.abc import Iterable

from msgspec import json, to_builtins

from warlog_engine.campaign.evolve import digest
from warlog_engine.campaign.model import Campaign, Fixture
from warlog_engine.hosting.claims import BattleClaim, Claims, Logged
from warlog_engine.vocabulary import Command, Json


def claims(state: Campaign, records: Iterable[Logged]) -> Claims:
    outcomes: dict[int, Json] = {}
    notes = []
    for record in records:
        command = record.command
        if command.get("type") == "report_outcome":
            outcomes[command["match"]] = command
        if any(event["type"] == "caused" and event.get("is_by_hand") for event in record.events):
            notes.append(
                f"By hand, in record {record.number} ({command['type']}): {command['reason']}"
            )
        for event in record.events:
            ruling = event["type"] == "disputed" and event["dispute"].get("ruling")
            if ruling and ruling["verdict"] != "stands":
                notes.append(f"By a ruling, in match {event['match']}: {ruling['reason']}")
    lost = [f"match {number}" for number, fixture in state.fixtures.items() if fixture.is_lost]
    battles = [_claim(match, one, outcomes.get(match)) for match, one in state.fixtures.items()]
    by_hand = [to_builtins(entry) for entry in state.history if entry.is_by_hand]
    return Claims(battles, lost, by_hand, notes, omits_referees=True)


def _claim(match: int, fixture: Fixture, outcome: Json | None) -> BattleClaim:
    def fault_in(reported: list[Command], is_current: bool) -> str | None:
        # Another revision may have put the same result in other words.
        blank = {} if is_current else {"text": ""}
        reports = [one | blank for one in json.decode(json.encode(reported))]
        is_borne_out = outcome is None or outcome | blank in reports
        return None if is_borne_out else "did not end as the campaign's log says"

    return BattleClaim(match, f"match {match}", lambda it: digest(it) == fixture.digest, fault_in)
