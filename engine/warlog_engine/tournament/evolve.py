"""What each event does to a tournament, and what it leaves owing to the battles under way."""

from typing import Any

from msgspec.structs import replace

from warlog_engine.hosting.roles import ORGANISER, official
from warlog_engine.table import model as table
from warlog_engine.tournament import events
from warlog_engine.tournament.state import Fixture, Tournament
from warlog_engine.tournament.view import (
    BY_HAND,
    OUT,
    Breaker,
    Case,
    Entrant,
    Leave,
    Match,
    Miss,
    Result,
    Round,
)
from warlog_engine.view import Outcome
from warlog_engine.vocabulary import Credited, Event

SIDES: dict[str, table.Winner] = {"first": 0, "second": 1, "draw": "draw", "neither": "nobody"}
"""A match's winner, as its battle is told it."""


def evolve(state: Tournament, event: Event) -> None:
    if not state.evolve(event):
        _entrants(state, event)


def _signed(state: Tournament, otherwise: str) -> tuple[str, str]:
    return official(state.last_act.seat), state.last_act.reason or otherwise


def _change_entrant(state: Tournament, number: int, **changes: Any) -> None:
    state.entrants[number] = replace(state.entrants[number], **changes)


def _change_match(state: Tournament, number: int, **changes: Any) -> None:
    state.matches[number] = replace(state.matches[number], **changes)


def _change_case(state: Tournament, number: int, **changes: Any) -> None:
    state.cases[number] = replace(state.cases[number], **changes)


def _change_round(state: Tournament, **changes: Any) -> None:
    state.rounds[-1] = replace(state.rounds[-1], **changes)


def _set_sit_out(state: Tournament, number: int, round: int, *leave: Leave) -> None:
    others = [one for one in state.entrants[number].sit_outs if one.round != round]
    _change_entrant(state, number, sit_outs=tuple(sorted([*others, *leave], key=lambda x: x.round)))


def _entrants(state: Tournament, event: Event) -> None:
    match event:
        case events.Entered(number, person, status):
            state.people[number] = person
            state.add_entrant(
                Entrant(number, person.name, club=person.club, status=status, seed=person.seed)
            )
        case events.Amended(number, name, club, seed):
            _change_entrant(state, number, name=name, club=club, seed=seed)
        case events.StatusSet(number, status):
            _change_entrant(state, number, status=status)
            for leave in state.entrants[number].sit_outs if status in OUT else ():
                if leave.round > len(state.begun):
                    _set_sit_out(state, number, leave.round)
        case events.Reinstated(number):
            _change_entrant(state, number, status="withdrawn")
        case events.SitOutSet(number, leave):
            _set_sit_out(state, number, leave.round, leave)
            state.quota_used[number] += 1
        case events.SitOutCancelled(number, round):
            _set_sit_out(state, number, round)
        case events.ListHeld(number, listed):
            state.lists[number] = listed
        case events.ListAccepted(number):
            _change_entrant(state, number, has_list=True)
            state.quota_used[number] += 1
        case events.ListLocked(number, name):
            _change_entrant(state, number, army=name)
        case events.Adjusted(number, points):
            _change_entrant(state, number, adjustment=state.entrants[number].adjustment + points)
            if state.judged:
                _change_case(state, state.judged, points=points)
        case _:
            _rounds(state, event)


def _rounds(state: Tournament, event: Event) -> None:
    match event:
        case events.Planned(rounds, is_by_hand):
            state.planned_rounds, state.is_plan_by_hand = rounds, is_by_hand
        case events.Seeded(order):
            state.seeds = order
        case events.StartSet(at):
            _set_start(state, at)
        case events.StartMissed(why):
            _set_start(state, None, why)
        case events.Started():
            state.is_starting = True
        case events.RoundDrawn(number, format, field, step):
            tables, best_of = (None,) * ((len(field) + 1) // 2), state.settings.games_in(format)
            state.rounds.append(Round(number, format, "pairing", field, tables, best_of, step))
            _set_start(state, None)
            state.draws += 1
        case events.Drafted():
            _change_round(state, phase="draft")
        case events.RoundBegan(round):
            _change_round(state, phase="playing")
            state.is_starting = False
            for number in state.ready:
                if state.entrants[number].sit_out(round):
                    state.excused.setdefault(number, round)
        case events.Undrawn(_, is_outdated):
            state.rounds.pop()
            state.is_starting &= is_outdated
        case events.Paired():
            _add_match(state, event)
        case events.Voided(number):
            _change_match(state, number, is_void=True, result=None, overall=None)
            _put_at(state, state.matches[number], state.matches[number].follows)
            state.order([number], table.Award(*_signed(state, "Paired again"), "nobody"))
        case _:
            _matches(state, event)


def _set_start(state: Tournament, at: int | None, missed: Miss | None = None) -> None:
    state.missed_start = missed
    if at != state.summary.starts_at:
        state.summary = replace(state.summary, starts_at=at)


def _add_match(state: Tournament, paired: events.Paired) -> None:
    round, before = state.rounds[-1], state.matches.get(paired.follows or 0)
    game = 1 + (before.game or 0) if before else 1
    match = state.matches[paired.match] = Match(
        *(paired.match, round.number, paired.table, paired.first, paired.second),
        is_paired_by_hand=paired.is_by_hand,
        game=game if round.best_of > 1 and paired.second else None,
        follows=paired.follows,
        is_replay=paired.is_replay,
    )
    _put_at(state, match, match.number)


def _put_at(state: Tournament, where: Match, match: int | None) -> None:
    round, at = state.rounds[where.round - 1], where.table
    tables = (*round.tables[: at - 1], match, *round.tables[at:])
    state.rounds[where.round - 1] = replace(round, tables=tables)


def _matches(state: Tournament, event: Event) -> None:
    match event:
        case events.Opened(number, battle, limit):
            _change_match(state, number, battle=battle)
            players = state.matches[number].players
            entrants = tuple(state.entrants[one] for one in players)
            lists = tuple(map(state.lists.get, players))
            state.add_fixture(number, Fixture(entrants=entrants, lists=lists, limit=limit))
            if state.summary.is_paused:
                state.order([number], _hold(state))
        case events.Arrived(number, entrant):
            _change_match(state, number, arrived=(*state.matches[number].arrived, entrant))
        case events.Sealed(report):
            _change_match(state, report.match, hash=report.hash)
            state.unsealed.remove(report.match)
            state.fixtures[report.match].ending = report
        case events.Lost(number):
            _change_match(state, number, battle="", is_lost=True)
            state.unsealed.remove(number)
            del state.fixtures[number]
        case events.Decided(number, result, games):
            last = state.games_of(state.matches[number])[-1].number
            _change_match(state, last, overall=None, through_by=_breaker(state, result))
            _change_match(state, number, result=result, games_entered=games)
            _note_award(state, number, result)
            if result.winner == "draw" and result.through is not None:
                state.broken_draws[number] = result.through
            by = official(state.last_act.seat if result.source in BY_HAND else ORGANISER)
            state.order([number], table.Award(by, result.reason, SIDES[result.winner]))
        case events.Settled(number, overall):
            _change_match(state, number, overall=overall, through_by=_breaker(state, overall))
            if overall.through and state.matches[number].through_by == "dice":
                first = state.games_of(state.matches[number])[0]
                state.broken_draws[first.number] = overall.through
        case events.Disputed(case, number, dispute):
            state.cases[case] = Case(number, dispute)
            if number in state.unsealed:
                state.fixtures[number].cases.append(case)
        case events.Judged(case, ruling):
            _change_case(state, case, dispute=replace(state.cases[case].dispute, ruling=ruling))
            state.judged = case
        case _:
            _running(state, event)


def _breaker(state: Tournament, result: Result) -> Breaker | None:
    rule, (first, second) = state.settings.drawn_knockout, result.scores
    if result.winner != "draw" or result.through is None:
        return None
    return "dice" if rule == "dice" else "scores" if rule != "seed" and first != second else "seed"


def _note_award(state: Tournament, match: int, result: Result) -> None:
    """A ruling at the table comes first, and what it awarded with the battle's end."""
    for number, case in state.cases.items():
        ruling = case.dispute.ruling
        if case.match == match and ruling and ruling.verdict == "awarded" and not case.winner:
            _change_case(state, number, winner=result.winner)


def _hold(state: Tournament) -> table.HoldAll:
    by, reason = official(state.last_pause.seat), state.last_pause.reason or "Play on"
    return table.HoldAll(by, reason, state.summary.is_paused)


def _running(state: Tournament, event: Event) -> None:
    match event:
        case events.Acted():
            state.last_act, state.judged = event, 0
        case events.PauseSet(on):
            state.summary = replace(state.summary, is_paused=on)
            state.last_pause = state.last_act
            state.order(state.unsealed, _hold(state))
        case events.TimeGiven(seconds, only):
            gift = table.GiveTime(*_signed(state, "More time"), seconds)
            state.order(state.unsealed if only is None else [only], gift)
            if only is not None:
                state.time_given[only] += seconds
        case events.TimerSet(timer):
            state.timer = timer
        case Credited() if state.timer:
            state.timer = replace(state.timer, at=state.timer.at + event.milliseconds)
        case events.TimeCalled() if state.timer:
            state.timer = replace(state.timer, limit=None)
        case events.Closing(timer):
            state.is_closing, state.timer = timer is not None, timer
        case events.Closed():
            state.is_closed, state.is_closing, state.timer = True, False, None
            _set_start(state, None)
        case events.Ended(reason, winner):
            outcome = Outcome(reason, _ending(state, event), winner)
            state.summary = replace(state.summary, status="ended", outcome=outcome, is_paused=False)
        case _:
            raise TypeError(f"{type(event).__name__} is not an event of a tournament")


def _ending(state: Tournament, ended: events.Ended) -> str:
    if ended.reason == "cancelled":
        return "The tournament was called off before its first round."
    if ended.winner is not None:
        return f"The tournament is won by {state.name(ended.winner)}."
    how = "no champion" if ended.is_vacant else "first place shared"
    return f"The tournament is over, with {how}."
