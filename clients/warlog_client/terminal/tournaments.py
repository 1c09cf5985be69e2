"""A tournament as plain text: its entrants, pairings, standings and bracket."""

from collections.abc import Sequence
from itertools import groupby

from rich.cells import cell_len

from warlog_client.terminal.clocks import countdown, day_and_time
from warlog_engine.table.clocks import run_down
from warlog_engine.text.strings import counted, listed
from warlog_engine.tournament.tiebreaks import TIEBREAKS
from warlog_engine.tournament.view import (
    BY_HAND,
    MISSES,
    THROUGH_BY,
    Entrant,
    Match,
    Round,
    TournamentView,
)

_FORMATS = {
    "swiss": "Swiss",
    "round_robin": "Round robin",
    "knockout": "Knockout",
    "double_elimination": "Double elimination",
}
_SIDES = {"winners": "winners' bracket", "losers": "losers' bracket", "final": "grand final"}
_PRESENCE = {"entered": "not checked in", "ready": ""}
_PHASES = {"pairing": ", being paired", "draft": ", not yet begun", "playing": ""}


def columns(rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [[f"{one:g}" if isinstance(one, float) else str(one) for one in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in cells
    ]


def heading(view: TournamentView, now: int) -> list[str]:
    settings = view.settings
    format = _FORMATS[settings.format] + " (best of 3)" * (settings.best_of > 1)
    if settings.cut:
        kind = "double-elimination " * (settings.cut_format != "knockout")
        format += f" with a {kind}cut to {settings.cut}"
        format += f" (best of {settings.cut_best_of})" * bool(settings.cut_best_of)
    rounds = [counted(view.planned_rounds, "round")] * bool(view.planned_rounds)
    lines = [
        f"{view.title}: {', '.join([format, *rounds, counted(len(view.entrants), 'entrant')])}"
    ]
    lines += start(view, now)
    if view.timer is not None:
        left = run_down(view.timer, now).limit
        what = "Time left for disputes" if view.is_closing else "Round time"
        lines.append("Time has been called." if left is None else f"{what}: {countdown(left)}")
    lines += ["Every clock is paused."] * view.is_paused
    return lines + ([view.outcome.text] if view.outcome else next_step(view))


def start(view: TournamentView, now: int) -> list[str]:
    if (at := view.starts_at) is None:
        return [MISSES[view.missed_start]] if view.missed_start else []
    who = ", with whoever is checked in by then" * view.settings.check_in
    return [f"It starts on {day_and_time(at)}, in {countdown(max(0, at - now))}{who}."]


def next_step(view: TournamentView) -> list[str]:
    if view.starts_at is not None:
        return []
    lines = [f"Next, for the organiser: warlog tournament {view.next}"] if view.next else []
    return [forecast(view), *lines] if view.next == "finish" else lines


def forecast(view: TournamentView) -> str:
    """What finishing would declare."""
    if not any(round.phase == "playing" for round in view.rounds.values()):
        return "No round has been played, so the tournament will be called off."
    if view.leader is not None:
        has_left = view.entrants[str(view.leader)].status == "withdrawn"
        return f"The winner will be {view.name(view.leader)}{', who has withdrawn' * has_left}."
    if firsts := [view.name(one.entrant) for one in view.standings if one.rank == 1]:
        return f"First place will be shared by {listed(firsts)}."
    return "There will be no champion."


def _presence(entrant: Entrant) -> str:
    return _PRESENCE.get(entrant.status, entrant.status)


def sit_outs(view: TournamentView, since: int) -> list[str]:
    return [
        f"Sitting out round {leave.round}, {leave.terms}: {entrant.name}."
        for entrant in view.entrants.values()
        for leave in entrant.sit_outs
        if leave.round >= since or leave.asks_draw
    ]


def entrants(view: TournamentView) -> list[str]:
    rows: list[Sequence[object]] = [("No.", "Name", "Club", "Status")]
    for one in view.entrants.values():
        notes = [_presence(one) or "checked in"]
        notes += ["no list"] * (view.settings.lists and not one.has_list)
        rows.append((one.number, one.name, one.club, ", ".join(notes)))
    return columns(rows)


def _result(view: TournamentView, match: Match) -> str:
    if (result := match.result) is None:
        awaited = [view.name(one) for one in match.players if one not in match.arrived]
        if match.battle and awaited:
            return f"waiting for {' and '.join(awaited)}"
        return "playing" if match.battle else "its battle is lost" * match.is_lost
    told = {
        "first": f"{view.name(match.first)} won",
        "second": f"{view.name(match.second)} won",
        "draw": "drawn",
        "neither": "nobody won",
    }[result.winner]
    notes = [f"{result.scores[0]}-{result.scores[1]}"] * any(result.scores)
    notes += ["unplayed"] * (not result.is_played)
    notes += [f"{result.source} by hand"] * (result.source in BY_HAND)
    if overall := match.overall:
        winner = view.name(match.entrant_for(overall.winner)) or "nobody"
        how = "drawn" if overall.winner == "draw" else f"won by {winner}"
        notes.append(f"match {how} {overall.tally}")
    if match.through_by:
        notes.append(f"{view.name(match.through)} through {THROUGH_BY[match.through_by]}")
    return "" if result.source == "bye" else ", ".join([told, *notes])


def _tables(view: TournamentView, matches: Sequence[Match]) -> list[str]:
    rows: list[Sequence[object]] = [("Table", "First", "Second", "Result", "Battle")]
    for one in (game for match in matches for game in view.games_to(match)):
        table = f"{one.table}, game {one.game}" if one.game else one.table
        second = view.name(one.second) or "(bye)"
        rows.append((table, view.name(one.first), second, _result(view, one), one.battle))
    return columns(rows)


def pairings(view: TournamentView, round: Round) -> list[str]:
    lines, ties = [f"Round {round.number}{_PHASES[round.phase]}"], view.ties_of(round)
    if not ties:
        return lines + _tables(view, view.matches_of(round))
    for name, matches in groupby(view.matches_of(round), lambda one: ties[one.table].name):
        lines += [name, *_tables(view, [*matches])]
    return lines


def standings(view: TournamentView) -> list[str]:
    tiebreaks = () if view.settings.is_knockout else view.settings.tiebreaks
    names = [TIEBREAKS[name].heading for name in tiebreaks]
    rows: list[Sequence[object]] = [
        ("Rank", "Name", "Club", "Points", "W-D-L", *names, "Rating", "")
    ]
    for one in view.standings:
        entrant = view.entrants[str(one.entrant)]
        record = f"{one.wins}-{one.draws}-{one.losses}" + f" +{one.byes} bye" * bool(one.byes)
        values = [one.tiebreaks[name] for name in tiebreaks]
        side = "" if view.outcome else _SIDES.get(one.side or "", "")
        rest = (f"{one.mu:.1f} ± {one.sigma:.1f}", _presence(entrant) or side)
        who = (one.rank or "-", entrant.name, entrant.club)
        rows.append((*who, one.points, record, *values, *rest))
    return columns(rows)


def bracket(view: TournamentView) -> list[str]:
    lines = []
    for round in view.rounds.values():
        if round.format == "knockout":
            size = len(round.tables)
            stages = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}
            _, *table = pairings(view, round)
            lines += [stages.get(size, f"Last {2 * size}"), *table, ""]
        elif round.is_knockout:
            lines += [*pairings(view, round), ""]
    if lines and (view.outcome or view.next == "finish"):
        return [*lines, view.outcome.text if view.outcome else forecast(view)]
    return lines[:-1]


def disputes(view: TournamentView) -> list[str]:
    lines = []
    for number, case in view.cases.items():
        match, dispute = view.matches[str(case.match)], case.dispute
        where = f"{match.place}, {dispute.subject}"
        lines.append(
            f"Dispute {number} ({where}) by {view.name(match.players[dispute.seat])}: "
            f"{dispute.reason}"
        )
        ruling = dispute.ruling
        lines.append(
            f"  Ruled, {ruling.verdict}: {ruling.reason}" if ruling else "  Not yet ruled on."
        )
    return lines


def overview(view: TournamentView, now: int) -> list[str]:
    latest = view.round
    if latest is None:
        parts = [entrants(view), sit_outs(view, 1)]
    else:
        current = bracket(view) if latest.is_knockout else pairings(view, latest)
        parts = [current, sit_outs(view, latest.number), disputes(view), standings(view)]
    return heading(view, now) + [line for part in parts if part for line in ("", *part)]
