"""Drawing a round, and drawing it again if what it rests on changes before it begins."""

from collections.abc import Callable, Container, Sequence
from itertools import groupby
from typing import Any

from warlog_engine.text.names import same
from warlog_engine.text.placeholders import as_typed
from warlog_engine.tournament import brackets, commands, events, standings
from warlog_engine.tournament.context import Context
from warlog_engine.tournament.rules import matches
from warlog_engine.tournament.rules.pairing import schedules, swiss
from warlog_engine.tournament.settings import KNOCKOUTS, Format
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import Match, Round
from warlog_engine.vocabulary import Command, Refused

Places = tuple[int | None, ...]


def _last(state: Tournament) -> Round | None:
    """The latest round to have begun. The next is the draft, or is yet to be drawn."""
    return state.begun[-1] if state.begun else None


def _through(state: Tournament, round: Round) -> Places:
    return tuple(state.matches[number].through if number else None for number in round.tables)


def next_format(state: Tournament) -> Format | None:
    """None if the last round has begun."""
    last, settings = _last(state), state.settings
    if last is None:
        return settings.format
    if last.format == "knockout":
        return "knockout" if len(last.tables) > 1 else None
    if last.format == "double_elimination":
        return last.format if brackets.next_round(state) else None
    if last.number < state.planned_rounds:
        return settings.format
    return settings.cut_format if settings.cut else None


def _available(state: Tournament) -> list[int]:
    last = _last(state)
    if last is None or next_format(state) not in KNOCKOUTS:
        return state.ready
    qualified: Container[int | None]
    if last.format == "double_elimination":
        qualified = {n for n, one in brackets.progress(state, state.begun).items() if one.feed}
    else:
        qualified = _through(state, last) if last.is_knockout else state.took_part(state.begun)
    return [number for number in state.ready if number in qualified]


def can_draw(state: Tournament) -> bool:
    return next_format(state) is not None and len(_available(state)) > 1


def _swiss_field(state: Tournament) -> list[int]:
    return [n for n in state.ready if not state.entrants[n].sit_out(len(state.begun) + 1)]


def plan(context: Context, rounds: int, *, is_by_hand: bool = False) -> None:
    context.emit(events.Planned(rounds, is_by_hand))
    for entrant in list(context.state.entrants.values()):
        for leave in entrant.sit_outs:
            if leave.round > rounds:
                context.emit(events.SitOutCancelled(entrant.number, leave.round))


def draw(context: Context, by_hand: Sequence[Match] = ()) -> None:
    """Of the pairs that were made `by_hand`, a Swiss round keeps those that are still in it."""
    state, number = context.state, len(context.state.rounds) + 1
    format, count = next_format(state) or "knockout", len(state.ready)
    if number == 1 and format == "round_robin":
        plan(context, count + count % 2 - 1)
    elif number == 1 and format == "swiss" and not state.is_plan_by_hand:
        plan(context, state.settings.rounds or (count - 1).bit_length())
    if state.timer is not None:
        context.emit(events.TimerSet())
    if format == "swiss":
        _draw_swiss(context, number, by_hand)
        return
    step, field = (0, _circle(context)) if format == "round_robin" else _bracket(context, format)
    context.emit(events.RoundDrawn(number, format, field, step))
    if format == "round_robin":
        pairs = sorted(schedules.circle_round(field, number - 1), key=lambda pair: None in pair)
    else:
        pairs = list(zip(field[::2], field[1::2], strict=True))
    for table, (one, other) in enumerate(pairs, 1):
        if players := [entrant for entrant in (one, other) if entrant]:
            if format in KNOCKOUTS:
                players.sort(key=state.seeds.index)
            matches.add_match(context, table, players[0], players[1] if players[1:] else None)
    context.emit(events.Drafted(number))


def _draw_swiss(context: Context, number: int, by_hand: Sequence[Match]) -> None:
    """The matching comes later, as a command of the server's."""
    field = _swiss_field(context.state)
    lots = context.draw_lots(field, "pairing") if field else []
    context.emit(events.RoundDrawn(number, "swiss", tuple(lots)))
    kept = [match for match in by_hand if match.first in field and match.second in field]
    for table, match in enumerate(kept, 1):
        matches.add_match(context, table, match.first, match.second, is_by_hand=True)
    if 2 * len(kept) == len(field):
        context.emit(events.Drafted(number))


def _circle(context: Context) -> Places:
    if (last := _last(context.state)) is not None:
        return _with_late_entrant(context.state, last)
    drawn = context.draw_lots(context.state.ready, "circle")
    return (*drawn, *[None] * (len(drawn) % 2))


def _with_late_entrant(state: Tournament, last: Round) -> Places:
    late = next((number for number in state.ready if number not in last.field), None)
    return tuple(place or late for place in last.field)


def _seeding(state: Tournament) -> list[list[int]]:
    """Those who may be in the knockout, best first. Lots part those in one group."""
    available = _available(state)
    if not state.begun:

        def seed(number: int) -> tuple[bool, int]:
            given = state.entrants[number].seed
            return given is None, given or 0

        return [list(level) for _, level in groupby(sorted(available, key=seed), seed)]
    groups: list[list[int]] = []
    for group in standings.Ranking(state).groups:
        level = [number for number in group if number in available]
        if level and sum(map(len, groups)) < state.settings.cut:
            groups.append(level)
    return groups


def _onward(state: Tournament) -> tuple[int, Places] | None:
    """The next round of a knockout that has begun: its step, and its field."""
    if (last := _last(state)) is None or not last.is_knockout:
        return None
    return (0, _through(state, last)) if last.format == "knockout" else brackets.next_round(state)


def _bracket(context: Context, format: Format) -> tuple[int, Places]:
    state = context.state
    if onward := _onward(state):
        return onward
    places = {number: place for place, group in enumerate(_seeding(state)) for number in group}
    drawn = context.draw_lots(sorted(places), "seeding")
    order = sorted(drawn, key=places.__getitem__)[: state.settings.cut or None]
    context.emit(events.Seeded(tuple(order)))
    return int(format == "double_elimination"), schedules.bracket(order)


def _histories(state: Tournament, entrants: list[int]) -> list[swiss.Contender]:
    cards, is_first_round = standings.score_cards(state), not state.begun
    field = {
        number: swiss.Contender(
            number,
            int(2 * (cards[number].points + state.entrants[number].adjustment)),
            state.entrants[number].club * is_first_round,
        )
        for number in entrants
    }
    for match in (match for round in state.begun for match in state.matches_of(round)):
        for one in (field[number] for number in match.players if number in field):
            if (other := match.opponent(one.entrant)) is None:
                one.byes += 1
                continue
            one.met[other] = one.met.get(other, 0) + 1
            if (result := match.whole_result) is not None and result.is_played:
                one.was_first = one.entrant == state.games_of(match)[0].first
                one.firsts += 1 if one.was_first else -1
            elif result is not None:
                one.forfeits += match.entrant_for(result.winner) == one.entrant
    return list(field.values())


def _unpaired(state: Tournament) -> list[swiss.Contender]:
    paired = {number for match in state.matches_of(state.round) for number in match.players}
    return _histories(state, [n for n in state.rounds[-1].field if n and n not in paired])


def problem(state: Tournament) -> swiss.Field:
    """For the matching library. Verifying never runs this, so it may use Unicode's tables."""
    contenders = _unpaired(state)
    for one in contenders:
        one.club = same(as_typed(one.club))
    return swiss.Field(state.draws, contenders)


def accept_matching(context: Context, command: commands.Matching) -> None:
    state, latest = context.state, context.state.round
    if latest is None or latest.phase != "pairing" or command.draw != state.draws:
        raise Refused("wrong_phase", "That round is not waiting to be paired.")
    field = _unpaired(state)
    named = sorted(one for pair in command.pairs for one in pair if one is not None)
    byes = [first for first, second in command.pairs if second is None]
    if named != sorted(one.entrant for one in field) or len(byes) != len(field) % 2:
        raise Refused(
            "illegal_pairing", "A round pairs each of its players once, with at most one bye."
        )
    if byes and byes[0] not in [one.entrant for one in swiss.owed_a_bye(field)]:
        raise Refused("illegal_pairing", "Nobody has a bye while someone has had fewer free wins.")
    start = len(state.matches_of(latest)) + 1
    for table, (first, second) in enumerate(swiss.seated(field, command.pairs), start):
        matches.add_match(context, table, first, second)
    context.emit(events.Drafted(latest.number))


def _basis(state: Tournament, format: Format) -> object:
    """All that the next round is drawn from, apart from the lots."""
    last = _last(state)
    if format == "swiss":
        return _histories(state, _swiss_field(state))
    if format == "round_robin":
        return state.ready if last is None else _with_late_entrant(state, last)
    return _onward(state) if last and last.is_knockout else _seeding(state)


def keeping_draft_current(
    handle: Callable[[Context, Any], None], context: Context, command: Command
) -> None:
    state, draft = context.state, context.state.draft
    before = draft and _basis(state, draft.format)
    handle(context, command)
    if draft is None or (state.draft and _basis(state, draft.format) == before):
        return
    by_hand = [match for match in state.matches_of(state.draft) if match.is_paired_by_hand]
    if state.draft:
        matches.undraw(context, state.draft, is_outdated=True)
    # A correction may have brought a replay, which the draw must wait for.
    if can_draw(state) and all(match.result for match in state.matches_of(state.round)):
        draw(context, by_hand)
