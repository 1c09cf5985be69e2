"""What a campaign's events do to its state."""

from hashlib import sha256
from typing import Any

from msgspec import convert, json, to_builtins
from msgspec.structs import replace

from warlog_engine.campaign import model
from warlog_engine.campaign.model import Campaign, Fixture
from warlog_engine.campaign.view import Entry, Match
from warlog_engine.hosting.roles import ORGANISER, official
from warlog_engine.hosting.view import Entrant
from warlog_engine.table import model as table
from warlog_engine.view import Outcome
from warlog_engine.vocabulary import Event, Json


def digest(setup: Json) -> str:
    return sha256(json.encode(setup, order="sorted")).hexdigest()


def evolve(state: Campaign, event: Event) -> None:
    match event:
        case model.Caused():
            if event.record != state.cause.record:
                state.sheets_before, state.engaged_before = dict(state.sheets), dict(state.engaged)
            state.cause, state.opening = event, 0
            _use_quota(state, 1)
        case model.Entered(number, name):
            state.add_entrant(Entrant(number, name))
        case model.Enrolled(values, text):
            sheet = convert(values, state.kinds[values["kind"]])
            state.sheets[sheet.id] = sheet
            _add_to_history(state, sheet.id, text)
        case model.Changed(id, values, text):
            old = state.sheets[id]
            state.sheets[id] = convert(to_builtins(old) | values, type(old))
            if state.opening:
                state.fixtures[state.opening].changes.append((old, state.sheets[id]))
            _add_to_history(state, id, text)
        case model.Noted(key, value):
            state.notes[key] = json.decode(json.encode(value))
        case model.Won():
            state.won, state.is_closed = event, True
        case model.Ended() if state.won:
            outcome = Outcome(state.won.reason, state.won.text, state.won.winner)
            state.summary = replace(state.summary, status="ended", outcome=outcome)
        case _ if not state.evolve(event):
            _evolve_match(state, event)


def _evolve_match(state: Campaign, event: Event) -> None:
    match event:
        case model.Challenged(number, ground, name, players, party, stakes):
            state.matches[number] = Match(number, name, players, (party,), is_ally=event.is_ally)
            state.grounds[number] = ground
            _use_quota(state, model.CHALLENGE_COUNTS_AS - 1)
            state.engaged |= dict.fromkeys((*party, *stakes), number)
        case model.Opened(number, battle, parties, setup):
            _change(state, number, status="fighting", battle=battle, parties=parties)
            state.engaged |= {id: number for party in parties for id in party}
            entrants = tuple(state.entrants[one] for one in state.matches[number].players)
            stamp, own = setup["terms"]["stamp"], json.decode(json.encode(setup))
            fixture = Fixture(entrants=entrants, digest=digest(setup), stamp=stamp, setup=own)
            state.add_fixture(number, fixture)
            state.opening = number
        case model.Disputed(number, dispute):
            told = "" if dispute.ruling else f"{dispute.subject.capitalize()}: {dispute.reason}"
            ruled = (dispute,) if dispute.ruling else ()
            _change(state, number, dispute=told, rulings=state.matches[number].rulings + ruled)
        case model.CalledOff(number, why, is_lost):
            _change(state, number, status="off", result=why, dispute="")
            _release(state, number)
            if is_lost:
                state.fixtures[number].is_lost = True
                _seal(state, number)
            state.order([number], table.Award(official(ORGANISER), "It was called off.", "nobody"))
        case model.Sealed(number, head, result):
            if state.matches[number].status == "fighting":
                _change(state, number, status="fought", result=result, dispute="")
            _change(state, number, hash=head)
            _release(state, number)
            _seal(state, number)


def _add_to_history(state: Campaign, sheet: int, text: str) -> None:
    if text:
        cause = state.cause
        why = (cause.by, cause.reason, cause.battle, cause.battle_record, cause.is_by_hand)
        state.history.append(Entry(cause.record, sheet, text, *why))


def _change(state: Campaign, match: int, **changes: Any) -> None:
    state.matches[match] = replace(state.matches[match], **changes)


def _release(state: Campaign, match: int) -> None:
    state.engaged = {id: number for id, number in state.engaged.items() if number != match}


def _seal(state: Campaign, match: int) -> None:
    state.unsealed.remove(match)
    state.fixtures[match].setup = None


def _use_quota(state: Campaign, amount: int) -> None:
    for entrant in state.entrants.values():
        state.quota_used[entrant.number] += amount * (entrant.name == state.cause.by)
