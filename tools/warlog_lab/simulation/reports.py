"""A simulation's findings as text, as a spreadsheet, and as a page with charts."""

from collections.abc import Callable
from html import escape

from msgspec import json
from msgspec.structs import astuple

from warlog_client.terminal.tournaments import columns
from warlog_engine.text.spreadsheets import as_csv
from warlog_engine.text.strings import counted
from warlog_lab.simulation.findings import Estimate, Findings, Unit

_OF_A_CONTENDER = ("contender", "bot", "games", "wins", "win_rate", "win_rate_low", "win_rate_high")
_OF_A_UNIT = ("unit", "fielded", "cost", "damage", "damage_per_bp", "survival")
_STYLE = """
:root { color-scheme: light dark; }
body { font: 1rem/1.4 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; width: 100%; }
th, td { padding: 0.2rem 0.5rem; text-align: left; font-variant-numeric: tabular-nums; }
th { font-weight: normal; width: 30%; overflow-wrap: anywhere; }
td:last-child { width: 40%; }
svg { display: block; width: 100%; height: 1.1rem; overflow: visible; }
line { stroke: currentColor; stroke-width: 2; }
"""
_COLOURS = ("#d1605e", "#4e88c7", "#8a8a8a")

Bar = tuple[str, str, float, int, Estimate | None]
"""A label, a figure, a length from 0 to 1, a colour, and an interval."""


def _length(found: Findings) -> str:
    rounds = found.rounds
    endings = ", ".join(
        f"{reason.replace('_', ' ')} {count}" for reason, count in found.endings.items()
    )
    interval = f"{rounds.low:.1f} to {rounds.high:.1f}"
    return f"A game lasts {rounds.value:.1f} rounds ({interval}). Endings: {endings}."


def _heading(found: Findings) -> str:
    return f"{counted(found.games, 'game')} from seed {found.seed}, with 95% confidence intervals."


def _interval(rate: Estimate) -> str:
    return f"{rate.low:.1%} to {rate.high:.1%}"


def as_text(found: Findings) -> list[str]:
    results = [
        (one.name, one.bot, one.games, f"{one.rate.value:.1%}", _interval(one.rate))
        for one in found.results
    ]
    units = [
        (
            *(one.contender, one.name, f"{one.cost:.0f}" if one.cost else "-", f"{one.damage:.2f}"),
            "-" if one.damage_per_bp is None else f"{one.damage_per_bp:.3f}",
            f"{one.survival:.0%}",
        )
        for one in found.units
    ]
    return [
        *(_heading(found), ""),
        *columns([("", "Bot", "Games", "Rate", "Interval"), *results]),
        *("", _length(found), ""),
        *columns([("", "Unit", "BP", "Damage", "Per BP", "Survives"), *units]),
    ]


def as_spreadsheet(found: Findings) -> bytes:
    """A row for each kind of unit, with its contender's result."""
    results, rows = {one.name: one for one in found.results[:2]}, []
    for unit in found.units:
        own, figures = results[unit.contender], astuple(unit)[1:]
        result = (own.name, own.bot, found.games, own.games, *astuple(own.rate))
        row = ("" if cell is None else cell for cell in (*result, found.rounds.value, *figures))
        rows.append([round(cell, 4) if isinstance(cell, float) else cell for cell in row])
    return as_csv((*_OF_A_CONTENDER, "mean_rounds", *_OF_A_UNIT), rows)


def _chart(title: str, bars: list[Bar]) -> str:
    rows = []
    for label, figure, length, colour, interval in bars:
        drawn = f'<rect width="{length:.1%}" height="100%" fill="{_COLOURS[colour]}"/>'
        if interval is not None:
            drawn += f'<line x1="{interval.low:.1%}" x2="{interval.high:.1%}" y1="50%" y2="50%"/>'
        cells = f'<td>{escape(figure)}</td><td><svg aria-hidden="true">{drawn}</svg></td>'
        rows.append(f'<tr><th scope="row">{escape(label)}</th>{cells}</tr>')
    return f"<h2>{title}</h2>\n<table>{''.join(rows)}</table>\n"


def as_page(found: Findings) -> bytes:
    names = [one.name for one in found.results]
    has_costs = all(one.damage_per_bp is not None for one in found.units)

    def worth(unit: Unit) -> float:
        return unit.damage_per_bp or 0 if has_costs else unit.damage

    best, commonest = max(map(worth, found.units), default=0) or 1, max(found.lengths.values())
    wins: list[Bar] = [
        (one.name, f"{one.rate.value:.1%} ({_interval(one.rate)})", one.rate.value, side, one.rate)
        for side, one in enumerate(found.results)
    ]
    lengths: list[Bar] = [
        (counted(rounds, "round"), counted(count, "game"), count / commonest, 2, None)
        for rounds, count in found.lengths.items()
    ]
    units: list[Bar] = []
    for one in sorted(found.units, key=worth, reverse=True):
        label, colour = f"{one.name} ({one.contender})", names.index(one.contender)
        units.append((label, f"{worth(one):.3f}", worth(one) / best, colour, None))
    title = escape(" against ".join(names[:2]))
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width"><title>{title}</title>\n'
        f"<style>{_STYLE}</style>\n<h1>{title}</h1>\n"
        f"<p>{_heading(found)} {escape(_length(found))}</p>\n"
        f"{_chart('Wins', wins)}{_chart('Length', lengths)}"
        f"{_chart('Damage per BP' if has_costs else 'Damage in a battle', units)}</html>\n"
    ).encode()


WRITERS: dict[str, Callable[[Findings], bytes]] = {
    ".json": json.encode,
    ".csv": as_spreadsheet,
    ".html": as_page,
}
