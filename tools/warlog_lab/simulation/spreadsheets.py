"""A report as CSV."""

from collections.abc import Iterator

from msgspec.structs import astuple

from warlog_engine.text.spreadsheets import as_csv
from warlog_lab.simulation.comparisons import Matrix, Report, Score, Sweep
from warlog_lab.simulation.findings import Estimate, Findings

Row = dict[str, object]

_OF_A_UNIT = ("unit", "fielded", "cost", "damage", "damage_per_bp", "survival")


def as_spreadsheet(found: Report) -> bytes:
    match found:
        case Findings():
            rows = list(_units(found))
        case Matrix():
            rows = list(_pairs(found))
        case Sweep():
            rows = list(_values(found))
    return as_csv(rows[0], (map(_cell, row.values()) for row in rows))


def _cell(value: object) -> object:
    return round(value, 4) if isinstance(value, float) else "" if value is None else value


def _figure(name: str, figure: Estimate | None) -> Row:
    cells = (None,) * 3 if figure is None else astuple(figure)
    return dict(zip((name, f"{name}_low", f"{name}_high"), cells, strict=True))


def _units(found: Findings) -> Iterator[Row]:
    """A row for each kind of unit, with its contender's result."""
    for own in found.results[:-1]:
        row: Row = {"contender": own.name, "bot": own.bot, "games": found.games, "wins": own.games}
        row |= _figure("win_rate", own.rate) | {"mean_rounds": found.rounds and found.rounds.value}
        units = [astuple(one)[1:] for one in found.units if one.contender == own.name]
        for unit in units or [(None,) * len(_OF_A_UNIT)]:
            figures: Row = dict(zip(_OF_A_UNIT, unit, strict=True))
            yield row | figures | {"mean_decisions": found.decisions.value}


def _pairs(found: Matrix) -> Iterator[Row]:
    """A row for each contender and opponent, with the contender's standing."""

    def against(one: Score) -> Row:
        counts: Row = {"wins": one.wins, "draws": one.draws, "losses": one.losses}
        return counts | _figure("score", one.score)

    for own in found.standings:
        standing = _figure("overall", own.overall.score)
        standing |= _figure("rating", own.rating) if own.rating else {}
        for other, score in zip(found.standings, own.against, strict=True):
            if score is not None:
                row: Row = {"contender": own.name, "bot": own.bot, "opponent": other.name}
                yield row | against(score) | standing


def _values(found: Sweep) -> Iterator[Row]:
    """A row for each value and contender, and one for each value's draws."""
    for variant in found.variants:
        length = _figure(f"mean_{found.length_in}", variant.length)
        length |= _figure(f"{found.length_in}_difference", variant.length_difference)
        for one in variant.results:
            row: Row = {"name": found.name, "value": variant.value, "contender": one.name}
            row |= {"wins": one.games} | _figure("win_rate", one.rate)
            yield row | _figure("difference", one.difference) | length
