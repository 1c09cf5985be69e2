"""From round to round: drawing, pairing, beginning and finishing."""

from warlog_engine.hosting import No
from warlog_engine.names import same
from warlog_engine.terms import Clocks
from warlog_engine.text import counted
from warlog_engine.tournament import commands, events, results, schedules, standings, swiss
from warlog_engine.tournament.desk import Desk
from warlog_engine.tournament.settings import Format
from warlog_engine.tournament.state import Tournament
from warlog_engine.tournament.view import Match, Round, Step

_NAMED = 5


def _through(state: Tournament, round: Round) -> tuple[int | None, ...]:
    results = (state.matches[number].result if number else None for number in round.tables)
    return tuple(result.through if result else None for result in results)


def _next_format(state: Tournament) -> Format | None:
    """None if the round that there is, is the last."""
    latest, settings = state.round, state.settings
    if latest is None:
        return settings.format
    if latest.format == "knockout":
        return "knockout" if len(latest.tables) > 1 else None
    if latest.number < state.planned_rounds:
        return settings.format
    return "knockout" if settings.cut else None


def _available(state: Tournament) -> list[int]:
    latest = state.round
    if latest is None or latest.format != "knockout":
        return state.ready
    through = _through(state, latest)
    return [number for number in state.ready if number in through]


def _obstacle(state: Tournament) -> No | None:
    """Why the round cannot be closed."""
    latest = state.round
    if latest is not None and latest.phase == "playing":
        waiting = [str(one.table) for one in state.matches_of(latest) if one.result is None]
        if waiting:
            return No(
                "round_unfinished",
                f"Round {latest.number} has {counted(len(waiting), 'table')} with no result "
                f"({', '.join(waiting[:_NAMED])}{', …' * (len(waiting) > _NAMED)}). "
                "Wait, or enter a result by hand.",
            )
    for number, case in state.cases.items():
        if case.dispute.ruling is None:
            return No("dispute_open", f"Dispute {number} needs a ruling first.")
    return None


def next_step(state: Tournament) -> Step | None:
    latest = state.round
    if state.is_closed:
        return None
    if latest is not None and latest.phase != "playing":
        return "begin" if latest.phase == "draft" and not state.summary.is_paused else None
    if _obstacle(state) is not None:
        return None
    if _next_format(state) is not None and len(_available(state)) > 1:
        return "pair"
    return None if state.summary.status == "open" else "finish"


def carry_on(desk: Desk) -> None:
    state = desk.state
    while state.settings.automatic and state.rounds and not state.summary.is_paused:
        if (step := next_step(state)) is None:
            break
        {"pair": _draw, "begin": _begin, "finish": _close}[step](desk)
    if state.is_closed and not state.unsealed:
        leaders = standings.ranked(state).groups[0] if state.rounds else []
        winner = leaders[0] if len(leaders) == 1 else None
        desk.emit(events.Ended("finished" if state.rounds else "cancelled", winner))


def pair(desk: Desk, _: commands.Pair) -> None:
    state, latest = desk.state, desk.state.round
    if latest is not None and latest.phase != "playing":
        raise No("wrong_phase", f"Round {latest.number} is already drawn: begin it, or unpair it.")
    if obstacle := _obstacle(state):
        raise obstacle
    if _next_format(state) is None:
        raise No("wrong_phase", "Every round has been played: finish the tournament.")
    if len(_available(state)) < 2:
        raise No("too_few", "Fewer than two are checked in and playing. Check more in, or finish.")
    if state.summary.status == "open":
        desk.sign()
        seats = range(len(state.entrants) + 1)
        desk.play.fix_dice([state.entropy.get(seat, "") for seat in seats])
        for number, listed in state.lists.items():
            desk.emit(events.ListLocked(number, listed.name))
    _draw(desk)


def _draw(desk: Desk) -> None:
    state, number = desk.state, len(desk.state.rounds) + 1
    format, count = _next_format(state) or "knockout", len(state.ready)
    if number == 1 and format == "round_robin":
        desk.emit(events.Planned(count + count % 2 - 1))
    elif number == 1 and format == "swiss" and not state.is_plan_by_hand:
        desk.emit(events.Planned(state.settings.rounds or (count - 1).bit_length()))
    if state.timer is not None:
        desk.emit(events.TimerSet())
    if format == "swiss":
        desk.emit(events.RoundDrawn(number, format, tuple(desk.draw_lots(state.ready, "pairing"))))
        return
    field = _circle(desk) if format == "round_robin" else _bracket(desk)
    desk.emit(events.RoundDrawn(number, format, field))
    if format == "round_robin":
        pairs = sorted(schedules.circle_round(field, number - 1), key=lambda pair: None in pair)
    else:
        pairs = list(zip(field[::2], field[1::2], strict=True))
    for table, (one, other) in enumerate(pairs, 1):
        if players := [entrant for entrant in (one, other) if entrant]:
            if format == "knockout":
                players.sort(key=state.seeds.index)
            results.add_match(desk, table, players[0], players[1] if players[1:] else None)
    desk.emit(events.Drafted(number))


def _circle(desk: Desk) -> tuple[int | None, ...]:
    state = desk.state
    if state.round is None:
        drawn = desk.draw_lots(state.ready, "circle")
        return (*drawn, *[None] * (len(drawn) % 2))
    field = state.round.field
    late = next((number for number in state.ready if number not in field), None)
    return tuple(place or late for place in field)


def _bracket(desk: Desk) -> tuple[int | None, ...]:
    state, latest = desk.state, desk.state.round
    if latest is not None and latest.format == "knockout":
        return _through(state, latest)
    drawn = desk.draw_lots(state.ready, "seeding")
    if latest is None:
        seeds = {number: state.entrants[number].seed for number in drawn}
        order = sorted(drawn, key=lambda number: (seeds[number] is None, seeds[number] or 0))
    else:
        groups = standings.Table(state).groups
        places = {number: place for place, group in enumerate(groups) for number in group}
        order = sorted(drawn, key=places.__getitem__)[: state.settings.cut]
    desk.emit(events.Seeded(tuple(order)))
    return schedules.bracket(order)


def contenders(state: Tournament) -> list[swiss.Contender]:
    """Those in the Swiss round that is being paired."""
    cards, is_first_round = standings.score_cards(state), len(state.rounds) == 1
    field = {
        number: swiss.Contender(
            number,
            int(2 * (cards[number].points + state.entrants[number].adjustment)),
            same(state.entrants[number].club) * is_first_round,
        )
        for number in state.rounds[-1].field
        if number
    }
    for match in state.matches.values():
        for one in (field[n] for n in match.players if n in field and not match.is_void):
            if (other := match.opponent(one.entrant)) is None:
                one.byes += 1
                continue
            one.met[other] = one.met.get(other, 0) + 1
            if match.result is not None and match.result.is_played:
                one.was_first = one.entrant == match.first
                one.firsts += 1 if one.was_first else -1
    return list(field.values())


def accept_matching(desk: Desk, command: commands.Matching) -> None:
    state, latest = desk.state, desk.state.round
    if latest is None or latest.phase != "pairing" or command.draw != state.draws:
        raise No("wrong_phase", "That round is not waiting to be paired.")
    field = contenders(state)
    named = sorted(one for pair in command.pairs for one in pair if one is not None)
    byes = [first for first, second in command.pairs if second is None]
    if named != sorted(one.entrant for one in field) or len(byes) != len(field) % 2:
        raise No("illegal_pairing", "A round pairs each of its players once, with at most one bye.")
    if byes and byes[0] not in [one.entrant for one in swiss.owed_a_bye(field)]:
        raise No("illegal_pairing", "Nobody has a bye while someone has had fewer.")
    for table, (first, second) in enumerate(swiss.seated(field, command.pairs), 1):
        results.add_match(desk, table, first, second)
    desk.emit(events.Drafted(latest.number))


def pair_by_hand(desk: Desk, command: commands.PairByHand) -> None:
    """Whoever the two were to play then play each other, or get a bye."""
    state, latest = desk.state, desk.state.round
    if latest is None or latest.phase == "pairing":
        raise No("wrong_phase", "Pair the round first, and then change it.")
    chosen = [desk.entrant(one) for one in (command.first, command.second) if one is not None]
    if command.first == command.second:
        raise No("illegal_pairing", "Nobody plays themselves.")
    for entrant in chosen:
        if entrant.status != "ready":
            raise No("illegal_pairing", f"Not checked in: {entrant.name}.")
    found = [state.match_of(entrant.number) for entrant in chosen]
    broken = list({match.number: match for match in found if match}.values())
    left = [
        n for match in broken for n in match.players if n not in (command.first, command.second)
    ]
    _check_by_hand(latest, found, broken, left)
    if latest.format == "swiss":
        left = [number for number in left if state.entrants[number].status == "ready"]
    free = [at for at, match in enumerate((*latest.tables, None), 1) if match is None]
    tables = [*(match.table for match in broken), *free]
    for match in broken:
        desk.emit(events.Voided(match.number))
    results.add_match(desk, tables[0], command.first, command.second)
    if left:
        results.add_match(desk, tables[1], left[0], left[1] if left[1:] else None)


def _check_by_hand(
    round: Round, found: list[Match | None], broken: list[Match], left: list[int]
) -> None:
    for match in broken:
        if match.result is not None and match.result.is_played:
            raise No("too_late", f"Table {match.table} has been played; correct its result.")
    if round.format == "round_robin" and (None in found or len(broken) > 1 or left):
        raise No("illegal_pairing", "In a round robin, only the seats at a table can be changed.")
    if round.format == "knockout" and (None in found or len(broken) != 1 + bool(left)):
        raise No("illegal_pairing", "In a knockout, two who are in the round can change places.")


def unpair(desk: Desk, _: commands.Unpair) -> None:
    latest = desk.state.round
    if latest is None or latest.phase == "playing":
        raise No("wrong_phase", "Only a round that has not begun can be unpaired.")
    _undraw(desk, latest)


def _undraw(desk: Desk, round: Round) -> None:
    for match in desk.state.matches_of(round):
        desk.emit(events.Voided(match.number))
    desk.emit(events.Undrawn(round.number))


def begin(desk: Desk, _: commands.Begin) -> None:
    latest = desk.state.round
    if latest is None or latest.phase != "draft":
        raise No("wrong_phase", "No round is paired and waiting to begin.")
    if desk.state.summary.is_paused:
        raise No("paused", "The tournament is paused: resume it first.")
    _begin(desk)


def _begin(desk: Desk) -> None:
    state = desk.state
    desk.emit(events.RoundBegan(len(state.rounds)))
    if limit := state.settings.clock.limit:
        desk.emit(events.TimerSet(Clocks(desk.play.now, True, (), (), 1000 * limit)))
    for match in state.matches_of(state.round):
        results.open_match(desk, match)


def set_rounds(desk: Desk, command: commands.SetRounds) -> None:
    state = desk.state
    if state.settings.format != "swiss" or (state.round and state.round.format != "swiss"):
        raise No("wrong_phase", "Only Swiss rounds, before any cut, can change in number.")
    if command.rounds < len(state.rounds):
        raise No("too_late", f"Round {len(state.rounds)} is already drawn.")
    desk.emit(events.Planned(command.rounds, is_by_hand=True))


def finish(desk: Desk, _: commands.Finish) -> None:
    state, latest = desk.state, desk.state.round
    if obstacle := _obstacle(state):
        raise obstacle
    if next_step(state) != "finish":
        desk.need_reason("finishing early")
    if latest is not None and latest.phase != "playing":
        _undraw(desk, latest)
    _close(desk)


def _close(desk: Desk) -> None:
    desk.emit(events.Closed())
