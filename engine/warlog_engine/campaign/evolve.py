"""What a campaign's events do to its state."""

from hashlib import sha256
from typing import Any

from msgspec import convert, json, to_builtins
from msgspec.structs import replace

from warlog_engine.campaign import model
from warlog_engine.campaign.model import Campaign, Fixture
from warlog_engine.campaign.view import Entrant, Entry, Match
from warlog_engine.hosting import core as hosting
from warlog_engine.table import model as table
from warlog_engine.view import Outcome
from warlog_engine.vocabulary import Command, DiceFixed, EntropyGiven, Event, Json

OFFICIAL = "the organiser"


def digest(setup: Json) -> str:
    return sha256(json.encode(setup, order="sorted")).hexdigest()


def evolve(state: Campaign, event: Event) -> None:
    match event:
        case model.Caused():
            if event.record != state.cause.record:
                state.sheets_before, state.engaged_before = dict(state.sheets), dict(state.engaged)
            state.cause, state.opening = event, None
            state.deeds[event.by] += 1
        case model.Entered(number, name):
            state.entrants[number] = Entrant(number, name)
            state.summary = replace(state.summary, entrants=len(state.entrants))
        case model.Claimed(number, guest):
            entrant = state.entrants[number] = replace(state.entrants[number], guest=guest)
            state.deeds[entrant.name] += bool(guest)
            for match in state.unsealed:
                if number in (players := state.matches[match].players):
                    _order(
                        state, match, table.Reseat(players.index(number), hosting.sitter(entrant))
                    )
        case model.Reissued(link):
            state.reissues[link] = state.reissues.get(link, 0) + 1
            if isinstance(link, int) and link != hosting.ORGANISER:
                del state.deeds[state.entrants[link].name]
            for match in state.unsealed if link in ("referee", hosting.ORGANISER) else ():
                _order(state, match, table.ReplaceReferees())
        case EntropyGiven(seat, value):
            state.entropy[seat] = value
        case DiceFixed():
            state.summary = replace(state.summary, status="running")
        case model.Enrolled(values, text):
            sheet = convert(values, state.kinds[values["kind"]])
            state.sheets[sheet.id] = sheet
            _chronicle(state, sheet.id, text)
        case model.Changed(id, values, text):
            old = state.sheets[id]
            state.sheets[id] = convert(to_builtins(old) | values, type(old))
            if state.opening:
                state.opening.changes.append((old, state.sheets[id]))
            _chronicle(state, id, text)
        case model.Noted(key, value):
            state.notes[key] = json.decode(json.encode(value))
        case model.Won():
            state.won = event
        case model.Ended() if state.won:
            outcome = Outcome(state.won.reason, state.won.text, state.won.winner)
            state.summary = replace(state.summary, status="ended", outcome=outcome)
        case _:
            _evolve_match(state, event)


def _evolve_match(state: Campaign, event: Event) -> None:
    match event:
        case model.Challenged(number, ground, name, players, party, stakes):
            state.matches[number] = Match(number, name, players, (party,))
            state.grounds[number] = ground
            state.deeds[state.cause.by] += model.CHALLENGE_COUNTS_AS - 1
            state.engaged |= dict.fromkeys((*party, *stakes), number)
        case model.Opened(number, battle, parties, setup):
            _change(state, number, status="fighting", battle=battle, parties=parties)
            state.engaged |= {id: number for party in parties for id in party}
            entrants = tuple(state.entrants[one] for one in state.matches[number].players)
            stamp, own = setup["terms"]["stamp"], json.decode(json.encode(setup))
            fixture = Fixture(entrants, digest(setup), stamp, own)
            state.fixtures[number] = state.unsealed[number] = state.opening = fixture
        case model.Disputed(number, dispute):
            told = "" if dispute.ruling else f"{dispute.subject.capitalize()}: {dispute.reason}"
            _change(state, number, dispute=told)
        case model.CalledOff(number, why, is_lost):
            _change(state, number, status="off", result=why, dispute="")
            _release(state, number)
            if is_lost:
                state.fixtures[number].is_lost = True
                state.unsealed.pop(number).setup = None
            elif number in state.unsealed:
                _order(state, number, table.Award(OFFICIAL, "It was called off.", "nobody"))
        case model.Sealed(number, head, result):
            if state.matches[number].status == "fighting":
                _change(state, number, status="fought", result=result, dispute="")
            _change(state, number, hash=head)
            _release(state, number)
            state.unsealed.pop(number).setup = None


def _chronicle(state: Campaign, sheet: int, text: str) -> None:
    if text:
        cause = state.cause
        why = (cause.by, cause.reason, cause.battle, cause.battle_record, cause.is_by_hand)
        state.history.append(Entry(cause.record, sheet, text, *why))


def _change(state: Campaign, match: int, **changes: Any) -> None:
    state.matches[match] = replace(state.matches[match], **changes)


def _release(state: Campaign, match: int) -> None:
    state.engaged = {id: number for id, number in state.engaged.items() if number != match}


def _order(state: Campaign, match: int, command: Command) -> None:
    orders, battle = state.unsealed[match].orders, state.matches[match].battle
    orders.append(hosting.order(state.setup.log, match, battle, len(orders), command))
