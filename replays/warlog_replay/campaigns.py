"""What a campaign's log says of its battles, and of what was done by hand."""

from msgspec import json, to_builtins

from warlog_engine.campaign.evolve import digest
from warlog_engine.campaign.model import Campaign
from warlog_engine.campaign.view import Match
from warlog_engine.vocabulary import Command, Json
from warlog_replay.claims import Claim, Claims
from warlog_replay.logfile import LogFile
from warlog_replay.records import read_record


def claims(log: LogFile, state: Campaign) -> Claims:
    outcomes: dict[int, Json] = {}
    notes = []
    for record in (read_record(entry.public, entry.number) for entry in log.entries):
        command = record.command or {}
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
    battles = [
        _claim(state, state.matches[number], outcomes.get(number)) for number in state.fixtures
    ]
    by_hand = [to_builtins(entry) for entry in state.history if entry.is_by_hand]
    return Claims(state.setup.log, battles, lost, by_hand, notes)


def _claim(state: Campaign, match: Match, outcome: Json | None) -> Claim:
    fixture = state.fixtures[match.number]

    def fault_in(reported: list[Command]) -> str | None:
        is_borne_out = outcome is None or outcome in json.decode(json.encode(reported))
        return None if is_borne_out else "did not end as the campaign's log says"

    names, place = [one.name for one in fixture.entrants], f"match {match.number}"
    return Claim(
        match.battle,
        place,
        match.hash,
        names,
        lambda setup: digest(setup) == fixture.digest,
        fault_in,
    )
