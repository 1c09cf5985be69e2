"""A tournament's events in words. Every line opens with ours, so a name cannot pass for one."""

from warlog_engine.hosting import roles
from warlog_engine.hosting.state import Claimed, Reissued
from warlog_engine.hosting.view import DICE_SEALED
from warlog_engine.table.story import VERDICTS, downtime
from warlog_engine.text.strings import counted, duration
from warlog_engine.tournament import events
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import MISSES, THROUGH_BY, Match, Overall, Result
from warlog_engine.vocabulary import Credited, DiceFixed, Event, Rolled

PURPOSES = {
    "pairing": "lots for the pairing",
    "circle": "lots for the order of play",
    "seeding": "lots for the seeding",
    "toss": "a toss for a drawn game",
}
SOURCES = {
    "entered": "entered by hand",
    "awarded": "awarded by hand",
    "corrected": "corrected by hand",
}
_PRESENCE = {
    "entered": "Entered",
    "ready": "Checked in",
    "absent": "Absent, and out until they check in",
    "withdrawn": "Withdrawn",
    "disqualified": "Disqualified, and out of the ranking",
}
_FACES_SHOWN = 16


def result_words(state: Tournament, match: Match, result: Result) -> str:
    first, second, *_ = *map(state.name, match.players), ""
    if result.source == "bye":
        return f"a bye for {first}"
    told = {
        "first": f"a win for {first} over {second}",
        "second": f"a win for {second} over {first}",
        "draw": f"a draw between {first} and {second}",
        "neither": f"no win for {first}" + f" or {second}" * bool(second),
    }[result.winner]
    scores = result.scores[:: -1 if result.winner == "second" else 1]
    told += f", {scores[0]} to {scores[1]}" * any(scores) + ", unplayed" * (not result.is_played)
    told += ", with the lower score" * result.is_against_scores
    how = f"{SOURCES[result.source]}: " if result.source in SOURCES else ""
    return f"{told} ({how}{result.reason})"


def _overall_words(state: Tournament, match: Match, overall: Overall) -> str:
    winner = match.entrant_for(overall.winner)
    told = (
        "drawn"
        if overall.winner == "draw"
        else f"won by {state.name(winner) if winner else 'nobody'}"
    )
    return f"The match at round {match.round}, table {match.table} is {told}, {overall.tally}."


def _through(state: Tournament, match: Match, result: Result) -> str:
    if not (result.through and match.through_by):
        return ""
    return f" Through, {THROUGH_BY[match.through_by]}: {state.name(result.through)}."


def line(state: Tournament, event: Event) -> str:
    return _entrant_line(state, event) or _match_line(state, event) or _other_line(state, event)


def _entrant_line(state: Tournament, event: Event) -> str:
    match event:
        case events.Entered(number, person):
            return f"Entrant {number} is {person.name}" + f" ({person.club})" * bool(person.club)
        case events.Amended(number, name, club, seed):
            facts = [name, *[f"of {club}"] * bool(club), *[f"seeded {seed}"] * bool(seed)]
            return f"Entrant {number} is now {', '.join(facts)}."
        case Claimed(number, guest) if guest:
            return f"Personal link opened on a new device: {state.name(number)}."
        case events.StatusSet(number, status):
            return f"{_PRESENCE[status]}: {state.name(number)}."
        case events.Reinstated(number):
            return f"Back in the ranking: {state.name(number)}."
        case events.SitOutSet(number, leave):
            return f"Sitting out round {leave.round}, {leave.terms}: {state.name(number)}."
        case events.SitOutCancelled(number, round):
            return f"Not sitting out round {round} after all: {state.name(number)}."
        case events.ListAccepted(number):
            return f"A legal list is in, for {state.name(number)}."
        case events.ListLocked(number, name):
            return f"List locked, for {state.name(number)}: {name}."
        case Reissued(roles.ORGANISER):
            return "A new link replaces the old one, for the organiser."
        case Reissued(link):
            whose = state.name(link) if isinstance(link, int) else f"the {link}".replace("_", "-")
            return f"A new link replaces the old one, for {whose}."
        case events.Adjusted(number, points):
            return f"Points adjusted by {points:+g}, for {state.name(number)}."
    return ""


def _match_line(state: Tournament, event: Event) -> str:
    match event:
        case events.Paired(number, table, first, second):
            game = f", game {state.matches[number].game}" * bool(event.follows)
            against = "has a bye" if second is None else f"against {state.name(second)}"
            return f"Table {table}{game}: {state.name(first)} {against}."
        case events.Lost(number):
            where = state.matches[number].place
            return f"The battle at {where} is damaged or could not be opened, and is given up."
        case events.Voided(number):
            return f"The pairing at {state.matches[number].place} is taken back."
        case events.Decided(number, result):
            match = state.matches[number]
            told = f"Result at {match.place}: {result_words(state, match, result)}."
            return told + _through(state, match, result)
        case events.Settled(number, overall):
            match = state.matches[number]
            return _overall_words(state, match, overall) + _through(state, match, overall)
        case events.Disputed(case, number, dispute):
            match = state.matches[number]
            who = state.name(match.players[dispute.seat])
            where = f"{dispute.subject} at {match.place}"
            return f"Dispute {case}, of {where}, by {who}: {dispute.reason}"
        case events.Judged(case, ruling):
            verdict = VERDICTS[ruling.verdict]
            return f"Ruling on dispute {case} ({verdict}) by {ruling.by}: {ruling.reason}"
        case events.TimeGiven(seconds, number):
            whom = "every clock" if number is None else state.matches[number].place
            return f"Time given to {whom}: {duration(seconds)}."
    return ""


def _other_line(state: Tournament, event: Event) -> str:
    match event:
        case events.Acted(seat, reason):
            return f"An act of {roles.official(seat)}" + (f": {reason}" if reason else ".")
        case DiceFixed():
            return DICE_SEALED
        case Rolled():
            faces = " ".join(map(str, event.faces[:_FACES_SHOWN]))
            more = " …" * (len(event.faces) > _FACES_SHOWN)
            return f"Roll {event.number}, {PURPOSES[event.purpose]}: {faces}{more}."
        case events.StartSet(at, minutes, is_put_off):
            if at is None:
                return "The set start is cancelled, so the organiser will start the tournament."
            told = "The set start could not be kept. " * is_put_off
            return f"{told}The tournament will start in {duration(60 * minutes)}."
        case events.StartMissed(miss):
            return MISSES[miss]
        case events.Started():
            return "The set start has come."
        case events.Planned(rounds):
            return f"There will be {counted(rounds, 'round')}" + (
                f", and a cut to {state.settings.cut}." if state.settings.cut else "."
            )
        case events.Seeded(order):
            return f"The knockout has {len(order)} players."
        case events.RoundDrawn(number):
            return f"Round {number} is drawn."
        case events.Undrawn(number, is_outdated):
            why = ", since the players or results that it rested on have changed" * is_outdated
            return f"The draw of round {number} is taken back{why}."
        case events.RoundBegan(number):
            return f"Round {number} begins."
        case events.PauseSet(on):
            return "Every clock is paused." if on else "Play resumes."
        case events.TimeCalled():
            return "Time is called: each table finishes its game round."
        case Credited():
            return downtime(event)
        case events.Closing(timer) if timer:
            window = duration(state.settings.dispute_window)
            return f"Every result is in. Unless one is disputed, they become final in {window}."
        case events.Closed():
            return "The standings are final."
        case events.Ended() if state.summary.outcome:
            return state.summary.outcome.text
    return ""
